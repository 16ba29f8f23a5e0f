"""Coarse to fine: first-order marginals choose the arcs that a costlier decoder considers."""

import numpy as np

from hbparse.arrays import Float64s, Int64s
from hbparse.decoders.graph.matrix_tree import marginals


def pruned(scores: Float64s, threshold: float, tree: Int64s) -> Float64s:
    """Forbid arcs less probable than `threshold`, but keep `tree`, so that one tree is left."""
    if not threshold:
        return scores
    kept = marginals(scores)[0] >= threshold
    kept[tree[1:], np.arange(1, len(tree))] = True
    return np.where(kept, scores, -np.inf)
