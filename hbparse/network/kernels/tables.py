"""Tables whose rows start on cache lines, so that no vector load straddles two."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from hbparse.arrays import Bytes, Float32s, Int64s, Weights, as_int
from hbparse.network.kernels.generated import LANES
from hbparse.network.kernels.jit import inner_loop
from hbparse.network.kernels.memory import empty_bytes

Element = TypeVar("Element", bound=np.generic)

_LINE_BYTES = 64
_FEW_ROWS = 8  # for these, aligning costs more than it saves
_FLOAT32 = np.dtype(np.float32)
COUNTING = np.arange(1_024)


def padded_size(size: int) -> int:
    return -(-size // LANES) * LANES


def counting(count: int) -> Int64s:
    """`np.arange`, but quicker, and not to be written to."""
    return COUNTING[:count] if count <= len(COUNTING) else np.arange(count)


def empty_table(*shape: int) -> Float32s:
    return empty_table_of(_FLOAT32, shape)


def empty_table_of(
    dtype: np.dtype[Element], shape: tuple[int, ...], lasting: bool = False
) -> NDArray[Element]:
    """What is `lasting`, such as weights, stays out of the memory that batches share."""
    if shape[0] < _FEW_ROWS:
        return np.empty(shape, dtype)
    size = math.prod(shape) * dtype.itemsize
    spare = np.empty(size + _LINE_BYTES, np.uint8) if lasting else empty_bytes(size + _LINE_BYTES)
    return np.ndarray(shape, dtype, spare, _bytes_to_a_line(spare))


@inner_loop
def _bytes_to_a_line(spare: Bytes) -> int:
    """From the start of `spare` (bytes,) to a cache line's. Compiled, since Python's way to an
    address is slow."""
    return -as_int(spare.ctypes.data) % _LINE_BYTES


def padded_table(values: Weights) -> Float32s:
    """In float32, with zeros up to a multiple of 16 columns."""
    table = empty_table_of(_FLOAT32, (len(values), padded_size(values.shape[1])), lasting=True)
    table[:, : values.shape[1]], table[:, values.shape[1] :] = values, 0
    return table


def as_padded(values: Weights) -> Float32s:
    """Like `padded_table`, but with no copy where the values are so already."""
    is_padded = values.shape[1] == padded_size(values.shape[1])
    return np.ascontiguousarray(values, np.float32) if is_padded else padded_table(values)


def enlarged(table: NDArray[Element], capacity: int) -> NDArray[Element]:
    """`table` with at least `capacity` rows; new ones are not initialised."""
    if len(table) >= capacity:
        return table
    larger = empty_table_of(table.dtype, (capacity, *table.shape[1:]))
    larger[: len(table)] = table
    return larger
