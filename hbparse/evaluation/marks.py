"""Marking each word right or wrong. Every score, in `eval`, `compare` and training, starts here."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from hbparse.arrays import Bools, Int64s
from hbparse.evaluation.alignment import align
from hbparse.io.conll.batch import Batch
from hbparse.io.conll.layout import DEPREL
from hbparse.io.conll.sentence import Sentence, base_label
from hbparse.io.conll.string_column import StringColumn, tested
from hbparse.io.conll.treebank import gold_heads
from hbparse.network.model.columns import COLUMNS

_ROOT, UNMATCHED = -1, -2
_FUNCTION_LABELS = frozenset(["aux", "case", "cc", "clf", "cop", "det", "mark"])
_CONTENT_LABELS = frozenset(
    "acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed "  # noqa: SIM905
    "flat goeswith iobj list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative "
    "xcomp".split()
)


def percent(part: float, whole: float) -> float:
    return float(100 * part / whole) if whole else 0.0


def f1(right: Bools, gold: int, system: int) -> float:
    return percent(2 * right.sum(), gold + system)


def right_arcs(
    gold_heads: Int64s | Sequence[int],
    gold_labels: Sequence[str],
    heads: Int64s,
    labels: Sequence[str],
) -> Bools:
    """What LAS counts, in one sentence."""
    same = [
        a == b or base_label(a) == base_label(b) for a, b in zip(gold_labels, labels, strict=True)
    ]
    right: Bools = np.equal(gold_heads, heads) & np.array(same, bool)
    return right


class Side:
    """One file's words, counted through the whole of it."""

    def __init__(self, sentences: Sequence[Sentence], full_labels: bool) -> None:
        self.batch = batch = Batch.of(sentences)
        self.lengths, self._base_labels = batch.lengths, batch.column(DEPREL).map(base_label)
        self.labels = batch.column(DEPREL) if full_labels else self._base_labels
        self.heads = self.heads_from(batch.heads(), np.arange(batch.word_count))
        for faulty in np.flatnonzero(batch.any_word(self.heads == UNMATCHED)).tolist():
            gold_heads(batch[faulty])  # says what is wrong

    def heads_from(self, ids: Int64s, words: Int64s) -> Int64s:
        """Each ID is in the sentence of its word, or else it is `UNMATCHED`."""
        is_inside = (ids >= 0) & (ids <= self.lengths.repeat(self.lengths)[words])
        heads = np.where(ids, self.batch.first_words[words] + ids - 1, _ROOT)
        return np.where(is_inside, heads, UNMATCHED)

    @cached_property
    def is_content(self) -> Bools:
        return self._base_labels.test(_CONTENT_LABELS.__contains__)

    def function_words(self, among: Bools | bool = True) -> Int64s:
        """How many of them each word heads."""
        is_counted = self._base_labels.test(_FUNCTION_LABELS.__contains__) & among
        return np.bincount(self.heads[is_counted] - _ROOT, minlength=len(self.heads) + 1)[1:]


class Marks:
    """Each array has an entry for each pair of aligned words. Subtypes are ignored by default, as
    by the official scorer."""

    def __init__(
        self, gold: Sequence[Sentence], system: Sequence[Sentence], full_labels: bool = False
    ) -> None:
        gold, system = Batch.of(gold), Batch.of(system)
        self.alignment = aligned = align(gold, system)
        self.gold, self.system = Side(gold, full_labels), Side(system, full_labels)
        self.as_gold = np.full(system.word_count + 2, UNMATCHED)  # also at `UNMATCHED`
        self.as_gold[aligned.system], self.as_gold[_ROOT] = aligned.gold, _ROOT
        heads = self.as_gold[self.system.heads[aligned.system]]
        self.head: Bools = self.gold.heads[aligned.gold] == heads
        self.labels = self._paired(self.gold.labels, self.system.labels)
        self.arc: Bools = self.head & tested(str.__eq__, *self.labels)

    @cached_property
    def columns(self) -> dict[str, Bools]:
        return {
            column.name: tested(column.agrees, *self.values(column.index)) for column in COLUMNS
        }

    def arc_with_columns(self, measure: str) -> Bools:
        """The arc is right, and so is each column that the measure counts."""
        counted = [self.columns[c.name] for c in COLUMNS if measure in c.counts_in]
        right: Bools = np.logical_and.reduce([self.arc, *counted])
        return right

    @cached_property
    def morphology(self) -> Bools:
        """What MLAS counts: a word's arc, UPOS and features, and those of its function words."""
        gold, system = self.alignment.gold, self.alignment.system
        is_right = np.zeros(len(self.gold.heads), bool)
        is_right[gold] = self.arc_with_columns("mlas")
        right_children = self.gold.function_words(is_right)[gold]
        with_children: Bools = is_right[gold] & (right_children == self.gold.function_words()[gold])
        with_children &= right_children == self.system.function_words()[system]
        return with_children

    def values(self, index: int) -> tuple[StringColumn, StringColumn]:
        """A column of each file."""
        return self._paired(self.gold.batch.column(index), self.system.batch.column(index))

    def _paired(
        self, gold: StringColumn, system: StringColumn
    ) -> tuple[StringColumn, StringColumn]:
        if self.alignment.is_identity:
            return gold, system
        return gold.take(self.alignment.gold), system.take(self.alignment.system)
