"""Documents, from a parser or from a file. Their parts are made when they are asked for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from hbparse.api.words import Sentence, Span, Word
from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.document_text import DocumentText
from hbparse.io.conll.sentence import ERROR, LANGUAGE, placeholder
from hbparse.io.conll.sentence import Sentence as Rows

if TYPE_CHECKING:
    from hbparse.pipeline.parsed_batch import Result


class Document:
    """From `Parser.parse_documents` or `hbparse.read`; the constructor is private."""

    def __init__(
        self, origin: SourceDocument, given: list[Rows], results: "list[Result] | None" = None
    ) -> None:
        """`results` are those of parsing the `given` sentences."""
        self.id: Any = origin.id
        problems = [r.parse.problem for r in results] if results else map(_problem_in, given)
        self.error: str | None = next(filter(None, [origin.problem, *problems]), None)
        recorded = given[0].comment(LANGUAGE) if given and results is None else None
        self.language: str | None = origin.language or recorded
        self._original_text, self._source = origin.text, origin.source
        self._fields = origin.other_fields
        self._given, self._results = given, results

    @cached_property
    def text(self) -> str:
        return self._text.whole

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [
            Sentence(rows, self._text, index, result)
            for index, (rows, result) in enumerate(self._trees)
        ]

    @property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.words]

    @property
    def noun_phrases(self) -> list[Span]:
        return [phrase for sentence in self.sentences for phrase in sentence.noun_phrases]

    def to_conllu(self) -> str:
        """Skipped sentences too."""
        if self._results is None:
            return "".join(rows.serialize() for rows in self._given if rows.lines)
        return "".join(next(r.annotated()).serialize() for r in self._results if r.given.lines)

    def __repr__(self) -> str:
        return f"<Document {self.id!r}: {self.text[:60]!r}>"

    @cached_property
    def _trees(self) -> "list[tuple[Rows, Result | None]]":
        """Of an n-best list, only the first."""
        if self._results is None:
            return [(rows, None) for rows in self._given if rows.words and rows.is_best_ranked]
        return [(result.given, result) for result in self._results if result.parse.trees]

    @cached_property
    def _text(self) -> DocumentText:
        return DocumentText([rows for rows, _ in self._trees], self._original_text)

    def _as_input(self) -> list[Rows]:
        """For parsing again, on the same words."""
        origin = SourceDocument(
            self.id, self._source, self._original_text, fields=self._fields, problem=self.error
        )
        copies = [replace(s._rows, document=origin, ends_document=False) for s in self.sentences]
        if not copies:
            return [placeholder(origin)]
        copies[-1].ends_document = True
        return copies


def _problem_in(rows: Rows) -> str | None:
    return rows.problem or rows.comment(ERROR)


def parsed_documents(results: "Iterable[Result]") -> Iterator[Document]:
    held = []
    for result in results:
        held.append(result)
        if result.given.ends_document and result.given.document:
            yield Document(result.given.document, [result.given for result in held], held)
            held = []
