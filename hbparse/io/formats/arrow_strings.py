"""Arrow's text as a column, with a string made only for each value that is used."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hbparse.arrays import Bools, Int64s
from hbparse.errors import HbparseError
from hbparse.io.conll.batch import runs_at
from hbparse.io.conll.cells import PADDING, Cells
from hbparse.io.conll.string_column import StringColumn, renumbered
from hbparse.io.formats.parquet_files import is_text, numbers_in, pyarrow
from hbparse.io.formats.stored_words import NOT_IN_A_CELL


class LazyColumn(StringColumn):
    """It is made when its strings are first asked for, since many columns never are."""

    def __init__(self, make: Callable[[], StringColumn], size: int) -> None:
        self._make, self._size = make, size

    def __getattr__(self, name: str) -> Any:
        if name not in ("codes", "table"):
            raise AttributeError(name)
        made = self._make()
        self.codes, self.table = made.codes, made.table
        return getattr(made, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return StringColumn, (self.codes, self.table)

    def __len__(self) -> int:
        return self._size


class ArrowStrings(LazyColumn):
    def __init__(
        self, read: Callable[[], Any], size: int, null: str, refusal: Callable[[int], HbparseError]
    ) -> None:
        """`refusal` is given the first row whose value could not stand in a CoNLL file."""
        self._read, self._size, self._null, self._refusal = read, size, null.encode(), refusal

    def _make(self) -> StringColumn:
        dictionary, codes = self._encoded
        return StringColumn(codes.astype(np.int64), dictionary.strings())

    def equals(self, value: str) -> Bools:
        dictionary, codes = self._encoded
        is_equal = dictionary.equals(value)
        found = np.flatnonzero(is_equal).tolist()
        return codes == found[0] if len(found) == 1 else is_equal.take(codes)

    def take(self, indices: Int64s | slice) -> StringColumn:
        dictionary, codes = self._encoded
        used, own = renumbered(codes[indices].astype(np.int64), len(dictionary))
        return StringColumn(own, dictionary.take(used).strings())

    @cached_property
    def _encoded(self) -> tuple[Cells, NDArray[np.int32]]:
        """The dictionary, whose last entry is for null; and each row's index in it."""
        array = self._read()
        if not (pyarrow.types.is_dictionary(array.type) and is_text(array.type.value_type)):
            array = array.cast(pyarrow.string()).dictionary_encode()
        strings = array.dictionary
        strings = strings if strings.type == pyarrow.string() else strings.cast(pyarrow.string())
        _, offsets, text = strings.buffers()
        starts = np.frombuffer(offsets or bytes(4), np.int32)[strings.offset :][: len(strings) + 1]
        data = bytes(text or b"")[: starts[-1]] + self._null
        edges = np.append(starts.astype(np.int64), len(data))
        codes = numbers_in(array.indices, np.int32, len(strings))
        if marks := [at for mark in NOT_IN_A_CELL.encode() if (at := data.find(mark)) >= 0]:
            raise self._refusal(int((codes == runs_at(edges, marks[0])).argmax()))
        return Cells(data + PADDING, edges[:-1], edges[1:]), codes
