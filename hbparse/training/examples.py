"""A treebank as numbers, converted once, from which minibatches are drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from hbparse.arrays import Bools, Int64s
from hbparse.decoders.transitions.oracle import oracle
from hbparse.io.conll.layout import DEPREL, FEATS, HEAD, XPOS
from hbparse.io.conll.sentence import BLANKS, Sentence
from hbparse.io.conll.treebank import GoldTree, is_partial
from hbparse.network.backends.transformer import input_encoder_of
from hbparse.network.model.columns import XPOS_TRAIT, Column, word_traits
from hbparse.network.model.input_encoder import read_forms
from hbparse.network.model.inputs import TransformerVectors, Types
from hbparse.network.model.model import Model
from hbparse.network.model.targets import gold_classes
from hbparse.network.model.tokens import Tokens
from hbparse.network.model.vocabulary import numbered
from hbparse.training.minibatch import Minibatch, gold_states, shuffled_groups
from hbparse.training.partial import completed

Value = TypeVar("Value", bound=np.generic)


class Examples:
    """Each list has an array a sentence. `Minibatch` says what they hold."""

    def __init__(self, model: Model, trees: Sequence[GoldTree]) -> None:
        sentences = [tree.sentence for tree in trees]
        self._multi_root, self._inputs = model.inventory.multi_root, input_encoder_of(model).inputs
        # A transformer's vectors are too large to hold, so each minibatch asks for its own.
        self._tokens = replace(model, transformer=None).input_encoder().encode(sentences)
        self._forms = list(map(read_forms, sentences)) if model.transformer else []
        self.lengths = self._tokens.lengths
        word_ids = self._tokens.inputs["words"][self._tokens.types, 0]
        self.word_counts = np.bincount(word_ids, minlength=self._inputs[0].table_rows)

        self.is_partial = any(map(is_partial, sentences))
        self._partial_trees = trees if self.is_partial else ()
        if not self.is_partial:
            self._set_arcs(model, trees)
        self._classes = {
            column.name: _class_ids(column, model.targets.classes[column.name], sentences)
            for column in model.targets.columns()
        }
        trait_ids = numbered(model.targets.traits)
        self._traits = [_traits(sentence, trait_ids) for sentence in sentences]
        self._is_xpos_trait = np.array([x.startswith(XPOS_TRAIT) for x in trait_ids], np.bool_)
        self._annotated = list(map(_annotated, sentences))

    def complete(self, model: Model) -> None:
        """Partial trees give no batch until a model has filled their blanks."""
        self._set_arcs(model, completed(model, self._partial_trees))

    def _set_arcs(self, model: Model, trees: Sequence[GoldTree]) -> None:
        labels = [[model.inventory.label_ids[label] for label in tree.labels] for tree in trees]
        self._heads = [np.array(tree.heads) for tree in trees]
        self._labels = [np.array(row) for row in labels]
        self._derivations = [
            np.array(oracle(tree.heads, row)) for tree, row in zip(trees, labels, strict=True)
        ]

    @property
    def word_count(self) -> int:
        return int(self.lengths.sum())

    def shuffled(self, batch_words: int, random: np.random.Generator) -> Iterator[Minibatch]:
        return map(self.minibatch, shuffled_groups(self.lengths, batch_words, random))

    def minibatch(self, sentences: Int64s) -> Minibatch:
        def joined(arrays: list[NDArray[Value]]) -> NDArray[Value]:
            return np.concatenate([arrays[sentence] for sentence in sentences])

        tokens = self._tokens_of(sentences)
        derivations = [self._derivations[sentence] for sentence in sentences]
        states, actions, legal = gold_states(tokens, derivations, self._multi_root)
        heads, of_words = joined(self._heads), states[tokens.words]
        knows_head, knows_label, knows_xpos, knows_feats = joined(self._annotated).T
        return Minibatch(
            tokens=tokens,
            states=states,
            actions=actions,
            legal=legal,
            words=tokens.words,
            heads=np.where(heads, of_words["first"] + heads - 1, of_words["root"]),
            labels=joined(self._labels),
            knows_head=knows_head,
            knows_label=knows_label,
            classes={name: joined(arrays) for name, arrays in self._classes.items()},
            traits=joined(self._traits),
            knows_traits=np.where(self._is_xpos_trait, knows_xpos[:, None], knows_feats[:, None]),
        )

    def _tokens_of(self, sentences: Int64s) -> Tokens:
        """Every token is its own type here, so that word dropout can treat each differently."""
        corpus = self._tokens
        spans = [corpus.types[corpus.starts[s] : corpus.roots[s] + 1] for s in sentences]
        types = np.concatenate([corpus.types[:1], *spans])
        inputs = {name: values[types] for name, values in corpus.inputs.items()}
        tokens = Tokens(corpus.lengths[sentences], np.arange(len(types)), inputs)
        for kind in self._inputs:
            if isinstance(kind, TransformerVectors):
                rows = np.zeros_like(types)  # the guard's vector, and ROOT's, are zeros
                rows[tokens.words] = 2 + np.arange(len(tokens.words))
                context = [self._forms[sentence] for sentence in sentences]
                inputs[kind.name] = kind.encode(Types([""] * (rows.max() + 1), [], context))[rows]
        return tokens

    def with_word_dropout(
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


def _class_ids(column: Column, classes: list[str], sentences: Sequence[Sentence]) -> list[Int64s]:
    ids = numbered(classes)
    gold = (gold_classes(column, sentence) for sentence in sentences)
    return [np.array([ids.get(value or "", -1) for value in values]) for values in gold]


def _traits(sentence: Sentence, trait_ids: dict[str, int]) -> Bools:
    traits = np.zeros((len(sentence.words), len(trait_ids)), np.bool_)
    for row, word in zip(traits, sentence.words, strict=True):
        found = word_traits(word[XPOS], word[FEATS])
        row[[trait_ids[trait] for trait in found if trait in trait_ids]] = True
    return traits


def _annotated(sentence: Sentence) -> Bools:
    """(words, 4): whether each word's head, label, XPOS and features are annotated."""
    of_file = XPOS in sentence.file_columns, FEATS in sentence.file_columns
    return np.array(
        [(w[HEAD] not in BLANKS, w[DEPREL] not in BLANKS, *of_file) for w in sentence.words]
    )
