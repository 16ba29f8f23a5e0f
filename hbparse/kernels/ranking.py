"""Scoring pairs of rows, and keeping the few best."""

import numpy as np

from hbparse.arrays import Float32s, Int64s
from hbparse.kernels.jit import inner_loop, inner_sum


@inner_sum
def dot(left: Float32s, right: Float32s, left_row: int, right_row: int) -> np.float32:
    """Of one row of `left` and one of `right`, both (rows, size)."""
    total = np.float32(0)
    for k in range(left.shape[1]):
        total += left[left_row, k] * right[right_row, k]
    return total


def empty_ranking(rows: int, ranks: int) -> tuple[Int64s, Float32s]:
    """The `best` and `scores` that `insert_ranked` fills: candidate 0 in every place, at -inf."""
    return np.zeros((rows, ranks), np.int64), np.full((rows, ranks), -np.inf, np.float32)


@inner_loop
def insert_ranked(
    best: Int64s, scores: Float32s, row: int, candidate: int, score: np.float32
) -> None:
    """Put the candidate in its place in a row of `best` and `scores`, unless it is worse than all
    there. Both are (rows, ranks), sorted best first."""
    rank = best.shape[1] - 1
    if score > scores[row, rank]:
        while rank and score > scores[row, rank - 1]:
            best[row, rank], scores[row, rank] = best[row, rank - 1], scores[row, rank - 1]
            rank -= 1
        best[row, rank], scores[row, rank] = candidate, score
