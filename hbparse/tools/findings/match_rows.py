"""Matches as JSON Lines or as a table, each with its document's fields."""

from collections.abc import Iterable, Iterator
from typing import Any

from hbparse.io.conll.names import names_by_word
from hbparse.io.conll.offsets import word_offsets
from hbparse.io.conll.sentence import LANGUAGE, Sentence
from hbparse.io.formats.json_lines_output import json_line, json_words
from hbparse.io.formats.word_table import NAME_COLUMNS, free_name, word_columns
from hbparse.tools.find.concordance import text_of
from hbparse.tools.find.matcher import Found
from hbparse.tools.find.part_matches import PartMatches
from hbparse.tools.find.reports import Report
from hbparse.tools.find.request import Request
from hbparse.tools.findings.keys import Keys, Row, Seen
from hbparse.tools.findings.metadata import Metadata

_ABOUT = ("document", "sent_id", "text", "confidence", "language")
_COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "start", "end")


class _WithFields(Report):
    header: list[str]  # our own keys

    def __init__(self, request: Request, metadata: Metadata | None) -> None:
        super().__init__(request)
        self._keys = Keys([], metadata)

    def pieces(self, found: PartMatches) -> list[tuple[Seen, list[Any]]]:
        pieces, seen = super().pieces(found), Seen()
        if self._keys.metadata:  # which is checked against the documents with no match, too
            from hbparse.tools.findings.runs import searched

            for document in searched(found).text.documents[1]:
                self._keys.fields_of(document, seen)
        return [(seen, pieces)]

    def rows(self, parts: Iterable[tuple[Seen, list[Any]]]) -> Iterator[Any]:
        for seen, pieces in parts:
            self._keys.note(seen)
            yield from pieces
        self._keys.conclude()

    def _described(self, sentence: Sentence, matches: list[tuple[Found, Row]]) -> Iterator[Row]:
        assert sentence.document
        given = self._keys.fields_of(sentence.document, Seen())
        fields = {free_name(name, given, self.header): value for name, value in given.items()}
        about = sentence.document.id, sentence.comment("sent_id"), text_of(sentence)
        for match, own in matches:
            confidence = None if match.confidence is None else round(match.confidence, 4)
            values = *about, confidence, sentence.comment(LANGUAGE)
            yield dict(zip(_ABOUT, values, strict=True)) | own | fields


class MatchLines(_WithFields):
    header = [*_ABOUT, "words", "labels"]  # noqa: RUF012

    def render(self, sentence: Sentence, matches: list[Found]) -> Iterator[str]:
        words = [None, *(own := json_words(sentence))]
        for word, kind, text in zip(own, *names_by_word(sentence), strict=True):
            if kind:
                word |= {"entity": kind, "name": text}

        def named(match: Found) -> Row:
            row: Row = {"words": {name: words[word] for name, word in match.words.items()}}
            return row | ({"labels": match.labels} if match.labels else {})

        return map(json_line, self._described(sentence, [(x, named(x)) for x in matches]))

    def text(self, pieces: Iterator[Any]) -> Iterator[str]:
        return self.rows(pieces)


class MatchTable(_WithFields):
    """A row a match, and a column for each column of each name."""

    def __init__(self, request: Request, metadata: Metadata | None) -> None:
        super().__init__(request, metadata)
        self._columns = _COLUMNS + NAME_COLUMNS * self.needs_names
        self._own = [f"{name}.{column}" for name in self.names for column in self._columns]
        self._own += [f"{name}.label" for name in self.edge_names]
        self.header = [*_ABOUT, *self._own]

    def render(self, sentence: Sentence, matches: list[Found]) -> Iterator[Row]:
        columns = word_columns(sentence, word_offsets(sentence))

        def cells(match: Found) -> Row:
            words = match.words.values()
            own = (columns[name][w - 1] if w else None for w in words for name in self._columns)
            return dict(zip(self._own, [*own, *match.labels.values()], strict=True))

        return self._described(sentence, [(match, cells(match)) for match in matches])
