"""Matrices stored as bytes, with a step for each row. The ready models are saved so."""

import numpy as np

from hbparse.arrays import Float32s, Float64s, Int8s, Weights
from hbparse.network.model.migrations import Tensors

_STEPS = ".steps"  # ends the name of the tensor that holds a matrix's steps
_LARGEST_CODE = 127
_TINY = 1e-6  # stands in for the largest value of a row of zeros
_STEP_BITS, _LEAST_HALF_FLOAT = 4, 2.0**-24
_FEWEST_VALUES = 4_096
_SENSITIVE = ("token.weight", "output.weight")  # small, but they would make most of the error
# Tables of words bear far more rounding than layers do, and few distinct bytes compress well.
_FEWEST_TABLE_ROWS, _TABLE_STEP = 1_000, 0.1  # of the table's root mean square


def in_bytes(matrix: Weights | Float64s, steps: Float32s | None = None) -> tuple[Int8s, Float32s]:
    """(codes, steps), whose product is nearest to the matrix. By default the steps are finest."""
    steps = _finest_steps(matrix) if steps is None else steps
    return np.rint(matrix / steps[:, None]).astype(np.int8), steps.astype(np.float32)


def _finest_steps(matrix: Weights | Float64s) -> Float32s:
    steps: Float32s = np.maximum(np.abs(matrix).max(axis=1), _TINY) / _LARGEST_CODE
    return steps


def _stored(matrix: Float32s, least_step: float = 0.0) -> tuple[Int8s, Float32s]:
    """Steps have four significant bits. Each product then fits a 16-bit float, and so saving the
    model again loses nothing. A row that was stored so before keeps its values."""
    steps = np.maximum(_finest_steps(matrix), least_step)
    unit = np.maximum(np.exp2(np.frexp(steps)[1] - _STEP_BITS), _LEAST_HALF_FLOAT)
    exact = _exact_steps(matrix)
    is_exact = (exact > 0) & (np.abs(matrix).max(axis=1) <= _LARGEST_CODE * exact)
    return in_bytes(matrix, np.where(is_exact, exact, np.ceil(steps / unit) * unit))


def _exact_steps(matrix: Float32s) -> Float32s:
    """For each row of 16-bit floats, the largest number that all its values are multiples of."""
    multiples = np.rint(matrix / _LEAST_HALF_FLOAT).astype(np.int64)
    steps: Float32s = (np.gcd.reduce(multiples, axis=1) * _LEAST_HALF_FLOAT).astype(np.float32)
    return steps


def table_in_bytes(table: Float32s) -> tuple[Int8s, Float32s]:
    is_large = len(table) >= _FEWEST_TABLE_ROWS
    return _stored(table, is_large * _TABLE_STEP * float(np.sqrt(np.square(table).mean())))


def encoded(weights: Tensors) -> Tensors:
    """With each large matrix as two tensors."""
    tensors = dict(weights)
    for name, weight in weights.items():
        if weight.ndim == 2 and weight.size >= _FEWEST_VALUES and name not in _SENSITIVE:
            encode = table_in_bytes if name.endswith(".table") else _stored
            tensors[name], tensors[name + _STEPS] = encode(weight.astype(np.float32))
    return tensors


def decode(tensors: Tensors) -> None:
    """In place, and to 32 bits: NumPy is ten times as slow with 16."""
    for name in [name.removesuffix(_STEPS) for name in tensors if name.endswith(_STEPS)]:
        codes, steps = tensors[name], tensors.pop(name + _STEPS)
        if (codes.dtype.name, codes.ndim, codes.shape[:1]) != ("int8", 2, steps.shape):
            raise ValueError(f"{name!r} does not match its steps")
        tensors[name] = codes * steps[:, None]
