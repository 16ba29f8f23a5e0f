"""8-bit products for inputs with outliers, as a transformer's are.

One huge value would take up a row's whole range. Two changes, neither of which alters the product,
prevent that. Each input is scaled by the length of the weights that read it, since outliers meet
small weights. Then inputs and weights are turned by one Walsh-Hadamard rotation, which spreads each
value over many columns (Ashkboos et al. 2024).
"""

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.kernels.generated import LANES, Array, Code, Value, generated
from hbparse.kernels.jit import inner_loop
from hbparse.kernels.quantised import QuantisedLinear
from hbparse.kernels.tables import counting, empty_table

_LEAST_LENGTH = 1e-12


class RotatedLinear(QuantisedLinear):
    def _pack(self, weight: Floats) -> None:
        self._lengths = np.linalg.norm(weight, axis=0).clip(_LEAST_LENGTH).astype(np.float32)
        ones = np.ones_like(self._lengths)
        gain = np.square(_rotated(ones[None], counting(1), ones)).mean()
        super()._pack(_rotated(weight, counting(len(weight)), 1 / (gain * self._lengths)))

    def _multiply(self, out: Floats, start: Floats, at: Ints, table: Floats, rows: Ints) -> None:
        super()._multiply(out, start, at, _rotated(table, rows, self._lengths), counting(len(rows)))


def _rotated(table: Floats, rows: Ints, scales: Floats) -> Floats:
    _rotate(result := empty_table(len(rows), len(scales)), table, rows, scales)
    return result


@inner_loop
def _rotate(result: Floats, table: Floats, rows: Ints, scales: Floats) -> None:
    """Each pass also makes a row √2 times as long."""
    for i in range(len(rows)):
        source, row, run = table[rows[i]], result[i], len(scales)
        for k in range(len(row)):
            row[k] = source[k] * scales[k]
        while run % (2 * LANES) == 0:
            run //= 2
            _butterflies(row, run)


@generated
def _butterflies(code: Code, row: Array, run: Value) -> None:
    """Each two runs of columns become their sum and their difference."""
    with code.loop(0, row.shape[0] / run, 2) as pair, code.loop(0, run, LANES) as offset:
        low = pair * run + offset
        first, second = row.lanes(low), row.lanes(low + run)
        row.put(first + second, low)
        row.put(first - second, low + run)
