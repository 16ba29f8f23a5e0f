"""Excel workbooks as input: a document a row, from each sheet that has the text's column."""

import logging
import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, time
from functools import cache
from itertools import islice, takewhile
from typing import IO, Any
from zipfile import ZipFile

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.styles.numbers import is_datetime
from openpyxl.utils.escape import unescape

from hbparse import limits
from hbparse.errors import HbparseError, error_at, unreadable
from hbparse.io.files import seekable
from hbparse.io.formats.field_values import as_text
from hbparse.io.formats.input_file import InputFile, Part
from hbparse.io.formats.records import (
    TITLE_ROWS,
    Fields,
    Record,
    Records,
    column_headings,
    distinct_names,
    field_named,
    is_header,
    is_named,
    is_title,
    lacks_header,
    listed_records,
    record_parts,
)
from hbparse.io.formats.word_table import free_name
from hbparse.pipeline.batching import chunks

log = logging.getLogger(__name__)
_BLOCK_CHARACTERS = 1 << 16
_NOT_HELD = ("xl/worksheets/sheet", "xl/media/")
_ERROR, _NUMBER = "e", "n"  # openpyxl's types of cell


def read(file: InputFile, blocks: Iterator[str]) -> Iterator[Part]:
    with _sheets(file, file.text_field) as sheets:
        for sheet in sheets:
            own = replace(file, sheet=sheet.name) if sheets[1:] else file
            rows = sheet.records(is_among_others=len(sheets) > 1)
            groups = chunks(rows, _BLOCK_CHARACTERS, weigh=_size)
            yield from record_parts(own, listed_records, ((x, sum(map(_size, x))) for x in groups))


def records(file: InputFile) -> Records:
    """Of its first sheet that has any."""
    with _sheets(file, None) as sheets:
        for sheet in sheets[:1]:
            yield from sheet.records(is_among_others=False)


def _size(record: Record) -> int:
    values = record[1].values() if isinstance(record[1], dict) else ()
    return sum(len(value) if isinstance(value, str) else 8 for value in values)


@contextmanager
def _sheets(file: InputFile, column: str | None) -> Iterator[list["_Sheet"]]:
    """Those that are shown, and have that column. openpyxl fails in many ways on a bad file."""
    with seekable(file.path) as stream:
        try:
            _check_size(stream, file.source)
            formulas = cache(lambda: _workbook(stream, has_values=False))
            every = [_Sheet(file, x, column, formulas) for x in _workbook(stream).worksheets]
            filled = [sheet for sheet in every if sheet.first_row]
            chosen = [sheet for sheet in filled if sheet.header and sheet.is_shown]
            if filled and not chosen:
                raise lacks_header(file, 1, ", ".join(filled[0].first_row), column)
            for sheet in filled if column and not file.is_previewed else ():
                if sheet not in chosen:
                    cause = f"it has no column {column!r}" if sheet.is_shown else "it is hidden"
                    log.warning("left out the sheet %r of %s: %s", sheet.name, file.source, cause)
            yield chosen
        except HbparseError:
            raise
        except Exception as error:
            cause = f"it is damaged, has a password, or is not .xlsx ({str(error)[:100]})"
            raise unreadable(file.source, " ".join(cause.split())) from None


def _check_size(stream: IO[bytes], source: str) -> None:
    """Only its sheets are not held in memory. No part gives more than the size that it declares."""
    with ZipFile(stream) as archive:
        sizes = {part.filename: part.file_size for part in archive.infolist()}
    held = sum(size for name, size in sizes.items() if not name.startswith(_NOT_HELD))
    if held > limits.WORKBOOK_BYTES or sum(sizes.values()) > limits.SHEETS_BYTES:
        most = limits.WORKBOOK_BYTES if held > limits.WORKBOOK_BYTES else limits.SHEETS_BYTES
        cause = f"it unpacks to more than the limit of {most:,} bytes; save it as CSV"
        raise unreadable(source, cause)


