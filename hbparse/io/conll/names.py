"""Names of people, places and other things, which MISC records as `NER=B-PER` and `NER=I-PER`.

Any notes are read as well-formed names. One that goes on from nothing starts a name, and other
tools' `E-`, `L-`, `S-`, `U-` and `O` are understood.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Bools, Int64s
from hbparse.io.conll.batch import Batch, entries_of
from hbparse.io.conll.layout import BLANK, MISC
from hbparse.io.conll.sentence import Row, is_blank
from hbparse.io.conll.string_column import StringColumn, combined

NAME_NOTE = "NER="
_OPENING, _CLOSING = ("B-", "S-", "U-"), ("E-", "L-", "S-", "U-")
_PREFIXES = ("I-", *_OPENING, *_CLOSING)


class Name(NamedTuple):
    """In a sentence, whose words count from 0."""

    start: int
    end: int
    type: str


class Names(NamedTuple):
    """Those of a batch, in order. Words count through the whole batch."""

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


class _Note(NamedTuple):
    type: str  # empty outside a name
    opens: bool
    closes: bool


@lru_cache(maxsize=1_000)
def _parsed(value: str) -> _Note:
    kind = value[2:] if value.startswith(_PREFIXES) else "" if value in ("O", BLANK) else value
    return _Note(kind, value.startswith(_OPENING), value.startswith(_CLOSING))


def _value(misc: str) -> str:
    notes = misc.split("|") if NAME_NOTE in misc else ()
    return next((x.removeprefix(NAME_NOTE) for x in notes if x.startswith(NAME_NOTE)), "")


def has_name_notes(miscs: Iterable[str]) -> bool:
    return any(map(_value, miscs))


def opens_name(word: Row) -> bool:
    return _parsed(_value(word[MISC])).opens


def names_in(batch: Batch) -> Names:
    return _names_among(batch.column(MISC), batch.ids == 1)


def names_of(words: Sequence[Row]) -> list[Name]:
    """Of one sentence's words."""
    miscs = [word[MISC] for word in words]
    if NAME_NOTE not in "".join(miscs):
        return []
    starts, ends, types = _names_among(StringColumn.of(miscs), np.arange(len(words)) == 0)
    return list(map(Name, starts.tolist(), ends.tolist(), types.tolist()))


def _names_among(miscs: StringColumn, starts_sentence: Bools) -> Names:
    notes = [_parsed(_value(misc)) for misc in miscs.table]
    kinds = StringColumn.of(["", *(note.type for note in notes)])  # so 0 is for no name
    types = kinds.codes[1:][miscs.codes]
    opens = np.array([note.opens for note in notes], np.bool_)[miscs.codes]
    closes = np.array([note.closes for note in notes], np.bool_)[miscs.codes]
    is_cut = np.append(opens | starts_sentence, True)  # before each word, and after the last
    is_cut[1:-1] |= closes[:-1] | (types[1:] != types[:-1])
    starts, lasts = (np.flatnonzero(cuts & (types > 0)) for cuts in (is_cut[:-1], is_cut[1:]))
    return Names(starts, lasts + 1, StringColumn(types[starts], kinds.table))


def with_names(miscs: StringColumn, names: Names) -> StringColumn:
    """A MISC column that records those names, and no others."""
    notes = names.by_word(names.types.map("I-{}".format), len(miscs))
    first_notes = names.types.map("B-{}".format)
    notes.codes[names.starts] = len(notes.table) + first_notes.codes
    return combined(with_note, miscs, StringColumn(notes.codes, [*notes.table, *first_notes.table]))


def write_names(words: Sequence[Row], names: Iterable[Name]) -> None:
    """Likewise, in one sentence's rows."""
    notes = [""] * len(words)
    for start, end, kind in names:
        notes[start:end] = [f"B-{kind}", *[f"I-{kind}"] * (end - start - 1)]
    for word, note in zip(words, notes, strict=True):
        word[MISC] = with_note(word[MISC], note)


def with_note(misc: str, note: str) -> str:
    """With that in place of any that it has. An empty one is left out."""
    if not note and NAME_NOTE not in misc:
        return misc
    others = [x for x in misc.split("|") if not (is_blank(x) or x.startswith(NAME_NOTE))]
    place = sum(other < NAME_NOTE for other in others)  # treebanks keep their keys in order
    return "|".join([*others[:place], *[NAME_NOTE + note] * bool(note), *others[place:]]) or BLANK
