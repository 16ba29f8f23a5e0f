"""What decoding finds: arrays for a batch, and objects for one sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from hbparse.arrays import Float64s, Int64s
from hbparse.io.conll.batch import bounds_of, entries_of


@dataclass(slots=True)
class Tree:
    heads: list[int]  # as in a CoNLL file
    labels: list[str]
    score: float | None  # graph decoders work it out only for --scores
    evidence: Float64s | None = None  # (words, features) that `confidence` turns into probabilities
    probabilities: list[float] | None = None  # for --scores, if the model is calibrated
    objective: float | None = None  # for --scores: what a graph decoder maximised
    columns: dict[int, list[str]] = field(
        default_factory=dict
    )  # new values, by their index in a row


@dataclass(slots=True)
class Parse:
    trees: list[Tree]  # best first; none if there is a problem, or there are no words
    predictions: int = 0
    proven: bool = False
    timed_out: bool = False
    fell_back: bool = False  # to a cheaper method, since the exact one had too much to do
    language: str | None = None  # where it was chosen among several
    problem: str | None = None


class Parses:
    """The best tree of each sentence of a batch. Indexing gives a sentence's `Parse`.

    A sentence that has a problem has head 0 and label 0 for every word.
    """

    def __init__(self, lengths: Int64s, label_names: list[str]) -> None:
        self.label_names = label_names
        self.offsets = bounds_of(lengths)  # of each sentence's words
        # (words,): heads as in a CoNLL file, and labels as indices of `label_names`.
        self.heads, self.labels = np.zeros((2, self.offsets[-1]), np.int64)
        self.scores = np.zeros(len(lengths))
        self.predictions = np.zeros(len(lengths), np.int64)
        self.proven = np.zeros(len(lengths), np.bool_)
        # By sentence. Decoders fill it where the arrays cannot say all: for a problem, a list of
        # trees, `--scores` or a graph decoder. Indexing adds the others.
        self.objects: dict[int, Parse] = {}

    def __len__(self) -> int:
        return len(self.scores)

    def __iter__(self) -> Iterator[Parse]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, sentence: int) -> Parse:
        if sentence not in self.objects:
            words = self.span(sentence)
            labels = list(map(self.label_names.__getitem__, self.labels[words].tolist()))
            tree = Tree(self.heads[words].tolist(), labels, self.scores.item(sentence))
            counts = self.predictions.item(sentence), self.proven.item(sentence)
            self.objects[sentence] = Parse([tree], *counts)
        return self.objects[sentence]

    def __setitem__(self, sentence: int, parse: Parse) -> None:
        self.objects[sentence] = parse
        self.predictions[sentence], self.proven[sentence] = parse.predictions, parse.proven
        for tree in parse.trees[:1]:
            words, self.scores[sentence] = self.span(sentence), tree.score or 0.0
            self.heads[words] = tree.heads
            self.labels[words] = list(map(self.label_names.index, tree.labels))

    def put(self, sentences: Int64s, found: "Parses") -> None:
        """Make those sentences' trees the ones `found`. Their predictions add up."""
        words, _ = entries_of(self.offsets, sentences)
        self.heads[words], self.labels[words] = found.heads, found.labels
        self.scores[sentences], self.proven[sentences] = found.scores, found.proven
        self.predictions[sentences] += found.predictions
        for sentence in self.objects.keys() & sentences.tolist():
            del self.objects[sentence]
        for index, parse in found.objects.items():
            sentence = sentences.item(index)
            self.objects[sentence] = replace(parse, predictions=self.predictions.item(sentence))

    def span(self, sentence: int) -> slice:
        return slice(self.offsets[sentence], self.offsets[sentence + 1])
