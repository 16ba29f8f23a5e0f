"""Products with matrices that change at every update, and so must be quick to pack."""

from functools import cache

import numpy as np

from hbparse.arrays import Float32s, Int64s
from hbparse.network.backends.dynet.bfloat_products import bfloat_is_quicker, bfloat_product
from hbparse.network.kernels.generated import LANES, Array, Code, Value, generated
from hbparse.network.kernels.jit import inner_loop
from hbparse.network.kernels.linear import Linear
from hbparse.network.kernels.tables import counting, empty_table, padded_size

_HALF = LANES // 2
_INTERLEAVED = [[low + n // 2 + LANES * (n % 2) for n in range(LANES)] for low in (0, _HALF)]


def product(left: Float32s, right: Float32s, bias: Float32s | None = None) -> Float32s:
    """`left @ right + bias`."""
    size = right.shape[1]
    start = np.zeros((1, padded_size(size)), np.float32)
    if bias is not None:
        start[0, :size] = bias
    left, right = np.ascontiguousarray(left), np.ascontiguousarray(right)
    if bfloat_is_quicker():
        return bfloat_product(left, right, start)[:, :size]
    return packed(right).onto(start, counting(1), left, counting(len(left)))[:, :size]


def packed(matrix: Float32s) -> Linear:
    """A layer that multiplies rows by `matrix`, until the next call: making one would take longer
    than many products do. Its bias must not be used."""
    layer = _only_layer()
    layer.inputs, layer.width = len(matrix), padded_size(matrix.shape[1])
    layer.panels = empty_table(layer.width // LANES, len(matrix) * LANES)
    _copy_to_panels(layer.panels, np.ascontiguousarray(matrix))
    return layer


@cache
def _only_layer() -> Linear:
    return Linear(np.zeros((1, 1), np.float32))


def transposed(matrix: Float32s) -> Float32s:
    out = empty_table(*matrix.shape[::-1])
    if min(matrix.shape) < LANES:
        out[:] = matrix.T
    else:
        _transpose(out, np.ascontiguousarray(matrix))
    return out


def column_sums(matrix: Float32s) -> Float32s:
    return np.ones(len(matrix), np.float32) @ matrix


@inner_loop
def add_rows(table: Float32s, rows: Int64s, source: Float32s, source_rows: Int64s) -> None:
    """`table[rows] += source[source_rows]`, where a row may repeat."""
    for index in range(len(rows)):
        total, term = table[rows[index]], source[source_rows[index]]
        for column in range(len(total)):
            total[column] += term[column]


@inner_loop
def _copy_to_panels(panels: Float32s, matrix: Float32s) -> None:
    """What `linear.in_panels` makes of `matrix.T`."""
    _write_panels(panels, matrix)


@generated
def _write_panels(code: Code, panels: Array, matrix: Array) -> None:
    count, width = matrix.shape
    with (
        code.loop(0, count, _HALF) as low,
        code.loop(0, panels.shape[0]) as panel,
        code.loop(low, count.at_most(low + _HALF)) as row,
    ):
        panels.put(matrix.lanes_within(row, panel * LANES, width, 0), panel, row * LANES)


@inner_loop
def _transpose(out: Float32s, matrix: Float32s) -> None:
    """Both sides must be at least 16 long."""
    _write_transposed(out, matrix)


@generated
def _write_transposed(code: Code, out: Array, matrix: Array) -> None:
    """By squares, of which the last overlap. Interleaving a square's halves four times turns it."""
    height, width = matrix.shape
    with code.loop(0, width, LANES) as left, code.loop(0, height, LANES) as top:
        row, column = top.at_most(height - LANES), left.at_most(width - LANES)
        square: list[Value] = [matrix.lanes(row + n, column) for n in range(LANES)]
        for _ in range(4):
            pairs = zip(square[:_HALF], square[_HALF:], strict=True)
            square = [
                upper.picked(lanes, lower) for upper, lower in pairs for lanes in _INTERLEAVED
            ]
        for n, lanes in enumerate(square):
            out.put(lanes, column + n, row)
