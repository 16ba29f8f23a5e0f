"""Element-wise kernels."""

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.kernels.generated import LANES, Array, Code, Value, generated
from hbparse.kernels.jit import inner_loop

# Lambert's continued fraction for tanh, cut at nine terms: within 1e-5 up to the clamp.
_CLAMP = 6.3
_NUMERATOR, _DENOMINATOR = (990, 135135, 4729725, 34459425), (945945, 16216200, 34459425)
_ZERO = np.float32(0)


def tanh_lanes(x: Value) -> Value:
    x = x.at_most(_CLAMP).at_least(-_CLAMP)
    square = x * x
    above, below = square + _NUMERATOR[0], square.times_plus(45, 13860)
    for upper, lower in zip(_NUMERATOR[1:], _DENOMINATOR, strict=True):
        above, below = above.times_plus(square, upper), below.times_plus(square, lower)
    return x * above / below


@generated
def _write_tanh(code: Code, table: Array, rows: Array, values: Array) -> None:
    with code.loop(0, rows.shape[0]) as place, code.loop(0, table.shape[1], LANES) as column:
        table.put(tanh_lanes(values.lanes(place, column)), rows.at(place), column)


def sigmoid(logits: Floats) -> Floats:
    probabilities: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return probabilities


def log_softmax(logits: Floats) -> Floats:
    """Of each row."""
    shifted: Floats = logits - logits.max(axis=1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return shifted


@inner_loop
def tanh_into(table: Floats, rows: Ints, values: Floats) -> None:
    """`table[rows] = tanh(values)`, for a `Linear`'s padded output."""
    _write_tanh(table, rows, values)


def relu(values: Floats) -> Floats:
    """In place."""
    _rectify(values.reshape(-1))
    return values


@inner_loop
def _rectify(values: Floats) -> None:
    for i in range(len(values)):
        values[i] = values[i] if values[i] > 0 else _ZERO
