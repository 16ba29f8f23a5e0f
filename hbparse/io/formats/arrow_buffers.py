"""Columns as Arrow lays them out. So workers need no pyarrow, whose own conversions load pandas."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hbparse.arrays import Bools, Bytes, Int64s


class Buffers(NamedTuple):
    kind: str  # Arrow's name for the type of `values`
    size: int
    validity: Bytes
    values: NDArray[Any]
    # For text, `values` are indices of distinct strings: their offsets in their bytes, and those.
    dictionary: tuple[Int64s, bytes] | None = None

    @staticmethod
    def of_numbers(values: NDArray[Any], is_known: Bools) -> "Buffers":
        data = _bits(values) if values.dtype == np.bool_ else np.ascontiguousarray(values)
        return Buffers(values.dtype.name, len(values), _bits(is_known), data)


def buffers_of(table: Sequence[Any], kind: type, codes: Int64s) -> Buffers:
    """Of `table[codes]`, where None is null. A string is held once, however many rows have it."""
    is_known = np.array([value is not None for value in table], np.bool_)[codes]
    if kind is not str:
        values: NDArray[Any] = np.array([0 if x is None else x for x in table], kind)
        return Buffers.of_numbers(values[codes], is_known)
    numbers: dict[str, int] = {}
    indices = np.array([numbers.setdefault(x or "", len(numbers)) for x in table], np.int32)
    encoded = list(map(str.encode, numbers))
    dictionary = np.cumsum([0, *map(len, encoded)]), b"".join(encoded)
    return Buffers.of_numbers(indices[codes], is_known)._replace(dictionary=dictionary)


def _bits(values: Bools) -> Bytes:
    return np.packbits(values, bitorder="little")
