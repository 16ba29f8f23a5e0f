"""Sums of a table's rows, as in looking up a word's features."""

import numpy as np

from hbparse.arrays import Float32s, Int64s
from hbparse.network.kernels.generated import FLOATS, LANES, Array, Code, Value, Variable, generated
from hbparse.network.kernels.jit import inner_loop
from hbparse.network.kernels.tables import empty_table

_AHEAD = 3  # sums


def summed_rows(table: Float32s, ids: Int64s, relu: bool = False) -> Float32s:
    """`table[ids].sum(axis=1)`. The table is padded."""
    out = empty_table(len(ids), table.shape[1])
    _sum(out, table, ids, np.float32(0 if relu else -np.inf))
    return out


@generated
def write_sums(
    code: Code, out: Array, table: Array, ids: Array, count: Value, terms: Value, adds: Value,
    floor: Value,
) -> None:  # fmt: skip
    """Write `table[ids[:count, :terms]].sum(axis=1)` to `out`, or add it if `adds`; then raise what
    is below `floor`."""
    with code.loop(0, count) as row, code.loop(0, out.shape[1], LANES) as column:
        ahead = (row + _AHEAD).at_most(count - 1)
        total = Variable(code.constant(FLOATS, 0))
        with code.builder.if_then(adds.ir):
            total.value = out.lanes(row, column)
        with code.loop(0, terms) as term:
            table.prefetch(ids.at(ahead, term), column)
            total.value += table.lanes(ids.at(row, term), column)
        out.put(total.value.at_least(floor.spread()), row, column)


@inner_loop
def _sum(out: Float32s, table: Float32s, ids: Int64s, floor: np.float32) -> None:
    """`out` is (n, width), `table` (rows, width), and `ids` (n, terms)."""
    write_sums(out, table, ids, len(ids), ids.shape[1], False, floor)
