"""Gold trees as arrays, grouped into minibatches in which every state is known in advance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hbparse.arrays import Floats, Ints, Records
from hbparse.backends.transformer import reader_of
from hbparse.conll.layout import DEPREL, FEATS, HEAD, XPOS
from hbparse.conll.sentence import BLANKS, Sentence
from hbparse.conll.treebank import GoldTree, is_partial
from hbparse.kernels.jit import compiled
from hbparse.model.columns import word_traits
from hbparse.model.model import Model
from hbparse.model.targets import gold_classes
from hbparse.model.tokens import Tokens
from hbparse.model.vocabulary import numbered
from hbparse.training.partial import completed
from hbparse.transitions.actions import FIRST_ARC, LEFT_MOVE, RIGHT_MOVE, ROOT_MOVE, START
from hbparse.transitions.oracle import oracle
from hbparse.transitions.states import apply_action, legal_moves, state_table

_LENGTH_JITTER = 0.25  # batches hold sentences of about one length, but not the same ones twice


@dataclass
class Minibatch:
    tokens: Tokens
    states: Records  # the tokens' rows, then one row for each gold action's state
    actions: Ints  # the gold action in each state
    legal: Ints  # and the legal kinds of move there
    words: Ints  # the tokens that are words; the arrays below run parallel to it
    heads: Ints  # as tokens
    labels: Ints
    knows_head: Ints  # False where a partial tree was completed by the model
    knows_label: Ints
    classes: dict[str, Ints]  # by column; -1 where the treebank has none
    traits: Floats  # (words, traits), 0 or 1
    knows_traits: Ints

    @property
    def open_moves(self) -> Ints:
        """For each state, the gold action's kind of move if its label is not annotated; else 0."""
        states, offset = self.states, len(self.tokens.types)
        if self.knows_label.all():
            return np.zeros_like(self.legal)
        tops, seconds = (
            states["word"][states["top"][c]]
            for c in (slice(offset, None), states["below"][offset:])
        )
        is_left = (self.actions - FIRST_ARC) % 2 == 0
        is_open = (self.actions >= FIRST_ARC) & np.isin(
            np.where(is_left, seconds, tops), self.words[~self.knows_label]
        )
        moves: Ints = is_open * self.legal & np.where(is_left, LEFT_MOVE | ROOT_MOVE, RIGHT_MOVE)
        return moves


