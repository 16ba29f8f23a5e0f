"""What the rules that correct a parsed sentence's Person and Number have in common."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from hbparse.arrays import Int64s
from hbparse.io.conll.batch import Batch, Columns, bounds_of
from hbparse.io.conll.layout import DEPREL, FEATS
from hbparse.io.conll.sentence import feature_pairs
from hbparse.io.conll.string_column import StringColumn

Agreement = tuple[str, str]  # Number and Person
Change = tuple[int, int, str]  # a word of a batch, a column's index, and its new value
AUXILIARIES = frozenset(["aux", "aux:pass", "aux:tense", "aux:caus", "cop"])
SUBJECTS = frozenset(["nsubj", "nsubj:pass", "nsubj:caus", "csubj", "csubj:pass"])


class TaggedTrees(dict[int, list[str]]):
    """A batch's trees. A rule finds its few words with `column`, and then reads around them:
    `trees[UPOS][word]`. Words are numbered through the batch, and a root is its own head."""

    def __init__(self, batch: Batch, columns: Columns, heads: Int64s) -> None:
        """`heads` are as in a CoNLL file."""
        self._ids, self._columns, self._given_heads = batch.ids, columns, heads
        self._changes: dict[int, dict[int, str]] = {}

    def __missing__(self, index: int) -> list[str]:
        return self.setdefault(index, self._columns[index].tolist())

    def column(self, index: int) -> StringColumn:
        if changes := self._changes.pop(index, None):
            self._columns[index] = self._columns[index].with_values([*changes], changes.values())
        return self._columns[index]

    def change(self, word: int, index: int, value: str) -> None:
        if self[index][word] != value:
            self[index][word] = self._changes.setdefault(index, {})[word] = value

    @cached_property
    def head_array(self) -> Int64s:
        steps = np.where(self._given_heads, self._given_heads - self._ids, 0)
        return np.arange(len(steps)) + steps

    @cached_property
    def heads(self) -> Sequence[int]:
        return self.head_array.data  # as quick to read as a list, and costs nothing to make

    @cached_property
    def labels(self) -> list[str]:
        return self[DEPREL]

    @cached_property
    def _by_head(self) -> tuple[Sequence[int], Sequence[int]]:
        """The words in the order of their heads, and where each head's dependents start there."""
        counts = np.bincount(self.head_array, minlength=len(self._ids))
        return self.head_array.argsort(kind="stable").data, bounds_of(counts).data

    def dependents(self, head: int, labels: frozenset[str] | set[str]) -> list[int]:
        (words, bounds), own = self._by_head, self.labels
        return [x for x in words[bounds[head] : bounds[head + 1]] if own[x] in labels and x != head]

    def around(self, word: int) -> range:
        """It and its neighbours in its sentence."""
        has_next = word + 1 < len(self._ids) and self._ids.item(word + 1) > 1
        return range(word - (self._ids.item(word) > 1), word + 1 + has_next)

    def features(self, word: int) -> dict[str, str]:
        return feature_pairs(self[FEATS][word])

    def clause_of(self, verb: int) -> int:
        """The word that its subject depends on."""
        return self.heads[verb] if self.labels[verb] in AUXILIARIES else verb


@lru_cache(maxsize=10_000)
def with_agreement(features: str, wanted: Agreement) -> str:
    """It adds no feature, since the treebank may not use it."""
    values = {"Number": wanted[0], "Person": wanted[1]}
    pairs = feature_pairs(features).items()
    return "|".join(f"{name}={values.get(name, value)}" for name, value in pairs) or features
