"""Scoring pairs of rows, and keeping the few best."""

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.kernels.jit import inner_loop, inner_sum


@inner_sum
def dot(left: Floats, right: Floats, left_row: int, right_row: int) -> np.float32:
    total = np.float32(0)
    for k in range(left.shape[1]):
        total += left[left_row, k] * right[right_row, k]
    return total


@inner_loop
def offer(best: Ints, scores: Floats, row: int, candidate: int, score: np.float32) -> None:
    """Put it in its place in a row that is sorted best first, unless it is worse than them all."""
    rank = best.shape[1] - 1
    if score > scores[row, rank]:
        while rank and score > scores[row, rank - 1]:
            best[row, rank], scores[row, rank] = best[row, rank - 1], scores[row, rank - 1]
            rank -= 1
        best[row, rank], scores[row, rank] = candidate, score
