"""The names of a whole batch, as arrays: read from its MISC column, and written to it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Int64s
from hbparse.io.conll.batch import Batch, entries_of, runs_at
from hbparse.io.conll.layout import FORM, MISC
from hbparse.io.conll.names import (
    Name,
    Spelling,
    goes_on,
    note_in,
    spelling_of,
    type_in,
    with_note,
)
from hbparse.io.conll.string_column import StringColumn, combined, tested


class Names(NamedTuple):
    """In order. Words count through the whole batch."""

    starts: Int64s
    ends: Int64s
    types: StringColumn

    def words(self) -> tuple[Int64s, Int64s]:
        """The words that lie in a name, and for each the number of its name."""
        edges = np.column_stack([self.starts, self.ends]).ravel()
        numbers = np.arange(len(self.starts))
        return entries_of(edges, 2 * numbers)[0], numbers.repeat(self.ends - self.starts)

    def by_word(self, values: StringColumn, word_count: int) -> StringColumn:
        """From a value a name to a value a word, which is empty outside the names."""
        codes, (words, numbers) = np.zeros(word_count, np.int64), self.words()
        codes[words] = values.codes[numbers] + 1
        return StringColumn(codes, ["", *values.table])

    def in_sentences(self, batch: Batch) -> Iterator[tuple[int, Name]]:
        """Each with the index of its sentence."""
        owners, firsts = runs_at(batch.bounds, self.starts), batch.first_words
        starts, ends = ((edges - firsts[self.starts]).tolist() for edges in self[:2])
        return zip(owners.tolist(), map(Name, starts, ends, self.types.tolist()), strict=True)


def names_in(batch: Batch) -> Names:
    notes = batch.column(MISC).map(note_in)
    words = np.flatnonzero(notes.test(type_in))
    joins_last = np.zeros(len(words) + 1, np.bool_)
    if len(words):
        joins_last[:-1] = tested(goes_on, notes.take(words - 1), notes.take(words))
        joins_last[:-1] &= batch.ids[words] > 1
    starts, lasts = words[~joins_last[:-1]], words[~joins_last[1:]]
    return Names(starts, lasts + 1, notes.take(starts).map(type_in))


def has_names(batch: Batch) -> bool:
    return len(names_in(batch).starts) > 0


def spelled_names_in(batch: Batch, names: Names) -> Iterator[tuple[int, Name, Spelling]]:
    """Each with the index of its sentence."""
    if len(names.starts):
        forms, miscs = batch.column(FORM).tolist(), batch.column(MISC).tolist()
        bounds = batch.bounds.tolist()
        for index, name in names.in_sentences(batch):
            own, lines = slice(*bounds[index : index + 2]), batch.other_lines[index]
            yield index, name, spelling_of(name, forms[own], miscs[own], [x for _, x in lines])


def with_names(miscs: StringColumn, names: Names) -> StringColumn:
    """A MISC column that records those names, and no others."""
    notes = names.by_word(names.types.map("I-{}".format), len(miscs))
    first_notes = names.types.map("B-{}".format)
    notes.codes[names.starts] = len(notes.table) + first_notes.codes
    return combined(with_note, miscs, StringColumn(notes.codes, [*notes.table, *first_notes.table]))
