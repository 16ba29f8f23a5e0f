"""Writing rows of any columns, in one of `registry.TABLE_ENDINGS`. Memory stays flat."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import IO, Any

from hbparse.errors import HbparseError, encodable
from hbparse.io.formats.field_types import FieldTypes
from hbparse.io.formats.json_lines_output import json_line
from hbparse.io.formats.records import distinct_names
from hbparse.io.formats.registry import OUTPUT_FORMATS
from hbparse.io.formats.spool import Spool
from hbparse.io.formats.spreadsheet import SeparatedText
from hbparse.pipeline.batching import chunks

_ROWS_AT_ONCE = 1_000


def write_table(
    stream: IO[bytes], kind: str, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """A cell is None, or any value of a record."""
    if OUTPUT_FORMATS[kind].is_binary and stream.isatty():
        raise HbparseError("this format is not text; name a file with -o")
    names = distinct_names(list(map(encodable, header)))
    if kind == "xlsx":
        from hbparse.io.formats.workbook import write_workbook

        write_workbook(stream, names, rows)
    elif kind == "parquet":
        _write_parquet(stream, names, rows)
    elif kind == "jsonl":
        for row in rows:
            line = json_line(dict(zip(names, row, strict=True)))
            stream.write(line.encode(errors="backslashreplace"))
    else:
        for text in SeparatedText("," if kind == "csv" else "\t").table(names, rows):
            stream.write(text.encode())


def write_records(
    stream: IO[bytes], kind: str, header: Sequence[str], records: Iterable[Mapping[str, Any]]
) -> None:
    """After `header` comes a column for each other key of any record."""
    names, waiting = dict.fromkeys(header), Spool[list[Mapping[str, Any]]]()
    for some in chunks(records, _ROWS_AT_ONCE, weigh=lambda record: 1):
        names |= dict.fromkeys(chain.from_iterable(some))
        waiting.add(some)
    write_table(stream, kind, [*names], ([*map(x.get, names)] for some in waiting for x in some))


def _write_parquet(stream: IO[bytes], names: list[str], rows: Iterable[Sequence[Any]]) -> None:
    """A column's type is known only from all its values."""
    from hbparse.io.formats.parquet_writing import arrow_array, write_parquet

    noted, waiting = FieldTypes(), Spool[list[tuple[Any, ...]]]()
    for some in chunks(rows, _ROWS_AT_ONCE, weigh=lambda row: 1):
        waiting.add(columns := [*zip(*some, strict=True)])
        for name, values in zip(names, columns, strict=True):
            for value in values:
                noted.note(name, value)
    types = {name: noted[name] for name in names}
    write_parquet(stream, types, ([*map(arrow_array, x, types.values())] for x in waiting))
