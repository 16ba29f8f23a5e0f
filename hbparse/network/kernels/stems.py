"""Finding a word's stem and ending in a lexicon's lines of UTF-8. See `model.lexicon`.

A line's key is what stands before its first tab, and lines that share one are neighbours. An index
is a hash table of where the first line with each key starts, whose size is a power of two. Beside
each slot's start is a byte of the key's hash, so that a search for an absent key reads no text.
"""

import numpy as np

from hbparse.arrays import Bytes, Int64s, UInt32s
from hbparse.network.kernels.jit import inner_loop

_HASH_FACTOR = 0x5851F42D4C957F2D
_TAB, _LINE_END, _SPACE, _ZERO = b"\t\n 0"
_USUAL_ROOM = 25


class StemSearch:
    def __init__(self, stems: bytes, cells: bytes) -> None:
        """Each starts and ends with a line end."""
        self._tables = stems, *_index_of(stems), cells, *_index_of(cells)

    def matches(self, word: bytes, first: int, last: int) -> list[int]:
        """How many letters are skipped; then for each match, the start and the end of its line in
        `stems`, and the number on its line in `cells`. If the whole word has no match, its longest
        end that has one is taken, which has at least `last` letters and skips at least `first`."""
        found = np.empty(_USUAL_ROOM, np.int64)
        if (size := _match(found, word, first, last, *self._tables)) > _USUAL_ROOM:
            _match(found := np.empty(size, np.int64), word, first, last, *self._tables)
        numbers: list[int] = found[:size].tolist()
        return numbers


def _index_of(text: bytes) -> tuple[Bytes, UInt32s]:
    size = 2 << text.count(b"\n").bit_length()
    _fill(marks := np.zeros(size, np.uint8), starts := np.zeros(size, np.uint32), text)
    return marks, starts


@inner_loop
def _fill(marks: Bytes, starts: UInt32s, text: bytes) -> None:
    start, last = 1, -1
    while start < len(text):
        at, hashed = start, 0
        while at < len(text) - 1 and text[at] != _TAB:
            hashed, at = (hashed + text[at]) * _HASH_FACTOR, at + 1
        if last < 0 or not _has_key(text, last, text, start, at):
            slot = (hashed >> 32) & (len(marks) - 1)
            while marks[slot]:
                slot = (slot + 1) & (len(marks) - 1)
            marks[slot], starts[slot], last = _mark(hashed), start, start
        start = _end(text, at, _LINE_END) + 1


@inner_loop
def _match(
    found: Int64s,
    word: bytes,
    first: int,
    last: int,
    stems: bytes,
    marks: Bytes,
    starts: UInt32s,
    cells: bytes,
    cell_marks: Bytes,
    cell_starts: UInt32s,
) -> int:
    """Fill as much of `found` as there is room for, and give the room that all would take."""
    found[0], size, letters = 0, 1, 0
    for start in range(len(word)):
        letters += word[start] >> 6 != 2  # it does not continue a letter
    for start in range(len(word)):
        if word[start] >> 6 == 2:
            continue
        if start and letters - found[0] < last:
            break
        hashed = 0
        for end in range(start + 1, len(word) + 1 if not start or found[0] >= first else 0):
            hashed, line = (hashed + word[end - 1]) * _HASH_FACTOR, 0
            slot = (hashed >> 32) & (len(marks) - 1)
            while marks[slot] and not line:
                if marks[slot] == _mark(hashed) and _has_key(stems, starts[slot], word, start, end):
                    line = starts[slot]
                slot = (slot + 1) & (len(marks) - 1)
            while line and _has_key(stems, line, word, start, end):
                name, after = line + end - start + 1, _end(stems, line, _LINE_END)
                number = _cell(cells, cell_marks, cell_starts, stems, name, word, end)
                if number >= 0 and (size := size + 3) <= len(found):
                    found[size - 3], found[size - 2], found[size - 1] = line, after, number
                line = after + 1
        if size > 1:
            break
        found[0] += 1
    return size


@inner_loop
def _mark(hashed: int) -> int:
    return (hashed >> 24) & 255 | 1


@inner_loop
def _cell(
    cells: bytes, marks: Bytes, starts: UInt32s, stems: bytes, name: int, word: bytes, ending: int
) -> int:
    """The number whose key is the paradigm's name, a space and the ending; or else -1."""
    name_end, hashed = _end(stems, name, _TAB), 0
    for at in range(name, name_end):
        hashed = (hashed + stems[at]) * _HASH_FACTOR
    hashed = (hashed + _SPACE) * _HASH_FACTOR
    for at in range(ending, len(word)):
        hashed = (hashed + word[at]) * _HASH_FACTOR
    slot = (hashed >> 32) & (len(marks) - 1)
    while marks[slot]:
        space = starts[slot] + name_end - name if marks[slot] == _mark(hashed) else 0
        is_named = space > 0 and _has(cells, starts[slot], stems, name, name_end)
        if (
            is_named
            and _has_key(cells, space + 1, word, ending, len(word))
            and cells[space] == _SPACE
        ):
            number, digits = 0, space + len(word) - ending + 2
            for at in range(digits, _end(cells, digits, _LINE_END)):
                number = 10 * number + cells[at] - _ZERO
            return number
        slot = (slot + 1) & (len(marks) - 1)
    return -1


@inner_loop
def _has_key(text: bytes, line: int, word: bytes, start: int, end: int) -> bool:
    return _has(text, line, word, start, end) and text[line + end - start] == _TAB


@inner_loop
def _has(text: bytes, place: int, word: bytes, start: int, end: int) -> bool:
    """Whether `word[start:end]` is at that place, with something after it."""
    if place + end - start >= len(text):
        return False
    while start < end and text[place] == word[start]:
        place, start = place + 1, start + 1
    return start == end


@inner_loop
def _end(text: bytes, at: int, mark: int) -> int:
    while at < len(text) and text[at] != mark:
        at += 1
    return at
