"""Regular CoNLL-U, read straight into columns.

`reader.py` says what is valid. This takes only the usual part of that, and leaves it all the rest:
other layouts, stray tabs and spaces, comments among the words, and every error.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from hbparse import limits
from hbparse.arrays import Bools, Int64s
from hbparse.io.conll.batch import Batch, OtherLines, head_number, runs_at
from hbparse.io.conll.cells import PADDING, Cells
from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.layout import BLANK, FORM, HEAD, HEADER_KEY, ID, MISC
from hbparse.io.conll.reader import RANGE_OR_EMPTY_NODE
from hbparse.io.conll.sentence import LANGUAGE, RANK, Sentence
from hbparse.io.conll.string_column import StringColumn

_TAB, _LINE_BREAK, _HASH = b"\t\n#"
_NEWDOC = re.compile(b"wdoc")  # of `newdoc`; a rare first letter is found sooner
_NO_WORD, _INVALID = 0, -1  # as IDs


@dataclass
class ScannedText:
    """Where everything is in some whole sentences. Lines count from 0."""

    source: str
    first_line: int  # the number, in its source, of line 0
    data: bytes
    line_starts: Int64s  # (lines + 1,): in `data`
    first_lines: Int64s  # (sentences,)
    first_rows: Int64s  # (sentences,): the line after its comments
    end_lines: Int64s  # (sentences,): the empty one after it
    other_lines: Int64s  # multiword ranges and empty nodes
    bounds: Int64s  # as a batch's
    columns: dict[int, Cells]
    first_document: SourceDocument | None = None  # the one that is open where it starts

    def __len__(self) -> int:
        return len(self.first_lines)

    @cached_property
    def headers(self) -> list[Sentence]:
        """As a batch's."""
        return [*self.new_headers(np.arange(len(self)))]

    def new_headers(self, sentences: Int64s) -> Iterator[Sentence]:
        """Each knows its document, if the first is known."""
        if not (self.first_document and len(sentences)):
            yield from self._comments(sentences)
            return
        starts, documents = self._documents
        numbers = np.searchsorted(starts, sentences, "right").tolist()
        for header, number in zip(self._comments(sentences), numbers, strict=True):
            header.document = documents[number]
            yield header

    def _comments(self, sentences: Int64s) -> Iterator[Sentence]:
        comments = self.between(firsts := self.first_lines[sentences], self.first_rows[sentences])
        lines: Iterator[Any] = (text.split("\n") if text else [] for text in comments)
        return map(Sentence, lines, repeat(self.source), (firsts + self.first_line).tolist())

    @property
    def last_document(self) -> SourceDocument | None:
        return self._documents[1][-1]

    @property
    def documents(self) -> tuple[Int64s, list[SourceDocument]]:
        """The first sentence of each, and each, if the first is known."""
        starts, documents = self._documents
        skipped = starts[:1] == [0]  # the one that was open has ended
        return np.array([0, *starts][skipped:]), [*filter(None, documents[skipped:])]

    @property
    def languages(self) -> StringColumn:
        """For each sentence: empty, unless it was chosen."""
        return StringColumn.of([header.comment(LANGUAGE) or "" for header in self.headers])

    @cached_property
    def heads(self) -> Int64s:
        """As a batch's."""
        return self.columns[HEAD].numbers(head_number)

    @cached_property
    def is_best_ranked(self) -> Bools:
        """(sentences,)"""
        if RANK.encode() not in self.data:
            return np.ones(len(self), np.bool_)
        return np.array([header.is_best_ranked for header in self.headers])

    @cached_property
    def words(self) -> Batch:
        """With no headers: for all that goes word by word."""
        return Batch([], self.bounds, {**self.columns}, [])

    @cached_property
    def _documents(self) -> tuple[list[int], list[SourceDocument | None]]:
        """The sentences that have a `# newdoc`; and the first document, and then theirs."""
        marks = [found.start() for found in _NEWDOC.finditer(self.data)]
        marked = runs_at(self.line_starts[self.first_lines], marks)
        pairs = dict(zip(marked.tolist(), self._comments(marked), strict=True)).items()
        started = {at: header.new_document() for at, header in pairs if header.starts_document}
        return [*started], [self.first_document, *started.values()]

    def rows(self, sentences: list[int], only_text: bool = False) -> list[Sentence]:
        """Those sentences alone."""
        chosen = np.array(sentences, np.int64)
        found = [*self.new_headers(chosen)]
        texts = self.between(self.first_rows[chosen], self.end_lines[chosen])
        for sentence, text, size in zip(
            found, texts, self.words.lengths[chosen].tolist(), strict=True
        ):
            fill_rows(sentence, text, size)
        return found

    def batch(self, sentences: Int64s | None = None, only_text: bool = False) -> Batch:
        """Of those sentences, or of all."""
        if sentences is not None:
            return Batch.of(self.rows(sentences.tolist()))
        filled = {
            index: cells
            for index, cells in self.columns.items()
            if index == FORM or not cells.equals(BLANK).all()
        }
        return Batch(self.headers, self.bounds, {**filled}, self.others_by_sentence())

    def between(self, firsts: Int64s, ends: Int64s) -> list[str]:
        """Each run of lines, without its last line break."""
        starts, data = self.line_starts[firsts], self.data
        spans = zip(
            starts.tolist(), (self.line_starts[ends] - 1).clip(starts).tolist(), strict=True
        )
        return [data[start:end].decode() for start, end in spans]

    def others_by_sentence(self) -> list[OtherLines]:
        at = self.other_lines
        owners = runs_at(self.first_lines, at)
        earlier = np.arange(len(at)) - owners.searchsorted(owners)  # in the same sentence
        words_before = (at - self.first_rows[owners] - earlier).tolist()
        found: dict[int, list[tuple[int, str]]] = {}
        for owner, before, line in zip(
            owners.tolist(), words_before, self.between(at, at + 1), strict=True
        ):
            found.setdefault(owner, []).append((before, line))
        return [found.get(sentence, ()) for sentence in range(len(self))]