def _workbook(stream: Any, has_values: bool = True) -> Any:
    warnings.filterwarnings("ignore", module="openpyxl")  # of what it could not write back
    book = openpyxl.load_workbook(stream, read_only=True, data_only=has_values, keep_links=False)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs record too few rows
    return book


class _Sheet:
    def __init__(
        self, file: InputFile, sheet: Any, column: str | None, formulas: Callable[[], Any]
    ) -> None:
        self._file, self._sheet, self._formulas = file, sheet, formulas
        self.name, self.is_shown = str(sheet.title), sheet.sheet_state == "visible"
        self._formula_rows: Iterator[tuple[int, Any]] = iter(())
        self._formula_row: tuple[float, Any] = math.inf, ()
        first = [*islice(self._filled_rows(), TITLE_ROWS)]
        texts = [["" if x is None else as_text(x) for x in values] for _, _, values in first]
        self.first_row = texts[0] if texts else []
        titles = sum(1 for _ in takewhile(is_title, texts))
        rows = enumerate(texts[: titles + 1])
        at = next((at for at, row in rows if is_header(row, column, at == 0)), None)
        self.header = [] if at is None else column_headings(texts[at])
        self._header_row = 0 if at is None else first[at][0]
        self._text = column and field_named(self.header, column)

    def records(self, is_among_others: bool) -> Records:
        named = {free_name("sheet", self.header, self.header): self.name} if is_among_others else {}
        for number, cells, values in self._filled_rows():
            if number > self._header_row:
                try:
                    yield number, self._record(number, cells, values) | named
                except HbparseError as error:
                    yield number, error

    def _filled_rows(self) -> Iterator[tuple[int, Any, list[Any]]]:
        """A formula that no spreadsheet has worked out looks empty, and is given as its text."""
        for number, cells in enumerate(self._sheet.iter_rows(), 1):
            values = [
                self._formula(number, at) if _may_be_formula(cell) else _value(cell)
                for at, cell in enumerate(cells)
            ]
            if any(x is not None for x in values) or any(x.data_type == _ERROR for x in cells):
                yield number, cells, values

    def _record(self, number: int, cells: Any, values: list[Any]) -> Fields:
        if self._text and (at := self.header.index(self._text)) < len(cells):
            self._check_text(number, cells[at], values[at])
        names = self.header
        if len(values) > len(names):  # cells under no heading
            names = distinct_names(names + [""] * (len(values) - len(names)))
        pairs = zip(names, values + [None] * len(names), strict=False)
        record = {name: value for name, value in pairs if value is not None or is_named(name)}
        if self._text and record[self._text] is not None:  # a text may be a number, or a date
            record[self._text] = as_text(record[self._text])
        return record

    def _check_text(self, number: int, cell: Any, value: Any) -> None:
        if cell.data_type == _ERROR:
            cause = f"the text in {cell.coordinate} is the error {cell.value}"
            raise error_at(self._file.source, number, cause)
        if cell.value is None and value is not None:
            advice = "open the file in a spreadsheet, and save it"
            cause = f"the formula in {cell.coordinate} has no value yet; {advice}"
            raise error_at(self._file.source, number, cause)

    def _formula(self, number: int, at: int) -> str | None:
        """It is quick for rows that come in order."""
        if number < self._formula_row[0]:
            self._formula_rows = enumerate(self._formulas()[self.name].iter_rows(), 1)
            self._formula_row = 0, ()
        while self._formula_row[0] < number:
            self._formula_row = next(self._formula_rows)
        formula = self._formula_row[1][at].value
        text: str | None = getattr(formula, "text", formula)  # an array's formula is an object
        return text


def _may_be_formula(cell: Any) -> bool:
    return cell.value is None and cell is not EMPTY_CELL and cell.data_type == _NUMBER


def _value(cell: Any) -> Any:
    """A formula's is the one that was saved with it. An error such as #N/A is null."""
    value = cell.value
    if isinstance(value, str):
        return None if cell.data_type == _ERROR else unescape(value) or None
    is_day = isinstance(value, datetime) and value.time() == time()
    return value.date() if is_day and is_datetime(cell.number_format) == "date" else value
