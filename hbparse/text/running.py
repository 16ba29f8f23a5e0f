"""Sentences from running text of any length, in flat memory.

A paragraph splits the same however it arrives: an unfinished one is carried over from the start
of a window, and a sentence is given out only when nothing that follows could change it.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from hbparse import limits
from hbparse.conll.sentence import Sentence
from hbparse.files import BYTE_ORDER_MARK
from hbparse.text.boundaries import Boundaries, text_boundaries
from hbparse.text.characters import PARAGRAPH, SPACE, Characters, read_characters
from hbparse.text.rows import TokenTable
from hbparse.text.splitter import TextSplitter, forms_between
from hbparse.text.windows import STRIDE

PASSAGE_CHARACTERS = 1 << 16
_CONTEXT = 10 * STRIDE  # further than any window or rule looks


def paragraphs(pieces: Iterable[str]) -> Iterator[str]:
    """Join lines up to each blank one, so that a slow source is answered as soon as it can be."""
    held: list[str] = []
    size = 0
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        if piece.isspace() or size >= PASSAGE_CHARACTERS:
            yield "".join(held)
            held, size = [], 0
    yield "".join(held)


class RunningText:
    """One document."""

    def __init__(self, splitter: TextSplitter, source: str, offsets: bool, ranges: bool) -> None:
        self._splitter, self._source, self._offsets = splitter, source, offsets
        self._ranges = ranges or not splitter.settings.english
        self._carried = ""
        self._done = 0  # characters of it that are only context
        self._offset, self._line = 0, 1  # of its start
        self._starts_paragraph, self._sentences = True, 0

    def split(self, passages: Iterable[str]) -> Iterator[Sentence]:
        for number, passage in enumerate(filter(None, passages)):
            self._carried += passage if number else passage.removeprefix(BYTE_ORDER_MARK)
            # Only endless blanks, or marks on one letter, can pile up so.
            yield from self._finished(is_whole=len(self._carried) > 2 * limits.LINE_CHARACTERS)
        yield from self._finished(is_whole=True)

    def _finished(self, is_whole: bool) -> list[Sentence]:
        characters = read_characters(self._carried, is_whole)
        if not len(characters):
            self._advance(len(self._carried))
            return []
        is_open = characters.gaps[-1] != PARAGRAPH
        open_start = int(np.append(0, characters.paragraph_ends())[-2 if is_open else -1])
        settled = max(open_start, len(characters) - _CONTEXT)
        if settled <= self._done:
            return []
        logits, settings = self._splitter.logits(characters), self._splitter.settings
        found = text_boundaries(characters, logits, settings, self._done, settled)
        if not found.sentences.any():
            return []
        end = int(np.flatnonzero(found.sentences)[-1]) + 1
        sentences = list(self._sentences_in(characters, found, end))
        kept = open_start + max(0, end - open_start - _CONTEXT) // STRIDE * STRIDE
        self._advance(int(characters.starts[kept]) if is_open else len(self._carried))
        self._done = end - kept
        return sentences

    def _advance(self, count: int) -> None:
        count -= self._carried.endswith("\r", 0, count) and count == len(self._carried)
        self._line += _line_breaks(self._carried, 0, count)
        self._offset += count
        self._carried = self._carried[count:]

    def _sentences_in(
        self, characters: Characters, found: Boundaries, end: int
    ) -> Iterator[Sentence]:
        token_ends = found.tokens if self._ranges else found.words
        edges = np.append(self._done, np.flatnonzero(token_ends[:end]) + 1)
        forms, lasts = forms_between(characters, edges), edges[1:] - 1
        starts, gaps = characters.starts[edges[:-1]], characters.gaps[lasts]
        places = None
        if self._offsets:
            spans = (
                (starts + self._offset).tolist(),
                (characters.ends[lasts] + self._offset).tolist(),
            )
            places = list(zip(*spans, strict=True))
        table = TokenTable(forms, (gaps >= SPACE).tolist(), places)
        if self._ranges:
            table.words = self._splitter.multiword_tokens(characters, found, edges, forms)
        line, counted = self._line, 0
        for low, high in pairwise([0, *(np.flatnonzero(found.sentences[lasts]) + 1).tolist()]):
            line += _line_breaks(characters.text, counted, counted := int(starts[low]))
            self._sentences += 1
            lines = table.lines(low, high, self._sentences)
            if self._starts_paragraph:
                lines.insert(0, "# newpar")
            self._starts_paragraph = gaps[high - 1] == PARAGRAPH
            yield Sentence(lines, self._source, line, is_plain_text=True)


def _line_breaks(text: str, start: int, end: int) -> int:
    count = text.count
    return count("\n", start, end) + count("\r", start, end) - count("\r\n", start, end)