def fill_rows(header: Sentence, text: str, size: int) -> None:
    """From the scanned lines after its comments, of which `size` are words."""
    rows = [line.split("\t") for line in text.split("\n")]
    if len(rows) == size:
        header.lines, header.words = [*header.lines, *rows], rows
    else:
        lines = (row if row[ID].isdecimal() else "\t".join(row) for row in rows)
        header.lines = [*header.lines, *lines]
        header.words = [row for row in rows if row[ID].isdecimal()]


def scanned(text: str, source: str, first_line: int) -> ScannedText | None:
    """None unless it is regular. Its lines end in LF."""
    if len(text) > limits.LINE_CHARACTERS or HEADER_KEY in text:
        return None
    data = b"%b\n\n%b" % (text.encode(), PADDING)
    characters = np.frombuffer(data, np.uint8)[: -len(PADDING)]
    marks = np.flatnonzero(characters <= _LINE_BREAK)  # where each cell ends
    if (kinds := characters.take(marks)).min() < _TAB:
        return None
    last_marks = np.flatnonzero(kinds == _LINE_BREAK)
    ends = marks.take(last_marks)
    starts = np.concatenate([[0], ends + 1])
    is_filled, is_comment = ends > starts[:-1], characters.take(starts[:-1]) == _HASH
    is_row = is_filled & ~is_comment
    rows = np.flatnonzero(is_row)
    if (
        not len(rows)
        or (np.diff(last_marks, prepend=-1).take(rows) != MISC + 1).any()
        or (characters.take(ends - 1) == _TAB).any()
        or (is_row[:-1] & is_comment[1:]).any()
    ):
        return None
    id_ends = last_marks.take(rows) - MISC  # among the marks
    ids = Cells(data, starts.take(rows), marks.take(id_ends)).numbers(_id_number)
    first_lines, end_lines = np.flatnonzero(np.diff(is_filled, prepend=False)).reshape(-1, 2).T
    is_word = ids != _NO_WORD
    bounds = np.append(rows[is_word].searchsorted(first_lines), is_word.sum())
    lengths, id_ends = np.diff(bounds), id_ends[is_word]
    expected = np.arange(1, bounds[-1] + 1) - bounds[:-1].repeat(lengths)
    cell_ends = [marks.take(id_ends + index) for index in range(ID, MISC + 1)]
    if (
        not lengths.all()
        or (ids[is_word] != expected).any()
        or (cell_ends[FORM] == cell_ends[ID] + 1).any()
    ):
        return None
    columns = {
        index: Cells(data, cell_ends[index - 1] + 1, cell_ends[index])
        for index in range(FORM, MISC + 1)
    }
    first_rows = rows.take(rows.searchsorted(first_lines))
    lines = first_lines, first_rows, end_lines, rows[~is_word]
    return ScannedText(source, first_line, data, starts, *lines, bounds, columns)


def _id_number(value: str) -> int:
    if value.isascii() and value.isdecimal() and value[0] != "0" and len(value) < 10:
        return int(value) if int(value) <= limits.SENTENCE_WORDS else _INVALID
    return _NO_WORD if RANGE_OR_EMPTY_NODE.fullmatch(value) else _INVALID
