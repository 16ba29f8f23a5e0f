"""Keeping the few best candidates of each row."""

import numpy as np

from hbparse.arrays import Float32s, Int64s
from hbparse.network.kernels.jit import inner_loop


def empty_ranking(rows: int, ranks: int) -> tuple[Int64s, Float32s]:
    """The `best` and `scores` that `insert_ranked` fills: candidate 0 at every rank, at -inf."""
    return np.zeros((rows, ranks), np.int64), np.full((rows, ranks), -np.inf, np.float32)


@inner_loop
def insert_ranked(
    best: Int64s, scores: Float32s, row: int, candidate: int, score: np.float32
) -> None:
    """Put the candidate at its rank in a row of `best` and `scores`, unless it is worse than all
    there. Both are (rows, ranks), sorted best first."""
    rank = best.shape[1] - 1
    if score > scores[row, rank]:
        while rank and score > scores[row, rank - 1]:
            best[row, rank], scores[row, rank] = best[row, rank - 1], scores[row, rank - 1]
            rank -= 1
        best[row, rank], scores[row, rank] = candidate, score
