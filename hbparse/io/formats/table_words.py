"""Some sentences of a table of words. It is shaped like `ScannedText`, and reads a column only
when that is asked for."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from hbparse.arrays import Bools, Float64s, Int64s
from hbparse.io.conll.batch import ABSENT, Batch, entries_of, runs_at
from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.layout import DEPREL, DEPS, FORM, HEAD, MISC
from hbparse.io.conll.names import NAME_NOTE
from hbparse.io.conll.offsets import PAGE
from hbparse.io.conll.sentence import (
    LANGUAGE,
    NO_SPACE_AFTER,
    RANK,
    Sentence,
    comment_line,
    has_no_space,
)
from hbparse.io.conll.string_column import StringColumn
from hbparse.io.formats.arrow_strings import LazyColumn
from hbparse.io.formats.stored_words import (
    MultiwordToken,
    head_column,
    marked,
    multiword_lines,
    sentence_texts,
    with_space,
)
from hbparse.io.formats.table_cells import TableCells
from hbparse.io.formats.word_table import (
    DOCUMENT,
    TEXT_COLUMNS,
)
from hbparse.languages.table import exact_language

if TYPE_CHECKING:
    from hbparse.io.formats.parquet_parsed import TablePart

_STRINGS = TEXT_COLUMNS | {"deprel": DEPREL, "deps": DEPS}


class TableWords:
    def __init__(self, part: "TablePart") -> None:
        self._part, self._cells = part, TableCells(part)
        self._tokens, self.bounds = _Tokens(self._cells), self._cells.bounds

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def columns(self) -> dict[int, StringColumn]:
        """MISC lacks the offsets and the probabilities, as a batch's does."""
        cells, tokens = self._cells, self._tokens  # and not `self`, which would make a cycle
        return {index: cells.strings(name) for name, index in _STRINGS.items()} | {
            HEAD: LazyColumn(lambda: head_column(cells.heads), cells.size),
            MISC: LazyColumn(lambda: tokens.misc(np.arange(cells.size)), cells.size),
        }

    @property
    def heads(self) -> Int64s:
        """As a batch's."""
        return self._cells.heads

    @cached_property
    def words(self) -> Batch:
        """With no headers: for all that goes word by word."""
        return Batch([], self.bounds, {**self.columns}, [])

    @cached_property
    def probabilities(self) -> Float64s | None:
        return self._cells.numbers("confidence", float) if self._cells.has("confidence") else None

    @cached_property
    def is_best_ranked(self) -> Bools:
        """(sentences,)"""
        is_best: Bools = self._cells.numbers("rank", rows=self.bounds[:-1]) <= 1
        return is_best

    @cached_property
    def languages(self) -> StringColumn:
        """For each sentence: empty, unless it was chosen."""
        return self._cells.strings("language", "").take(self.bounds[:-1])

    @property
    def has_names(self) -> bool:
        return any(NAME_NOTE in misc for misc in self._tokens.stored_misc.table)

    @cached_property
    def documents(self) -> tuple[Int64s, list[SourceDocument]]:
        """The first sentence of each, and each. The first may have started in an earlier part."""
        return self._document_starts, self._documents(np.arange(len(self._document_starts)))

    def continue_document(self, last: SourceDocument | None) -> SourceDocument:
        """It is given the last document of the part before, and returns its own last."""
        documents = self.documents[1]
        if last and last.id == documents[0].id and not self.starts_text[0]:
            self._known_documents[0] = documents[0] = last
        return documents[-1]

    def rows(self, sentences: Sequence[int], only_text: bool = False) -> list[Sentence]:
        """Those sentences alone."""
        return [*self.batch(sentences, only_text)] if len(sentences) else []

    def batch(
        self, sentences: Sequence[int] | Int64s | None = None, only_text: bool = False
    ) -> Batch:
        """With `only_text`, it does not read the lemmas, the tags and the labels."""
        chosen = np.arange(len(self)) if sentences is None else np.asarray(sentences, np.int64)
        rows, bounds = entries_of(self.bounds, chosen)
        read = [FORM] if only_text else _STRINGS.values()
        columns = {index: self.columns[index].take(rows) for index in read}
        columns |= {HEAD: head_column(self.heads[rows]), MISC: self._tokens.misc(rows)}
        spans = np.column_stack([self._cells.numbers(name, rows=rows) for name in ("start", "end")])
        probabilities = None if self.probabilities is None else self.probabilities[rows]
        has_spans = bool((spans >= 0).any())
        batch = Batch([], bounds, columns, [], spans if has_spans else None, probabilities)
        tokens = self._tokens.multiword(rows, columns[FORM], spans)
        batch.other_lines = multiword_lines(batch, tokens)
        batch.headers = self._headers(chosen, sentence_texts(batch, tokens))
        return batch

    def _headers(self, sentences: Int64s, texts: list[str]) -> list[Sentence]:
        rows, source = self.bounds[sentences], self._part.file.source

        def values(name: str) -> list[Any]:
            return self._cells.values(name, rows) if self._cells.has(name) else [None] * len(rows)

        comments = {
            "sent_id": values("sentence"),
            "text": texts,
            PAGE: values("page"),
            LANGUAGE: values("language"),
            RANK: values("rank"),
        }
        documents = self._documents(runs_at(self._document_starts, sentences))
        numbers, headers = (rows + self._part.first_row + 1).tolist(), []
        for number, document, *own in zip(numbers, documents, *comments.values(), strict=True):
            pairs = zip(comments, own, strict=True)
            lines: list[Any] = [comment_line(key, x) for key, x in pairs if x is not None]
            headers.append(Sentence(lines, source, number, is_plain_text=True, document=document))
        return headers

    @cached_property
    def _known_documents(self) -> dict[int, SourceDocument]:
        return {}

    def _documents(self, numbers: Int64s) -> list[SourceDocument]:
        known, source = self._known_documents, self._part.file.source
        new = sorted({*numbers.tolist()} - known.keys())
        rows = self.bounds[self._document_starts[new]]
        names = [
            name for name in self._part.names if name != DOCUMENT and not self._cells.has(name)
        ]
        columns = [self._cells.values(name, rows) for name in (DOCUMENT, *names)]
        for number, row, name, *values in zip(new, rows.tolist(), *columns, strict=True):
            fields = dict(zip(names, values, strict=True))
            line = self._part.first_row + row + 1
            known[number] = SourceDocument(name, source, line=line, fields=fields)
            if language := exact_language(str(fields.get("language"))):
                known[number].language = language.code
        return list(map(known.__getitem__, numbers.tolist()))

    @cached_property
    def _document_starts(self) -> Int64s:
        """Two records in a row may have the same id."""
        return np.flatnonzero(self._cells.id_changes | self.starts_text)

    @cached_property
    def starts_text(self) -> Bools:
        """(sentences,): whether it stands at the very start of a document's text."""
        starts: Bools = (
            self._cells.numbers("start", rows=self.bounds[:-1]) == 0
        ) & self.is_best_ranked
        return starts


