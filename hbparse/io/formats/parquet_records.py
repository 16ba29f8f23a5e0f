"""Parquet input: a document a row."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from hbparse.errors import HbparseError, error_at, unreadable
from hbparse.io.formats.input_file import InputFile, Part
from hbparse.io.formats.parquet_files import parquet_file, plain_type, pyarrow, row_batches
from hbparse.io.formats.records import Fields, Records, field_named, lacks_field, record_parts
from hbparse.io.formats.word_table import has_word_columns

_BLOCK_BYTES = 1 << 16
_ROWS_AT_ONCE = 64  # few, since each may be a book
_BAD_VALUES = ValueError, OverflowError  # bytes that are not UTF-8, or the year 10000
_Block = tuple[int, bytes]  # its first row's number, and its rows in Arrow's format


def read(file: InputFile, blocks: Iterator[str]) -> Iterator[Part]:
    with parquet_file(file.path) as parquet:
        schema = parquet.schema_arrow
        if (text := field_named(schema.names, file.text_field)) is None:
            cause = lacks_field(schema.names, file.text_field, "--text-field")
            if has_word_columns(schema.names):
                cause = "it is hbparse's own table of words; give its name to find or hbparse.read"
            raise unreadable(file.source, cause)
        file = replace(file, stored_types=_kept_types(schema))
        yield from record_parts(file, _records_in, _blocks(parquet, text, file.is_previewed))


def stored_fields(file: InputFile) -> dict[str | None, Any]:
    """Arrow's type for each field, and under None for the id, even if there are no rows."""
    with parquet_file(file.path) as parquet:
        types = _kept_types(schema := parquet.schema_arrow)
    text, name = (field_named(schema.names, x) for x in (file.text_field, file.id_field or "id"))
    fields = {None if x == name else x: types.get(x) for x in schema.names if x != text}
    return fields if text else {}


def records(file: InputFile) -> Records:
    with parquet_file(file.path) as parquet:
        batches = row_batches(parquet, _ROWS_AT_ONCE)
        yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)


def _blocks(parquet: Any, text: str, lacks_text: bool) -> Iterator[tuple[_Block, int]]:
    """Each with the size of its text. With `lacks_text`, that column is not read, and is null."""
    number, names = 1, parquet.schema_arrow.names
    columns = [name for name in names if name != text] if lacks_text and names[1:] else None
    for batch in row_batches(parquet, _ROWS_AT_ONCE, columns):
        # Or each block would have a copy of a whole dictionary.
        batch = batch.cast(pyarrow.schema([x.with_type(plain_type(x.type)) for x in batch.schema]))
        batch = batch.append_column(text, pyarrow.nulls(len(batch))) if columns else batch
        step = 1 + len(batch) * _BLOCK_BYTES // (1 + batch.nbytes)
        for start in range(0, len(batch), step):
            some = batch.slice(start, step)
            yield (number + start, _packed(some)), some.column(text).nbytes
        number += len(batch)


def _packed(rows: Any) -> bytes:
    """Pickling a slice would copy all that it was cut from."""
    sink = pyarrow.BufferOutputStream()
    with pyarrow.ipc.new_stream(sink, rows.schema) as writer:
        writer.write_batch(rows)
    return bytes(sink.getvalue())


def _records_in(file: InputFile, block: _Block) -> Records:
    first, data = block
    rows = pyarrow.ipc.open_stream(data).read_all()
    try:
        return enumerate(rows.to_pylist(), first)
    except _BAD_VALUES:
        return (
            (first + at, _record(rows[at : at + 1], file, first + at)) for at in range(len(rows))
        )


def _record(row: Any, file: InputFile, number: int) -> Fields | HbparseError:
    try:
        record: Fields = row.to_pylist()[0]
    except _BAD_VALUES as error:
        return error_at(file.source, number, f"a value cannot be read ({error})")
    return record


def _kept_types(schema: Any) -> dict[str | None, Any]:
    """Without those that the values are to decide."""
    types = {field.name: plain_type(field.type) for field in schema}
    return {
        name: kind
        for name, kind in types.items()
        if not (pyarrow.types.is_null(kind) or isinstance(kind, pyarrow.BaseExtensionType))
    }
