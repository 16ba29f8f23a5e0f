"""A row a word, with every value and its type exact."""

from collections.abc import Iterator

from hbparse.errors import missing_extra
from hbparse.io.formats.table_output import TableOutput
from hbparse.io.formats.word_table import Columns

try:
    import pyarrow
    import pyarrow.parquet
except ImportError:
    raise missing_extra("Parquet output", "pyarrow", "table") from None

_TYPES = {
    bool: pyarrow.bool_(),
    int: pyarrow.int64(),
    float: pyarrow.float64(),
    str: pyarrow.string(),
}


class ParquetOutput(TableOutput):
    def write_table(self, types: dict[str, type], batches: Iterator[Columns]) -> None:
        schema = pyarrow.schema([(name, _TYPES[kind]) for name, kind in types.items()])
        with pyarrow.parquet.ParquetWriter(self.stream, schema) as writer:
            for batch in batches:
                writer.write_table(pyarrow.table(batch, schema))
