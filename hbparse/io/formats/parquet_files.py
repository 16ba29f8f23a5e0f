"""Opening Parquet files, with errors fit to show; and Arrow's arrays as NumPy's and back.

Arrow's own conversions would load pandas, which takes longer than searching a million words.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hbparse.arrays import Bools
from hbparse.errors import missing_extra, unreadable
from hbparse.io.files import StrPath, seekable, source_name
from hbparse.io.formats.arrow_buffers import Buffers

try:
    import pyarrow
    import pyarrow.parquet
except ImportError:
    raise missing_extra("a table in Parquet or Arrow", "pyarrow", "table") from None

__all__ = ["pyarrow"]  # the other modules take it from here, so that its absence is explained


@contextmanager
def parquet_file(path: StrPath, metadata: Any = None, has_words: bool = False) -> Iterator[Any]:
    """With `has_words`, text comes with a dictionary. Otherwise it is read a little at a time."""
    with seekable(path) as stream:
        try:
            metadata = metadata or pyarrow.parquet.read_metadata(stream)
            texts = [x.name for x in metadata.schema.to_arrow_schema() if is_text(x.type)]
            options = {"read_dictionary": texts} if has_words else {"buffer_size": 1 << 20}
            yield pyarrow.parquet.ParquetFile(
                stream, metadata=metadata, pre_buffer=False, **options
            )
        except (pyarrow.ArrowException, OSError, UnicodeError) as error:
            cause = f"it is damaged, or is not Parquet ({' '.join(str(error).split()):.200})"
            raise unreadable(source_name(path), cause) from None


def row_batches(parquet: Any, size: int, columns: list[str] | None = None) -> Iterator[Any]:
    if parquet.num_row_groups:  # or pyarrow 18 fails
        yield from parquet.iter_batches(size, columns=columns, use_threads=False)


def is_text(kind: Any) -> bool:
    return kind in (pyarrow.string(), pyarrow.large_string(), pyarrow.string_view())


def plain_type(kind: Any) -> Any:
    """One for the same values, in which no row shares memory with another."""
    kind = kind.value_type if pyarrow.types.is_dictionary(kind) else kind
    if kind == pyarrow.string_view():
        return pyarrow.large_string()
    return pyarrow.large_binary() if kind == pyarrow.binary_view() else kind


def numbers_in(array: Any, dtype: type, null: float) -> NDArray[Any]:
    """`array` has integers or floats."""
    stored = np.dtype(str(array.type).replace("float", "float32"))
    size = array.offset + len(array)
    data = np.frombuffer(array.buffers()[1] or b"", stored, size)
    values: NDArray[Any] = data[array.offset :].astype(dtype)
    if array.null_count:
        values[~known_in(array)] = null
    return values


def known_in(array: Any) -> Bools:
    if not array.null_count:
        return np.ones(len(array), np.bool_)
    bits = np.unpackbits(np.frombuffer(array.buffers()[0], np.uint8), bitorder="little")
    return bits[array.offset : array.offset + len(array)].view(np.bool_)


def array_of(column: Buffers) -> Any:
    values = _from_buffers(column.kind, column.size, column.validity, column.values)
    if column.dictionary is None:
        return values
    offsets, text = column.dictionary
    strings = _from_buffers("large_string", len(offsets) - 1, None, offsets, text)
    return pyarrow.DictionaryArray.from_arrays(values, strings)


def taken(array: Any, indices: NDArray[Any]) -> Any:
    return array.take(array_of(Buffers.of_numbers(indices, indices >= 0)))


def _from_buffers(kind: str, size: int, *buffers: Any) -> Any:
    wrapped = [None if buffer is None else pyarrow.py_buffer(buffer) for buffer in buffers]
    return pyarrow.Array.from_buffers(pyarrow.type_for_alias(kind), size, wrapped)
