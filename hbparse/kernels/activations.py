"""Element-wise kernels, written so that LLVM vectorises them."""

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.kernels.jit import inner_loop, inner_sum
from hbparse.kernels.prefetch import prefetch_row

# Lambert's continued fraction for tanh, cut at nine terms: within 1e-5 up to the clamp.
_CLAMP = np.float32(6.3)
_P0, _P1, _P2, _P3 = (np.float32(c) for c in (34459425, 4729725, 135135, 990))
_Q1, _Q2, _Q3, _Q4 = (np.float32(c) for c in (16216200, 945945, 13860, 45))
_ZERO, _HALF = np.float32(0), np.float32(0.5)
_AHEAD = 2  # rows


@inner_loop
def _tanh(x: np.float32) -> np.float32:
    x = _CLAMP if x > _CLAMP else x
    x = -_CLAMP if x < -_CLAMP else x
    s = x * x
    numerator = x * (_P0 + s * (_P1 + s * (_P2 + s * (_P3 + s))))
    return numerator / (_P0 + s * (_Q1 + s * (_Q2 + s * (_Q3 + s * _Q4))))


@inner_loop
def _tanh_in_place(values: Floats) -> None:
    for i in range(len(values)):
        values[i] = _tanh(values[i])


def sigmoid(logits: Floats) -> Floats:
    probabilities: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return probabilities


def log_softmax(logits: Floats) -> Floats:
    """Of each row."""
    shifted: Floats = logits - logits.max(axis=1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return shifted


def tanh(values: Floats) -> Floats:
    """In place, as is `relu`."""
    _tanh_in_place(values.ravel())
    return values


def relu(values: Floats) -> Floats:
    np.maximum(values, _ZERO, out=values)
    return values


@inner_loop
def lstm_cell(gates: Floats, memory: Floats, output: Floats, parents: Ints, rows: Ints) -> None:
    """Finish a step from each parent's row into its own. Sigmoid gates arrive halved, since
    sigmoid(x) = (1 + tanh(x / 2)) / 2 lets one pass serve all four."""
    size = memory.shape[1]
    for i in range(len(rows)):
        if i + _AHEAD < len(rows):
            prefetch_row(memory, parents[i + _AHEAD])
            prefetch_row(memory, rows[i + _AHEAD])
            prefetch_row(output, rows[i + _AHEAD])
        row = gates[i]
        for k in range(len(row)):
            row[k] = _tanh(row[k])
        forget, show, new = row[size : 2 * size], row[2 * size : 3 * size], row[3 * size :]
        before, after, shown = memory[parents[i]], memory[rows[i]], output[rows[i]]
        for k in range(size):
            after[k] = _HALF * (row[k] * new[k] + new[k] + forget[k] * before[k] + before[k])
        for k in range(size):
            shown[k] = (_HALF * show[k] + _HALF) * _tanh(after[k])


@inner_loop
def add_rows(out: Floats, table: Floats, rows: Ints) -> None:
    """`out += table[rows]`, without the copy."""
    for i in range(len(rows)):
        if i + 2 * _AHEAD < len(rows):
            prefetch_row(table, rows[i + 2 * _AHEAD])
        target, source = out[i], table[rows[i]]
        for k in range(len(target)):
            target[k] += source[k]


@inner_sum
def largest(values: Floats) -> np.float32:
    best = np.float32(-np.inf)
    for k in range(len(values)):
        best = values[k] if values[k] > best else best
    return best
