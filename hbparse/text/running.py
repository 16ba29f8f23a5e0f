"""Sentences from running text of any length, in flat memory.

A paragraph splits the same however it arrives: an unfinished one is carried over from the start
of a window, and a sentence is given out only when nothing that follows could change it.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np

from hbparse import limits
from hbparse.arrays import Bools, Int64s
from hbparse.batching import collector_paused
from hbparse.conll.document import SourceDocument
from hbparse.conll.sentence import Sentence
from hbparse.text.boundaries import RUN_ON, RUN_ON_LINE, Boundaries, text_boundaries
from hbparse.text.characters import (
    LINE,
    PARAGRAPH,
    SPACE,
    WRAP,
    Characters,
    forms_between,
    read_characters,
)
from hbparse.text.hyphens import REACH, Dehyphenator
from hbparse.text.rows import TokenTable
from hbparse.text.text_options import TextOptions
from hbparse.text.text_splitter import TextSplitter
from hbparse.text.whole_words import mark_whole
from hbparse.text.windows import STRIDE

PASSAGE_CHARACTERS = 1 << 16
_BETWEEN = "\n\n"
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
    """One document, or several laid end to end with a blank line after each."""

    def __init__(
        self,
        splitter: TextSplitter,
        documents: Sequence[SourceDocument],
        options: TextOptions,
        sent_ids: Iterator[int] | None = None,
    ) -> None:
        """Without `sent_ids`, each document's sentences count from 1."""
        self._splitter, self._documents, self._options = splitter, documents, options
        self._ranges = options.ranges or splitter.language.writes_ranges
        sizes = [len(document.text or "") + len(_BETWEEN) for document in documents]
        self._document_starts = np.cumsum([0, *sizes[:-1]])
        self._whole_words = _spans_end_to_end(documents, self._document_starts.tolist())
        self._whole_reach = np.maximum.accumulate(self._whole_words[:, 1])
        self._hyphens = None
        if options.dehyphenate:
            words = options.exceptions.words if options.exceptions else ()
            starts = self._document_starts.tolist()
            self._hyphens = Dehyphenator(splitter.known, splitter.language.lists, words, starts)
        self._carried = ""
        self._done = 0  # characters of it that are only context
        self._offset = self._lines = 0  # before its start
        self._starts_paragraph, self._shared_ids = True, sent_ids
        self._document, self._lines_before, self._sent_ids = -1, 0, sent_ids or count(1)

    def split_texts(self) -> Iterator[Sentence]:
        """For documents that hold their texts."""
        text = "".join(f"{document.text}{_BETWEEN}" for document in self._documents)
        starts = range(0, len(text), 2 * PASSAGE_CHARACTERS)
        return self.split(text[start : start + 2 * PASSAGE_CHARACTERS] for start in starts)

    def split(self, passages: Iterable[str]) -> Iterator[Sentence]:
        for passage in filter(None, passages):
            self._carried += passage
            # Only endless blanks, or marks on one letter, can pile up so.
            yield from self._finished(is_whole=len(self._carried) > 2 * limits.LINE_CHARACTERS)
        if self._carried:
            yield from self._finished(is_whole=True)

    @collector_paused()
    def _finished(self, is_whole: bool) -> list[Sentence]:
        characters = read_characters(self._carried, is_whole)
        if not len(characters):
            self._advance(len(self._carried))
            return []
        self._mark_whole_words(characters)
        if self._hyphens:
            characters = self._hyphens.rejoined(characters, self._offset)
        ends_paragraph = characters.gaps == PARAGRAPH
        _reread_line_breaks(characters, self._options.line_breaks)
        is_open = characters.gaps[-1] != PARAGRAPH
        open_start, settled = characters.settled(len(characters)), characters.settled(_CONTEXT)
        if settled <= self._done:
            return []
        logits = self._splitter.logits(characters, self._options, self._done)
        run_on = RUN_ON_LINE if self._options.line_breaks == "only" else RUN_ON
        found = text_boundaries(
            characters, logits, self._splitter.settings, range(self._done, settled), run_on
        )
        if not found.sentences.any():
            return []
        end = int(np.flatnonzero(found.sentences)[-1]) + 1
        sentences = list(self._sentences_in(characters, found, ends_paragraph, end))
        kept = open_start + max(0, end - open_start - _CONTEXT) // STRIDE * STRIDE
        self._advance(int(characters.starts[kept]) if is_open else len(self._carried))
        self._done = end - kept
        return sentences

    def _mark_whole_words(self, characters: Characters) -> None:
        low = np.searchsorted(self._whole_reach, self._offset, "right")
        high = np.searchsorted(self._whole_words[:, 0], self._offset + len(self._carried))
        if low < high:
            mark_whole(characters, self._whole_words[low:high] - self._offset)

    def _advance(self, size: int) -> None:
        size -= self._carried.endswith("\r", 0, size) and size == len(self._carried)
        if self._hyphens:
            self._hyphens.forget(self._carried, self._offset, size)
        self._lines += _line_breaks(self._carried, 0, size)
        self._offset += size
        self._carried = self._carried[size:]

    def _sentences_in(
        self, characters: Characters, found: Boundaries, ends_paragraph: Bools, end: int
    ) -> Iterator[Sentence]:
        token_ends = found.tokens if self._ranges else found.words
        edges = np.append(self._done, np.flatnonzero(token_ends[:end]) + 1)
        forms, lasts = forms_between(characters, edges), edges[1:] - 1
        starts, gaps = characters.starts[edges[:-1]], characters.gaps[lasts]
        owners = np.searchsorted(self._document_starts, starts + self._offset, "right") - 1
        shifts, places = self._offset - self._document_starts[owners], None
        if self._options.offsets:
            spans = (starts + shifts).tolist(), (characters.ends[lasts] + shifts).tolist()
            places = list(zip(*spans, strict=True))
        table = TokenTable(forms, (gaps >= SPACE).tolist(), places)
        if self._ranges:
            table.words = self._splitter.multiword_tokens.words(characters, found, edges, forms)
        cuts = np.append(0, np.flatnonzero(found.sentences[lasts]) + 1)
        firsts, are_last = cuts[:-1], ends_paragraph[lasts[cuts[1:] - 1]]
        columns = firsts, cuts[1:], starts[firsts], owners[firsts], are_last
        line, counted = self._lines, 0
        for low, high, start, owner, is_last in zip(*(c.tolist() for c in columns), strict=True):
            line += _line_breaks(self._carried, counted, counted := start)
            document = self._documents[owner]
            if owner != self._document:
                self._document, self._sent_ids = owner, self._shared_ids or count(1)
                self._lines_before = (
                    line - _line_breaks(document.text or "", 0, start + shifts[low]) if owner else 0
                )
            lines = table.lines(low, high, next(self._sent_ids))
            if self._starts_paragraph:
                lines.insert(0, "# newpar")
            self._starts_paragraph = is_last
            number = document.line + (0 if document.fields else line - self._lines_before)
            yield Sentence(lines, document.source, number, is_plain_text=True, document=document)


def _reread_line_breaks(characters: Characters, meaning: str) -> None:
    """In place. A line that ends a sentence is split as a paragraph would be."""
    gaps = characters.gaps
    if meaning == "space":
        gaps[gaps == LINE] = SPACE
    elif meaning != "auto":
        # The last may yet turn out to be a blank line, or to lie inside a word.
        is_break = ((gaps == LINE) | (gaps == WRAP)) & ~characters.joined
        is_break[characters.settled(REACH) :] = False
        gaps[is_break] = PARAGRAPH


def _spans_end_to_end(documents: Sequence[SourceDocument], starts: Sequence[int]) -> Int64s:
    """Their whole words, in order, as (count, 2). Columns are contiguous, to be searched."""
    spans = [
        (start + low, start + min(high, len(document.text or "")))
        for document, start in zip(documents, starts, strict=True)
        for low, high in document.whole_words
        if low < high
    ]
    return np.array(sorted(spans), np.int64, order="F").reshape(-1, 2)


def _line_breaks(text: str, start: int, end: int) -> int:
    part = text[start:end]
    return part.count("\n") + part.count("\r") - part.count("\r\n")
