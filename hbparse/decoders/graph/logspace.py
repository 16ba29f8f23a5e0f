"""Addition of weights that are kept as logarithms."""

import math

from hbparse.network.kernels.jit import compiled

_NEGLIGIBLE = -37.0  # a ratio too small to change a float64


@compiled
def log_add(a: float, b: float) -> float:
    """log(exp(a) + exp(b))."""
    high, low = (a, b) if a > b else (b, a)
    # Written so that two impossible weights, whose difference is NaN, take the second branch.
    return high + math.log1p(math.exp(low - high)) if low - high > _NEGLIGIBLE else high


@compiled
def ratio(part: float, whole: float) -> float:
    """exp(part - whole), or 0 if both are impossible."""
    return math.exp(part - whole) if part - whole > _NEGLIGIBLE else 0.0
