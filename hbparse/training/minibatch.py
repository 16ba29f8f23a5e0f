"""Gold trees as arrays, grouped into minibatches in which every state is known in advance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from hbparse.arrays import Floats, Ints, Records
from hbparse.conll.sentence import UPOS
from hbparse.conll.treebank import GoldTree
from hbparse.kernels.jit import compiled
from hbparse.model.lexicon import RESERVED_IDS, UNKNOWN, Tokens, word_traits
from hbparse.model.model import Model
from hbparse.transitions.actions import START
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
    tags: Ints  # -1 where the treebank has none
    traits: Floats  # (words, traits), 0 or 1


class Examples:
    """A treebank, converted to numbers once."""

    def __init__(self, model: Model, trees: Sequence[GoldTree]) -> None:
        lexicon, label_ids = model.lexicon, model.inventory.label_ids
        self._multi_root = model.inventory.multi_root
        self._tokens = lexicon.encode([tree.sentence for tree in trees])
        self._word_counts = np.bincount(self._tokens.words[self._tokens.types])
        self._heads = [np.array(tree.heads) for tree in trees]
        labels = [[label_ids[label] for label in tree.labels] for tree in trees]
        self._labels = [np.array(row) for row in labels]
        self._actions = [
            np.array(oracle(tree.heads, row)) for tree, row in zip(trees, labels, strict=True)
        ]
        tag_ids = {tag: index for index, tag in enumerate(lexicon.tags)}
        self._tags = [
            np.array([tag_ids.get(tag, -1) for tag in tree.sentence.column(UPOS)]) for tree in trees
        ]
        trait_ids = {trait: index for index, trait in enumerate(lexicon.traits)}
        self._traits = []
        for tree in trees:
            traits = np.zeros((len(tree.heads), len(trait_ids)), np.bool_)
            for row, word in zip(traits, tree.sentence.words, strict=True):
                row[[trait_ids[t] for t in word_traits(word) if t in trait_ids]] = True
            self._traits.append(traits)

    @property
    def word_count(self) -> int:
        return int(self._tokens.lengths.sum())

    def shuffled(self, batch_words: int, random: np.random.Generator) -> Iterator[Minibatch]:
        for group in _shuffled_groups(self._tokens.lengths, batch_words, random):
            yield self.minibatch(group)

    def minibatch(self, sentences: Ints) -> Minibatch:
        corpus = self._tokens
        spans = [corpus.types[corpus.starts[s] : corpus.roots[s] + 1] for s in sentences]
        types = np.concatenate([corpus.types[:1], *spans])
        # Every token is its own type here, so that dropout can treat each differently.
        tokens = Tokens(
            corpus.lengths[sentences],
            np.arange(len(types)),
            corpus.words[types],
            corpus.tags[types],
            corpus.spellings[types],
            corpus.vectors[types],
        )

        def joined(arrays: list[Ints]) -> Ints:
            return np.concatenate([arrays[s] for s in sentences])

        actions = joined(self._actions)
        states = state_table(tokens.lengths, len(actions))
        counts = np.array([len(self._actions[s]) for s in sentences])
        legal = _replay(states, tokens.roots, counts, actions, self._multi_root)
        words = np.setdiff1d(np.arange(1, len(types)), tokens.roots)
        heads = joined(self._heads)
        heads = np.where(heads, states["first"][words] + heads - 1, states["root"][words])
        labels, tags, traits = joined(self._labels), joined(self._tags), joined(self._traits)
        return Minibatch(tokens, states, actions, legal, words, heads, labels, tags, traits)

    def with_words_hidden(
        self, batch: Minibatch, rarity: float, rate: float, random: np.random.Generator
    ) -> Minibatch:
        """Hide a word seen c times with probability `rarity / (rarity + c)`, plus `rate`.

        Its pretrained vector and its spelling are hidden, independently, at `rate`.
        """
        tokens = batch.tokens
        draws = random.random((3, len(tokens.words)))
        chance = rate + rarity / (rarity + self._word_counts[tokens.words])
        hidden = (draws[0] < chance) & (tokens.words >= RESERVED_IDS)
        tokens = replace(
            tokens,
            words=np.where(hidden, UNKNOWN, tokens.words),
            vectors=tokens.vectors * (draws[1] >= rate)[:, None],
            spellings=np.where((draws[2] < rate / 2)[:, None], UNKNOWN, tokens.spellings),
        )
        return replace(batch, tokens=tokens)


def _shuffled_groups(lengths: Ints, size: int, random: np.random.Generator) -> list[Ints]:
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
