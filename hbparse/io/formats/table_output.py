"""What CSV and Parquet output share. Each must name all its columns first, but any record may
bring a new field. So the rows wait in a temporary file until the last has come."""

import json
import pickle
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, Any, Generic, TypeVar

from hbparse.errors import encodable
from hbparse.io.conll.sentence import UNNUMBERED
from hbparse.io.formats.word_table import DOCUMENT, NAME_COLUMNS, WORD_COLUMNS, column_names
from hbparse.io.formats.writers import Numbering

if TYPE_CHECKING:
    from hbparse.pipeline.parse_options import ParseOptions

ROW_END = b"\0"  # which no word can hold
_EXACT_IN_A_FLOAT, _LARGEST_INTEGER = 2**53, 2**63 - 1
Words = TypeVar("Words")


@dataclass
class DocumentRows:
    """A batch's share of a document."""

    id: Any
    fields: dict[str, Any]
    trees: int = 0
    is_ended: bool = False


@dataclass
class Rows(Generic[Words]):
    """A batch's. What a tree's or a document's rows have in common is held once."""

    words: Words  # the other columns, as their format has rendered them
    lengths: list[int]  # of each tree
    of_trees: dict[str, list[Any]]
    documents: list[DocumentRows]


class TableOutput(ABC, Generic[Words]):
    def __init__(self, stream: IO[bytes], options: "ParseOptions") -> None:
        self.stream = stream
        asked = {"confidence": options.scores, "deps": options.enhanced, "rank": options.n_best}
        asked |= dict.fromkeys(NAME_COLUMNS, options.entities)
        self._asked = {name for name, is_asked in asked.items() if is_asked}
        self._waiting, self._batches = tempfile.TemporaryFile(), 0  # noqa: SIM115
        self._kinds: dict[str | None, set[str]] = {None: set()}  # by field; None is the id
        self._numbering, self._sentences = Numbering(), 0  # of the document that is not ended

    @abstractmethod
    def write_table(
        self, types: dict[str, type], batches: Iterator[tuple[Rows[Words], dict[str, list[Any]]]]
    ) -> None:
        """`types` has each column's name, in order, and `bool`, `int`, `float` or `str`. A batch
        comes with the columns that have a value for each document, `DOCUMENT` first."""

    def write(self, rows: Rows[Words]) -> None:
        names, ranks, first = rows.of_trees["sentence"], rows.of_trees["rank"], 0
        if numbered := [tree for tree, name in enumerate(names) if name and UNNUMBERED in name]:
            filled = self._numbering.filled("\n".join(map(names.__getitem__, numbered)).encode())
            for tree, name in zip(numbered, filled.decode().split("\n"), strict=True):
                names[tree] = name
        for document in rows.documents:
            for tree in range(first, first := first + document.trees):
                self._sentences += ranks[tree] == 1
                names[tree] = str(self._sentences) if names[tree] is None else names[tree]
            self._sentences *= not document.is_ended
            self._note_kinds(document)
        if any(rows.of_trees["language"]):
            self._asked.add("language")
        if names:
            pickle.dump(rows, self._waiting)
            self._batches += 1

    def finish(self) -> None:
        shown, fields = column_names(self._asked, [n for n in self._kinds if n is not None])
        of_documents = {DOCUMENT: None, **{encodable(name): x for name, x in fields.items()}}
        own = {name: _common_type(self._kinds[field]) for name, field in of_documents.items()}
        types = {DOCUMENT: own[DOCUMENT], **{name: WORD_COLUMNS[name] for name in shown}, **own}

        def batches() -> Iterator[tuple[Rows[Words], dict[str, list[Any]]]]:
            self._waiting.seek(0)
            for _ in range(self._batches):
                rows: Rows[Words] = pickle.load(self._waiting)
                rows.of_trees = {name: x for name, x in rows.of_trees.items() if name in shown}
                columns = {}
                for name, field in of_documents.items():
                    values = (
                        x.id if field is None else x.fields.get(field) for x in rows.documents
                    )
                    convert = _CONVERSIONS[own[name]]
                    columns[name] = [value if value is None else convert(value) for value in values]
                yield rows, columns

        with self._waiting:
            self.write_table(types, batches())

    def _note_kinds(self, document: DocumentRows) -> None:
        document.id = _scalar(document.id)
        document.fields = {name: _scalar(value) for name, value in document.fields.items()}
        for name, value in [(None, document.id), *document.fields.items()]:
            self._kinds.setdefault(name, set()).update([] if value is None else [_kind(value)])


def _scalar(value: Any) -> Any:
    """A list or an object becomes its JSON."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def _kind(value: Any) -> str:
    if type(value) is int and abs(value) > _EXACT_IN_A_FLOAT:
        return "long" if abs(value) <= _LARGEST_INTEGER else "str"
    return type(value).__name__


def _common_type(kinds: set[str]) -> type:
    """One that holds each of a field's values exactly. Text holds any."""
    holders = {bool: {"bool"}, int: {"int", "long"}, float: {"int", "float"}}
    return next((kind for kind, held in holders.items() if kinds and kinds <= held), str)


def _text(value: Any) -> str:
    return encodable(value) if isinstance(value, str) else json.dumps(value)


_CONVERSIONS: dict[type, Callable[[Any], Any]] = {bool: bool, int: int, float: float, str: _text}
