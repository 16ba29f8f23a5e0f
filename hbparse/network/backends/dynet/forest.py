"""Sentences, stacks and action histories as forests, whose elements go on from their parents."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hbparse.arrays import Int64s
from hbparse.network.kernels.jit import compiled

Indices = NDArray[np.int32 | np.int64]  # a state table has the narrower


class Forest(NamedTuple):
    order: Int64s  # (n,): the elements, by depth
    parents: Int64s  # (n,): theirs, in that order; n for a root
    edges: Int64s  # (depths + 1,): where each depth starts in `order`

    @classmethod
    def of(cls, parents: Indices) -> Self:
        """`parents` has -1 for a root."""
        parents = parents.astype(np.int64)
        depths = _depths(parents)
        order, edges = np.argsort(depths, kind="stable"), np.cumsum(np.bincount(depths + 1))
        return cls(order, np.where(parents < 0, len(parents), parents)[order], edges)


@compiled
def _depths(parents: Indices) -> Int64s:
    """(n,): how many ancestors each element has. `parents` (n,) has -1 for a root."""
    depths = np.empty(len(parents), np.int64)
    for i in range(len(parents)):
        depth, above = 0, parents[i]
        while above > i:
            depth, above = depth + 1, parents[above]
        depths[i] = depth if above < 0 else depth + 1 + depths[above]
    return depths
