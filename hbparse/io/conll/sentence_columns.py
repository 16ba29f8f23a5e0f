"""One sentence's share of a batch's columns: quick to cut and to read, and free of the batch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, repeat
from typing import TypeVar

import numpy as np

from hbparse.arrays import Bools, Int64s
from hbparse.io.conll.batch import ABSENT, Batch, OtherLines, add_rows, bounds_of
from hbparse.io.conll.layout import BLANK, FORM, MISC, STANDARD_NAMES
from hbparse.io.conll.sentence import Sentence
from hbparse.io.conll.string_column import StringColumn

Cell = TypeVar("Cell")


@dataclass(slots=True, eq=False)
class SentenceColumns:
    """The fields are those of a `Batch`. Each sequence has an entry for each word."""

    header: Sentence
    columns: Sequence[Sequence[str]]  # by their index in a row; ID may be empty
    other_lines: OtherLines = ()
    heads: Sequence[int] | None = None  # only if they are known to form trees
    starts: Sequence[int] | None = None
    ends: Sequence[int] | None = None
    probabilities: Sequence[float] | None = None

    @staticmethod
    def of(rows: Sentence) -> "SentenceColumns":
        return SentenceColumns(
            rows, [*zip(*rows.words, strict=False)] or [()] * len(STANDARD_NAMES)
        )

    @property
    def size(self) -> int:
        return len(self.columns[FORM])

    @property
    def has_offsets(self) -> bool:
        return bool(self.starts and self.starts[0] != ABSENT)

    @property
    def rows(self) -> Sentence:
        """Its header, which gains them when they are first asked for."""
        if not self.header.words and self.size:
            columns = [*self.columns]
            if self.starts or self.probabilities:
                columns[MISC] = self._noted_misc()
            add_rows(self.header, columns[FORM:], self.other_lines)
        return self.header

    def _noted_misc(self) -> list[str]:
        spans = np.array([self.starts, self.ends]).T if self.starts else None
        probabilities = np.array(self.probabilities) if self.probabilities else None
        misc, bounds = {MISC: StringColumn.of(self.columns[MISC])}, bounds_of([self.size])
        alone = Batch([self.header], bounds, misc, [self.other_lines], spans, probabilities)
        return alone.misc_texts()


def sentence_columns(batch: Batch, has_trees: bool = False) -> Iterator[SentenceColumns]:
    """Each sentence's. With `has_trees`, the heads need no checking."""
    slices = [slice(*pair) for pair in pairwise(batch.bounds.tolist())]

    def cut(values: Sequence[Cell]) -> Iterator[Sequence[Cell]]:
        return map(tuple(values).__getitem__, slices)  # the collector soon leaves tuples alone

    blanks, absent = [*cut([BLANK] * batch.word_count)], repeat(None)
    columns = [
        cut(batch.columns[index].tolist()) if index in batch.columns else blanks
        for index in range(FORM, max([MISC, *batch.columns]) + 1)
    ]
    numbers = batch.heads()
    heads: Iterator[Sequence[int] | None] = cut(numbers.tolist())
    if not has_trees:
        are_unsound = batch.any_word(_miss_the_root(batch, numbers)).tolist()
        heads = (None if skip else own for own, skip in zip(heads, are_unsound, strict=True))
    return map(
        SentenceColumns,
        batch.headers,
        zip(repeat(()), *columns),
        batch.other_lines,
        heads,
        absent if batch.spans is None else cut(batch.spans[:, 0].tolist()),
        absent if batch.spans is None else cut(batch.spans[:, 1].tolist()),
        absent if batch.probabilities is None else cut(batch.probabilities.tolist()),
    )


def _miss_the_root(batch: Batch, heads: Int64s) -> Bools:
    """(words,): whether going from head to head ends in a cycle, or at one that is no word."""
    root = batch.word_count
    is_word = (heads > 0) & (heads <= batch.lengths.repeat(batch.lengths))
    above = np.where(is_word, batch.first_words + heads - 1, np.arange(root))
    above = np.append(np.where(heads == 0, root, above), root)
    for _ in range(int(batch.lengths.max(initial=0)).bit_length()):
        above = above.take(above)  # twice as far up
    misses: Bools = above[:-1] != root
    return misses
