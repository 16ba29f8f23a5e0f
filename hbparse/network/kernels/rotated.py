"""8-bit products for inputs with outliers, as a transformer's are.

One huge value would take up a row's whole range. Two changes, neither of which alters the product,
prevent that. Each input is scaled by the length of the weights that read it, since outliers meet
small weights. Then inputs and weights are turned by one Walsh-Hadamard rotation, which spreads each
value over many columns (Ashkboos et al. 2024).
"""

from collections.abc import Callable

import numpy as np

from hbparse.arrays import Float32s, Int64s, Weights
from hbparse.network.kernels.generated import LANES, Array, Code, Value, generated
from hbparse.network.kernels.jit import inner_loop
from hbparse.network.kernels.quantised import QuantisedLinear
from hbparse.network.kernels.tables import counting, empty_table

_LEAST_LENGTH = 1e-12


class RotatedLinear(QuantisedLinear):
    def _pack(self, weight: Weights) -> Callable[..., None]:
        self._lengths = np.linalg.norm(weight, axis=0).clip(_LEAST_LENGTH).astype(np.float32)
        ones = np.ones_like(self._lengths)
        gain = np.square(_rotated(ones[None], counting(1), ones)).mean()
        return super()._pack(_rotated(weight, counting(len(weight)), 1 / (gain * self._lengths)))

    def onto(self, start: Float32s, start_rows: Int64s, table: Float32s, rows: Int64s) -> Float32s:
        rotated = _rotated(table, rows, self._lengths)
        return super().onto(start, start_rows, rotated, counting(len(rows)))


def _rotated(table: Weights, rows: Int64s, scales: Float32s) -> Float32s:
    _rotate(result := empty_table(len(rows), len(scales)), table, rows, scales)
    return result


@inner_loop
def _rotate(result: Float32s, table: Weights, rows: Int64s, scales: Float32s) -> None:
    """Write to `result` (n, inputs) the rotation of `table[rows] * scales`. `rows` is (n,) and
    `scales` (inputs,). Each pass also makes a row √2 times as long."""
    for i in range(len(rows)):
        source, row, run = table[rows[i]], result[i], len(scales)
        for k in range(len(row)):
            row[k] = source[k] * scales[k]
        while run % (2 * LANES) == 0:
            run //= 2
            _butterflies(row, run)


@generated
def _butterflies(code: Code, row: Array, run: Value) -> None:
    """In `row` (inputs,), each two runs of columns become their sum and their difference."""
    with code.loop(0, row.shape[0] / run, 2) as pair, code.loop(0, run, LANES) as offset:
        low = pair * run + offset
        first, second = row.lanes(low), row.lanes(low + run)
        row.put(first + second, low)
        row.put(first - second, low + run)