class Examples:
    """A treebank, converted to numbers once."""

    def __init__(self, model: Model, trees: Sequence[GoldTree]) -> None:
        targets, reader = model.targets, reader_of(model)
        self._multi_root, self._inputs = model.inventory.multi_root, reader.inputs
        self._tokens = reader.encode([tree.sentence for tree in trees])
        self.lengths = self._tokens.lengths
        ids = self._tokens.inputs["words"][self._tokens.types, 0]
        self.word_counts = np.bincount(ids, minlength=reader.inputs[0].table_rows)
        self.is_partial = any(is_partial(tree.sentence) for tree in trees)
        self._sketches = trees if self.is_partial else ()
        if not self.is_partial:
            self._take_arcs(model, trees)
        self._classes = {}
        for column in targets.columns():
            ids = numbered(targets.classes[column.name])
            self._classes[column.name] = [
                np.array(
                    [ids.get(value or "", -1) for value in gold_classes(column, tree.sentence)]
                )
                for tree in trees
            ]
        self._known = [_known(tree.sentence) for tree in trees]
        trait_ids = numbered(targets.traits)
        self._traits = []
        for tree in trees:
            traits = np.zeros((len(tree.heads), len(trait_ids)), np.bool_)
            for row, word in zip(traits, tree.sentence.words, strict=True):
                found = word_traits(word[XPOS], word[FEATS])
                row[[trait_ids[trait] for trait in found if trait in trait_ids]] = True
            self._traits.append(traits)

    def complete(self, model: Model) -> None:
        """Partial trees give no batch until a model has filled their blanks."""
        self._take_arcs(model, completed(model, self._sketches))

    def _take_arcs(self, model: Model, trees: Sequence[GoldTree]) -> None:
        labels = [[model.inventory.label_ids[label] for label in tree.labels] for tree in trees]
        self._heads = [np.array(tree.heads) for tree in trees]
        self._labels = [np.array(row) for row in labels]
        self._actions = [
            np.array(oracle(tree.heads, row)) for tree, row in zip(trees, labels, strict=True)
        ]

    @property
    def word_count(self) -> int:
        return int(self._tokens.lengths.sum())

    def shuffled(self, batch_words: int, random: np.random.Generator) -> Iterator[Minibatch]:
        for group in shuffled_groups(self._tokens.lengths, batch_words, random):
            yield self.minibatch(group)

    def minibatch(self, sentences: Ints) -> Minibatch:
        corpus = self._tokens
        spans = [corpus.types[corpus.starts[s] : corpus.roots[s] + 1] for s in sentences]
        types = np.concatenate([corpus.types[:1], *spans])
        # Every token is its own type here, so that dropout can treat each differently.
        inputs = {name: values[types] for name, values in corpus.inputs.items()}
        tokens = Tokens(corpus.lengths[sentences], np.arange(len(types)), inputs)

        def joined(arrays: list[Ints]) -> Ints:
            return np.concatenate([arrays[s] for s in sentences])

        actions = joined(self._actions)
        states = state_table(tokens.lengths, len(actions))
        counts = np.array([len(self._actions[s]) for s in sentences])
        legal = _replay(states, tokens.roots, counts, actions, self._multi_root)
        words, heads = tokens.words, joined(self._heads)
        heads = np.where(heads, states["first"][words] + heads - 1, states["root"][words])
        labels, traits = joined(self._labels), joined(self._traits)
        classes = {name: joined(arrays) for name, arrays in self._classes.items()}
        knows_head, knows_label, knows_traits = joined(self._known).T
        arcs = words, heads, labels, knows_head, knows_label
        return Minibatch(tokens, states, actions, legal, *arcs, classes, traits, knows_traits)

    def with_words_hidden(
        self, batch: Minibatch, rate: float, random: np.random.Generator
    ) -> Minibatch:
        """Each kind of input hides some words, independently of the others."""
        inputs = batch.tokens.inputs
        counts = self.word_counts[inputs["words"][:, 0]]
        hidden = {
            kind.name: kind.hidden(inputs[kind.name], rate, counts, random.random(len(counts)))
            for kind in self._inputs
        }
        return replace(batch, tokens=replace(batch.tokens, inputs=hidden))


def _known(sentence: Sentence) -> Ints:
    """For each word: are its head, its label and its traits annotated?"""
    has_traits = not sentence.file_columns.isdisjoint([XPOS, FEATS])
    return np.array(
        [(w[HEAD] not in BLANKS, w[DEPREL] not in BLANKS, has_traits) for w in sentence.words]
    )


def shuffled_groups(lengths: Ints, size: int, random: np.random.Generator) -> list[Ints]:
    """Indices in groups whose lengths are alike and add up to about `size`, in random order."""
    order = np.argsort(np.log(lengths) + random.normal(0, _LENGTH_JITTER, len(lengths)))
    totals = np.cumsum(lengths[order])
    count = max(1, round(totals[-1] / size))
    groups = np.split(order, np.flatnonzero(np.diff((totals - 1) * count // totals[-1])) + 1)
    return [groups[index] for index in random.permutation(len(groups))]


@compiled
def _replay(states: Records, roots: Ints, counts: Ints, actions: Ints, multi_root: bool) -> Ints:
    """Fill in the state before each gold action, and return the legal moves there."""
    legal = np.empty(len(actions), np.int64)
    step = 0
    for sentence in range(len(roots)):
        parent, action = roots[sentence], START
        for _ in range(counts[sentence]):
            row = roots[-1] + 1 + step
            apply_action(states, parent, action, row)
            legal[step] = legal_moves(states, row, multi_root)
            parent, action = row, actions[step]
            step += 1
    return legal
