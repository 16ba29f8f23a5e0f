"""Handing DyNet numbers. It takes about 140 ns to convert each."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hbparse.network.backends.dynet.runtime import Expression, dy

Numbers = NDArray[np.integer | np.floating | np.bool_]

_CAPACITY = 1 << 21  # floats


def constant(rows: Numbers) -> Expression:
    """One batch element a row."""
    # DyNet fails on a batched tensor whose batch is of one.
    return dy.inputTensor(rows.T, batched=True) if len(rows) > 1 else dy.inputTensor(rows[0])


class RecurringRows:
    """Like `constant`, but converts a row only the first time. Rows must be of one length, and a
    call spoils the result of the one before."""

    def __init__(self) -> None:
        self._collection = dy.ParameterCollection()
        self._slots: dict[bytes, int] = {}
        self._table: Any = None

    def __call__(self, rows: Numbers) -> Expression:
        capacity = _CAPACITY // rows.shape[1]
        if len(rows) > capacity:
            return constant(rows)
        if self._table is None:
            self._table = self._collection.add_lookup_parameters((capacity, rows.shape[1]), init=0)
        if len(self._slots) + len(rows) > capacity:
            self._slots.clear()
        return dy.lookup_batch(self._table, [self._slot(row) for row in rows], update=False)

    def _slot(self, row: Numbers) -> int:
        if (key := row.tobytes()) not in self._slots:
            self._slots[key] = len(self._slots)
            self._table.init_row(self._slots[key], row.tolist())
        return self._slots[key]
