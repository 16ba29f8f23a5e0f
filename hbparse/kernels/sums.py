"""Sums of a table's rows, as in looking up a word's features."""

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.kernels.generated import FLOATS, LANES, Array, Code, Value, Variable, generated
from hbparse.kernels.jit import inner_loop
from hbparse.kernels.tables import empty_table

_AHEAD = 3  # sums


def summed_rows(
    table: Floats, ids: Ints, start: Floats | None = None, relu: bool = False
) -> Floats:
    """`start + table[ids].sum(axis=1)`, in `start` if there is one. The table is padded."""
    out = empty_table(len(ids), table.shape[1]) if start is None else start
    _sum(out, table, ids, start is not None, np.float32(0 if relu else -np.inf))
    return out


@generated
def _write_sums(
    code: Code, out: Array, table: Array, ids: Array, adds: Value, floor: Value
) -> None:
    with code.loop(0, ids.shape[0]) as row, code.loop(0, table.shape[1], LANES) as column:
        ahead = (row + _AHEAD).at_most(ids.shape[0] - 1)
        total = Variable(code.constant(FLOATS, 0))
        with code.builder.if_then(adds.ir):
            total.value = out.lanes(row, column)
        with code.loop(0, ids.shape[1]) as term:
            table.prefetch(ids.at(ahead, term), column)
            total.value += table.lanes(ids.at(row, term), column)
        out.put(total.value.at_least(floor.spread()), row, column)


@inner_loop
def _sum(out: Floats, table: Floats, ids: Ints, adds: bool, floor: np.float32) -> None:
    _write_sums(out, table, ids, adds, floor)
