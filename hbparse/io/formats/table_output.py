"""What CSV and Parquet output share. Each must name all its columns first, but any record may
bring a new field. So the rows wait in a temporary file until the last has come."""

import json
import pickle
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import IO, TYPE_CHECKING, Any

from hbparse.errors import encodable
from hbparse.io.conll.offsets import word_offsets
from hbparse.io.conll.sentence import UNNUMBERED
from hbparse.io.formats.word_table import (
    DOCUMENT,
    WORD_COLUMNS,
    Columns,
    WordTable,
    column_names,
    repeated,
    word_columns,
)
from hbparse.io.formats.writers import Numbering

if TYPE_CHECKING:
    from hbparse.pipeline.parse_options import ParseOptions
    from hbparse.pipeline.parsed_batch import ParsedBatch

_ROWS_AT_ONCE = 50_000
_EXACT_IN_A_FLOAT, _LARGEST_INTEGER = 2**53, 2**63 - 1


_Rendered = tuple[list[Columns], Any, dict[str, Any], bool]


def render(parsed: "ParsedBatch") -> list[_Rendered]:
    """For each sentence: its trees, its document's id and fields, and whether it ends that."""
    rendered = []
    for given, parse, _, outputs in parsed:
        assert given.document
        trees = [word_columns(tree, word_offsets(tree)) for tree in outputs if parse.trees]
        rendered.append(
            (trees, given.document.id, given.document.other_fields, given.ends_document)
        )
    return rendered


class TableOutput(ABC):
    def __init__(self, stream: IO[bytes], options: "ParseOptions") -> None:
        self.stream = stream
        asked = {"confidence": options.scores, "deps": options.enhanced, "rank": options.n_best}
        self._asked = [name for name, is_asked in asked.items() if is_asked]
        self._waiting = tempfile.TemporaryFile()  # noqa: SIM115
        self._rows, self._batches = WordTable(), 0
        self._kinds: dict[str | None, set[str]] = {None: set()}  # by field; None is the id
        self._is_open, self._numbering = False, Numbering()
        self._fields: dict[str, Any] = {}
        self._id: Any = None
        self._sentences = 0  # of that document

    @abstractmethod
    def write_table(self, types: dict[str, type], batches: Iterator[Columns]) -> None:
        """`types` has each column's name, in order, and `bool`, `int`, `float` or `str`."""

    def write(self, sentences: list[_Rendered]) -> None:
        for trees, name, fields, ends_document in sentences:
            if not self._is_open:
                self._start(name, fields)
            self._is_open = not ends_document
            self._sentences += bool(trees)
            for columns in trees:
                names, count = columns["sentence"], len(columns["id"])
                if names[0] and UNNUMBERED in names[0]:
                    columns["sentence"] = [
                        self._numbering.filled(names[0].encode()).decode()
                    ] * count
                if columns["language"][0] and "language" not in self._asked:
                    self._asked.append("language")
                self._rows.add(columns, self._sentences, self._id, self._fields)
            if len(self._rows) >= _ROWS_AT_ONCE:
                self._set_aside()

    def finish(self) -> None:
        self._set_aside()
        shown, fields = column_names(self._asked, [n for n in self._kinds if n is not None])
        of_documents = {
            DOCUMENT: None,
            **{encodable(name): field for name, field in fields.items()},
        }
        own = {name: _common_type(self._kinds[field]) for name, field in of_documents.items()}
        types = {DOCUMENT: own[DOCUMENT], **{name: WORD_COLUMNS[name] for name in shown}, **own}

        def batches() -> Iterator[Columns]:
            self._waiting.seek(0)
            for _ in range(self._batches):
                rows: WordTable = pickle.load(self._waiting)
                columns = {name: rows.words[name] for name in shown}
                for name, field in of_documents.items():
                    values, convert = rows.document_values(field), _CONVERSIONS[own[name]]
                    columns[name] = repeated((v if v is None else convert(v), n) for v, n in values)
                yield columns

        with self._waiting:
            self.write_table(types, batches())

    def _start(self, id: Any, fields: dict[str, Any]) -> None:
        self._id, self._sentences = _scalar(id), 0
        self._fields = {name: _scalar(value) for name, value in fields.items()}
        for name, value in [(None, self._id), *self._fields.items()]:
            self._kinds.setdefault(name, set()).update([] if value is None else [_kind(value)])

    def _set_aside(self) -> None:
        pickle.dump(self._rows, self._waiting)
        self._rows, self._batches = WordTable(), self._batches + 1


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
