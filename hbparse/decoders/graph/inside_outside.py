"""Arc marginals over projective trees, on Eisner's chart, in log space. Exact, O(n³)."""

import numpy as np

from hbparse.arrays import Float64s
from hbparse.decoders.graph.eisner import BETWEEN, COMPLETE, INCOMPLETE
from hbparse.decoders.graph.logspace import log_add, ratio
from hbparse.network.kernels.jit import compiled


def projective_marginals(scores: Float64s) -> tuple[Float64s, float]:
    """(each arc's probability, the log of the total weight of all trees)."""
    chart = _inside(scores)
    by_root = scores[0, 1:] + chart[COMPLETE, 1:, 1] + chart[COMPLETE, 1:, -1]
    log_total = float(np.logaddexp.reduce(by_root))
    probabilities = np.zeros(chart.shape)
    if log_total > -np.inf:
        probabilities[INCOMPLETE, 0, 1:] = np.exp(by_root - log_total)
        probabilities[COMPLETE, 1:, 1] += probabilities[INCOMPLETE, 0, 1:]
        probabilities[COMPLETE, 1:, -1] += probabilities[INCOMPLETE, 0, 1:]
        _outside(chart, probabilities)
    return probabilities[INCOMPLETE], log_total


@compiled
def _inside(scores: Float64s) -> Float64s:
    """The chart (3 kinds, nodes, nodes): the log of the total weight of the ways to build each
    item."""
    size = len(scores)
    chart = np.empty((3, size, size))
    for word in range(size):
        chart[COMPLETE, word, word] = 0
    for width in range(1, size - 1):
        for left in range(1, size - width):
            right, between = left + width, -np.inf
            for k in range(left, right):
                between = log_add(between, chart[COMPLETE, left, k] + chart[COMPLETE, right, k + 1])
            chart[BETWEEN, left, right] = between
            for head, end, step in ((left, right, 1), (right, left, -1)):
                chart[INCOMPLETE, head, end] = between + scores[head, end]
                total = -np.inf
                for child in range(head + step, end + step, step):
                    total = log_add(
                        total, chart[INCOMPLETE, head, child] + chart[COMPLETE, child, end]
                    )
                chart[COMPLETE, head, end] = total
    return chart


@compiled
def _outside(chart: Float64s, probabilities: Float64s) -> None:
    """Widest first, divide each item's probability among the ways to build it. `chart` is
    `_inside`'s. `probabilities` has the same shape, and starts with those of the items next to
    ROOT."""
    size = chart.shape[1]
    for width in range(size - 2, 0, -1):
        for left in range(1, size - width):
            right = left + width
            for head, end, step in ((left, right, 1), (right, left, -1)):
                for child in range(head + step, end + step, step):
                    part = chart[INCOMPLETE, head, child] + chart[COMPLETE, child, end]
                    whole = chart[COMPLETE, head, end]
                    mass = probabilities[COMPLETE, head, end] * ratio(part, whole)
                    probabilities[INCOMPLETE, head, child] += mass
                    probabilities[COMPLETE, child, end] += mass
            used = probabilities[INCOMPLETE, left, right] + probabilities[INCOMPLETE, right, left]
            for k in range(left, right):
                part = chart[COMPLETE, left, k] + chart[COMPLETE, right, k + 1]
                mass = used * ratio(part, chart[BETWEEN, left, right])
                probabilities[COMPLETE, left, k] += mass
                probabilities[COMPLETE, right, k + 1] += mass
