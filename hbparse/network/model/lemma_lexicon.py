"""A dictionary's lemmas and their inflected forms, stored so that loading builds no table.

It is sorted lines of text, compressed, and searched by bisection. A line has a folded form, its
UPOS or nothing, how many characters to cut from the form's end, and what to add to make the lemma.
"""

import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from os.path import commonprefix
from typing import NamedTuple

from hbparse import limits
from hbparse.errors import HbparseError
from hbparse.network.model.edit_scripts import folded

ANY_UPOS = ""  # of the words of a plain list, which may hold inflected forms too
_SIGNPOST_BYTES = 400  # of text between the lines that bisection looks at


class Entry(NamedTuple):
    form: str
    upos: str
    lemma: str

    @property
    def is_uninflected(self) -> bool:
        """Its form, which a lexicon holds folded, is the lemma itself."""
        return folded(self.lemma) == self.form


@dataclass(frozen=True)
class LemmaLexicon:
    compressed: bytes

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "LemmaLexicon":
        """The same for any order, and whatever is repeated."""
        lines, size = set[bytes](), 0
        for line in map(_line, entries):
            if line not in lines:
                lines.add(line)
                if (size := size + len(line)) > limits.LEXICON_BYTES:
                    raise HbparseError(
                        f"the lexicon is over the limit of {limits.LEXICON_BYTES:,} bytes, at "
                        f"{len(lines):,} entries; leave out its rarest lemmas"
                    )
        return cls(zlib.compress(b"".join(sorted(lines))))

    def __reduce__(self) -> tuple[type["LemmaLexicon"], tuple[bytes]]:
        return LemmaLexicon, (self.compressed,)  # without what is cached

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Entry]:
        return map(_entry, self._text.split(b"\n")[1:-1])

    def entries_of(self, form: str) -> list[Entry]:
        """In any case. A lemma is one of its own forms."""
        text, (signposts, places), found = self._text, self._signposts, []
        key = b"\n" + folded(form).encode(errors="replace") + b"\t"
        after = bisect_left(signposts, key, lo=1)
        start = text.find(key, places[after - 1], places[after] + len(key))
        while start >= 0 and text.startswith(key, start):
            end = text.index(b"\n", start + 1)
            found.append(_entry(text[start + 1 : end]))
            start = end
        return found

    @cached_property
    def _text(self) -> bytes:
        """With a line end before the first line too."""
        stream = zlib.decompressobj()
        try:
            text = stream.decompress(self.compressed, limits.LEXICON_BYTES + 1)
        except zlib.error as error:
            raise ValueError(f"its lexicon cannot be unpacked ({error})") from None
        has_whole_lines = text[-1:] in b"\n" and text.count(b"\t") == 3 * text.count(b"\n")
        if not (stream.eof and has_whole_lines):
            raise ValueError("its lexicon is cut short or malformed")
        return b"\n" + text

    @cached_property
    def _count(self) -> int:
        return self._text.count(b"\n") - 1

    @cached_property
    def _signposts(self) -> tuple[list[bytes], list[int]]:
        """Some of the lines, each with the line end before it. And their places, then the end."""
        text, lines, places = self._text, [], [0]
        while (end := text.find(b"\n", places[-1] + 1)) >= 0:
            lines.append(text[places[-1] : end])
            places.append(text.index(b"\n", min(end + _SIGNPOST_BYTES, len(text) - 1)))
        return lines, [*places, len(text)]


def _line(entry: Entry) -> bytes:
    form = folded(entry.form)
    kept = len(commonprefix([form, entry.lemma]))  # noqa: RUF071 (not paths)
    return f"{form}\t{entry.upos}\t{len(form) - kept}\t{entry.lemma[kept:]}\n".encode()


def _entry(line: bytes) -> Entry:
    form, upos, cut, added = line.decode().split("\t")
    return Entry(form, upos, form[: len(form) - int(cut)] + added)
