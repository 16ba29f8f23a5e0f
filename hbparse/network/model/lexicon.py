"""A dictionary, stored as stems and their paradigms (Korobov 2015).

A paradigm is a list of endings with their tags. The stems are sorted lines of text, which are
searched by bisection, so loading builds no table of them. A line has a folded stem, its paradigm's
name, how many characters to cut from the stem's end, and what to add to it. That, and the
paradigm's own ending, make the lemma.
"""

import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import msgspec

from hbparse import limits
from hbparse.network.model.edit_scripts import folded

ANY_UPOS = ""  # of the words of a plain list, which may hold inflected forms too
_SIGNPOST_BYTES = 400  # of text between the lines that bisection looks at


class Entry(NamedTuple):
    form: str
    upos: str
    lemma: str
    features: str = ""  # the dictionary's own, sorted, with semicolons between them

    @property
    def is_uninflected(self) -> bool:
        """Its form, which a lexicon holds folded, is the lemma itself."""
        return folded(self.lemma) == self.form


class Paradigms(msgspec.Struct):
    tags: list[tuple[str, str]]  # a UPOS and features
    # By paradigm: its lemma's ending, and whether the lemma starts with a capital.
    lemmas: dict[str, tuple[str, bool]]
    cells: dict[str, dict[str, tuple[int, ...]]]  # by ending and paradigm, numbers of tags


def compressed_json(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value), 9)


def decompressed(compressed: bytes) -> bytes:
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(compressed, limits.LEXICON_BYTES + 1)
    except zlib.error as error:
        raise ValueError(f"its lexicon cannot be unpacked ({error})") from None
    if not stream.eof:
        raise ValueError("its lexicon is cut short or too large")
    return data


@dataclass(frozen=True)
class Lexicon:
    """`paradigms.lexicon_of` makes one."""

    stems: bytes  # compressed
    paradigms: bytes  # likewise
    size: int  # its entries

    def __reduce__(self) -> tuple[type["Lexicon"], tuple[bytes, bytes, int]]:
        return Lexicon, (self.stems, self.paradigms, self.size)  # without what is cached

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Entry]:
        cells = defaultdict[str, list[tuple[str, str, str]]](list)
        for ending, by_paradigm in self._tables.cells.items():
            for paradigm, numbers in by_paradigm.items():
                cells[paradigm] += [(ending, *self._tables.tags[number]) for number in numbers]
        for line in self._text.decode().split("\n")[1:-1]:
            stem, paradigm, cut, added = line.split("\t")
            lemma = self._lemma(stem, paradigm, cut, added)
            for ending, upos, features in cells[paradigm]:
                yield Entry(stem + ending, upos, lemma, features)

    def check(self) -> None:
        """A ValueError says what is wrong."""
        text = self._text
        if not (text.endswith(b"\n") and text.count(b"\t") == 3 * (text.count(b"\n") - 1)):
            raise ValueError("its lexicon is malformed")

    @property
    def tags(self) -> list[tuple[str, str]]:
        """Each is a UPOS and features."""
        return self._tables.tags

    def entries_of(self, form: str) -> list[Entry]:
        """In any case. A lemma is one of its own forms."""
        form, tags = folded(form), self._tables.tags
        return [
            Entry(form, tags[number][0], lemma, tags[number][1])
            for lemma, numbers in self.lemmas_of(form)
            for number in numbers
        ]

    def lemmas_of(self, form: str) -> list[tuple[str, tuple[int, ...]]]:
        """Of a folded form. Each has the numbers of the form's `tags`, which share one UPOS."""
        text, (signposts, places), by_ending = self._text, self._signposts, self._tables.cells
        found = []
        for size in range(len(form), max(0, len(form) - self._longest_ending - 1), -1):
            if (cells := by_ending.get(form[size:])) is None:
                continue
            key = f"\n{form[:size]}\t".encode(errors="replace")
            after = bisect_left(signposts, key, 1)
            start = text.find(key, places[after - 1], places[after] + len(key))
            while start >= 0 and text.startswith(key, start):
                end = text.index(b"\n", start + 1)
                stem, paradigm, cut, added = text[start + 1 : end].decode().split("\t")
                if numbers := cells.get(paradigm):
                    found.append((self._lemma(stem, paradigm, cut, added), numbers))
                start = end
        return found

    def _lemma(self, stem: str, paradigm: str, cut: str, added: str) -> str:
        ending, has_capital = self._tables.lemmas[paradigm]
        lemma = stem[: len(stem) - int(cut)] + added + ending
        return lemma[0].upper() + lemma[1:] if has_capital else lemma

    @cached_property
    def _tables(self) -> Paradigms:
        return msgspec.json.decode(decompressed(self.paradigms), type=Paradigms)

    @cached_property
    def _longest_ending(self) -> int:
        return max(map(len, self._tables.cells), default=0)

    @cached_property
    def _text(self) -> bytes:
        """With a line end before the first line too."""
        return b"\n" + decompressed(self.stems)

    @cached_property
    def _signposts(self) -> tuple[list[bytes], list[int]]:
        """Some of the lines, each with the line end before it. And their places, then the end."""
        text, lines, places = self._text, [], [0]
        while (end := text.find(b"\n", places[-1] + 1)) >= 0:
            lines.append(text[places[-1] : end])
            places.append(text.index(b"\n", min(end + _SIGNPOST_BYTES, len(text) - 1)))
        return lines, [*places, len(text)]
