"""Marking each word right or wrong. Every score, in `eval`, `compare` and training, starts here."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from hbparse.arrays import Bools, Int64s
from hbparse.evaluation.alignment import align
from hbparse.io.conll.deps import enhanced_arcs
from hbparse.io.conll.layout import DEPREL
from hbparse.io.conll.sentence import Sentence, base_label
from hbparse.io.conll.treebank import gold_heads
from hbparse.network.model.columns import COLUMNS

_ROOT, _UNMATCHED = -1, -2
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
    full_labels: bool = False,
) -> Bools:
    """What LAS counts. Subtypes are ignored by default, as by the official scorer."""
    name = str if full_labels else base_label
    same = [a == b or name(a) == name(b) for a, b in zip(gold_labels, labels, strict=True)]
    right: Bools = np.equal(gold_heads, heads) & np.array(same, bool)
    return right


class Side:
    """One file's words, counted through the whole of it."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.words = [word for sentence in sentences for word in sentence.words]
        self.lengths = np.array([len(sentence.words) for sentence in sentences])
        heads = np.array([head for sentence in sentences for head in gold_heads(sentence)])
        before = np.repeat(self.lengths.cumsum() - self.lengths, self.lengths)
        self.heads = np.where(heads, before + heads - 1, _ROOT)

    def column(self, place: int, words: Int64s) -> list[str]:
        return [self.words[word][place] for word in words.tolist()]

    @cached_property
    def deps(self) -> list[list[tuple[int | None, str]]]:
        """Each word's enhanced arcs. A head that is not in the sentence is None."""
        found, ends = [], self.lengths.cumsum().tolist()
        for start, end in pairwise([0, *ends]):
            heads = dict(enumerate([_ROOT, *range(start, end)]))
            for word in self.words[start:end]:
                found.append([(heads.get(head), label) for head, label in enhanced_arcs(word)])
        return found

    @cached_property
    def is_content(self) -> Bools:
        return np.array([base_label(word[DEPREL]) in _CONTENT_LABELS for word in self.words])

    @cached_property
    def function_words(self) -> dict[int, list[int]]:
        """By their heads."""
        children = defaultdict(list)
        for number, head in enumerate(self.heads.tolist()):
            if base_label(self.words[number][DEPREL]) in _FUNCTION_LABELS:
                children[head].append(number)
        return children


class Marks:
    """Each array has an entry for each pair of aligned words."""

    def __init__(
        self, gold: Sequence[Sentence], system: Sequence[Sentence], full_labels: bool = False
    ) -> None:
        self.alignment = aligned = align(gold, system)
        self.gold, self.system = Side(gold), Side(system)
        self.as_gold = np.full(len(self.system.words) + 1, _UNMATCHED)
        self.as_gold[aligned.system], self.as_gold[_ROOT] = aligned.gold, _ROOT
        true_heads = self.gold.heads[aligned.gold]
        heads = self.as_gold[self.system.heads[aligned.system]]
        true_labels, labels = self._values(DEPREL)
        self.head: Bools = true_heads == heads
        self.arc = right_arcs(true_heads, true_labels, heads, labels, full_labels)

    def score(self, right: Bools) -> float:
        return f1(right, len(self.gold.words), len(self.system.words))

    @cached_property
    def columns(self) -> dict[str, Bools]:
        return {c.name: np.fromiter(map(c.agrees, *self._values(c.index)), bool) for c in COLUMNS}

    def arc_with_columns(self, measure: str) -> Bools:
        """The arc is right, and so is each column that the measure counts."""
        counted = [self.columns[c.name] for c in COLUMNS if measure in c.counts_in]
        right: Bools = np.logical_and.reduce([self.arc, *counted])
        return right

    @cached_property
    def morphology(self) -> Bools:
        """What MLAS counts: a word's arc, UPOS and features, and those of its function words."""
        right = np.zeros(len(self.gold.words), bool)
        right[self.alignment.gold] = self.arc_with_columns("mlas")
        with_children = right[self.alignment.gold]
        for pair in np.flatnonzero(with_children):
            wanted = self.gold.function_words.get(self.alignment.gold[pair], [])
            found = self.system.function_words.get(self.alignment.system[pair], [])
            if wanted or found:
                with_children[pair] = self.as_gold[found].tolist() == wanted and right[wanted].all()
        return with_children

    def _values(self, place: int) -> tuple[list[str], list[str]]:
        aligned = self.alignment
        return self.gold.column(place, aligned.gold), self.system.column(place, aligned.system)
