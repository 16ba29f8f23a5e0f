"""A row a word, with every value and its type exact."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from hbparse.errors import missing_extra
from hbparse.io.formats.arrow_buffers import Buffers, buffers_of
from hbparse.io.formats.table_output import Rows, TableOutput
from hbparse.pipeline.batching import chunks

try:
    import pyarrow
    import pyarrow.parquet
except ImportError:
    raise missing_extra("Parquet output", "pyarrow", "table") from None

_TYPES = {
    bool: pyarrow.bool_(),
    int: pyarrow.int64(),
    float: pyarrow.float64(),
    str: pyarrow.dictionary(pyarrow.int32(), pyarrow.large_string()),
}
_GROUP_ROWS = 20_000  # at least, in a row group
_Rows = Rows[dict[str, Buffers]]


class ParquetOutput(TableOutput[dict[str, Buffers]]):
    def write_table(
        self, types: dict[str, type], batches: Iterator[tuple[_Rows, dict[str, list[Any]]]]
    ) -> None:
        schema = pyarrow.schema([(name, _TYPES[kind]) for name, kind in types.items()])
        tables = (
            pyarrow.Table.from_arrays(_arrays(*batch, types), schema=schema) for batch in batches
        )
        # Without Arrow's own schema in the file, readers see plain strings.
        with pyarrow.parquet.ParquetWriter(self.stream, schema, store_schema=False) as writer:
            for group in chunks(tables, _GROUP_ROWS, weigh=len):
                # With several dictionaries, a group would get a copy of each string for each row.
                writer.write_table(pyarrow.concat_tables(group).unify_dictionaries())


def _arrays(rows: _Rows, of_documents: dict[str, list[Any]], types: dict[str, type]) -> list[Any]:
    trees = np.arange(len(rows.lengths)).repeat(rows.lengths)
    documents = np.arange(len(rows.documents)).repeat([x.trees for x in rows.documents])[trees]
    columns = dict(rows.words)
    for shared, codes in (rows.of_trees, trees), (of_documents, documents):
        columns |= {name: buffers_of(values, types[name], codes) for name, values in shared.items()}
    return [_array(columns[name]) for name in types]


def _array(column: Buffers) -> Any:
    values = _from_buffers(column.kind, column.size, column.validity, column.values)
    if column.dictionary is None:
        return values
    offsets, text = column.dictionary
    strings = _from_buffers("large_string", len(offsets) - 1, None, offsets, text)
    return pyarrow.DictionaryArray.from_arrays(values, strings)


def _from_buffers(kind: str, size: int, *buffers: Any) -> Any:
    wrapped = [None if buffer is None else pyarrow.py_buffer(buffer) for buffer in buffers]
    return pyarrow.Array.from_buffers(pyarrow.type_for_alias(kind), size, wrapped)