class _Tokens:
    """The multiword tokens, and the spaces after tokens. `rows` are those of whole sentences."""

    def __init__(self, cells: TableCells) -> None:
        self._cells = cells

    @cached_property
    def stored_misc(self) -> StringColumn:
        """A multiword token's last word says whether a space follows the token."""
        cells = self._cells
        if cells.has("misc"):
            return cells.strings("misc")
        ends, starts = cells.numbers("end"), np.append(cells.numbers("start")[1:], ABSENT)
        return marked((ends >= 0) & (ends == starts), NO_SPACE_AFTER)

    def misc(self, rows: Int64s) -> StringColumn:
        stored = self.stored_misc.take(rows)
        return stored.where(self._goes_on(rows), stored.map(with_space))

    def multiword(self, rows: Int64s, forms: StringColumn, spans: Int64s) -> list[MultiwordToken]:
        goes_on = self._goes_on(rows)
        is_followed = np.append(goes_on[1:], False)
        firsts, lasts = (
            np.flatnonzero(is_followed & ~goes_on),
            np.flatnonzero(goes_on & ~is_followed),
        )
        edges = firsts.tolist(), (lasts + 1).tolist()
        if self._cells.has("token"):
            texts = self._texts.take(rows[firsts]).tolist()
        else:  # only words that spell their token tell its form
            words = (forms.at(np.arange(*pair)) for pair in zip(*edges, strict=True))
            pairs = zip(words, np.diff(spans[firsts]).ravel().tolist(), strict=True)
            texts = [(" " * (sum(map(len, own)) != size)).join(own) for own, size in pairs]
        are_joined = self.stored_misc.take(rows[lasts]).test(has_no_space).tolist()
        return list(map(MultiwordToken, *edges, texts, are_joined))

    @cached_property
    def _texts(self) -> StringColumn:
        return self._cells.strings("token")

    def _goes_on(self, rows: Int64s) -> Bools:
        """Whether each is a later word of a multiword token."""
        if self._cells.has("token"):
            goes_on = self._texts.take(rows).equals("")
        else:  # they share a place
            starts = self._cells.numbers("start", rows=rows)
            goes_on = (starts >= 0) & (np.diff(starts, prepend=ABSENT) == 0)
        return goes_on & ~self._cells.is_first[rows]
