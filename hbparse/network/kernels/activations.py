"""Element-wise kernels."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from hbparse.arrays import Float32s, Int64s
from hbparse.network.kernels.generated import LANES, Array, Code, Value, generated
from hbparse.network.kernels.jit import inner_loop

Real = TypeVar("Real", np.float32, np.float64)

# Lambert's continued fraction for tanh, cut at nine terms: within 1e-5 up to the clamp.
_CLAMP = 6.3
_NUMERATOR, _DENOMINATOR = (990, 135135, 4729725, 34459425), (945945, 16216200, 34459425)


def tanh_lanes(x: Value) -> Value:
    x = x.at_most(_CLAMP).at_least(-_CLAMP)
    square = x * x
    above, below = square + _NUMERATOR[0], square.times_plus(45, 13860)
    for upper, lower in zip(_NUMERATOR[1:], _DENOMINATOR, strict=True):
        above, below = above.times_plus(square, upper), below.times_plus(square, lower)
    return x * above / below


@generated
def write_tanh(code: Code, table: Array, rows: Array, values: Array, count: Value) -> None:
    """`tanh_into` for the first `count` rows, for other kernels."""
    with code.loop(0, count) as index, code.loop(0, table.shape[1], LANES) as column:
        table.put(tanh_lanes(values.lanes(index, column)), rows.at(index), column)


def sigmoid(logits: NDArray[Real]) -> NDArray[Real]:
    probabilities: NDArray[Real] = np.tanh(logits / 2)
    probabilities *= 0.5
    probabilities += 0.5
    return probabilities


def log_softmax(logits: Float32s) -> Float32s:
    """Of each row."""
    shifted: Float32s = logits - logits.max(axis=1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return shifted


@inner_loop
def tanh_into(table: Float32s, rows: Int64s, values: Float32s) -> None:
    """`table[rows] = tanh(values)`. `rows` is (n,), and `values` (n, width) a `Linear`'s padded
    output, as wide as `table`."""
    write_tanh(table, rows, values, len(rows))
