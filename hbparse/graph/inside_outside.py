"""Arc marginals over projective trees, on Eisner's chart, in log space. Exact, O(n³)."""

import numpy as np

from hbparse.arrays import Floats
from hbparse.graph.eisner import BETWEEN, COMPLETE, INCOMPLETE
from hbparse.graph.logspace import log_add, share
from hbparse.kernels.jit import compiled


def projective_marginals(scores: Floats) -> tuple[Floats, float]:
    """(each arc's probability, the log of the total weight of all trees)."""
    chart = _inside(scores)
    by_root = scores[0, 1:] + chart[COMPLETE, 1:, 1] + chart[COMPLETE, 1:, -1]
    log_total = float(np.logaddexp.reduce(by_root))
    usage = np.zeros(chart.shape)
    if log_total > -np.inf:
        usage[INCOMPLETE, 0, 1:] = np.exp(by_root - log_total)
        usage[COMPLETE, 1:, 1] += usage[INCOMPLETE, 0, 1:]
        usage[COMPLETE, 1:, -1] += usage[INCOMPLETE, 0, 1:]
        _outside(chart, usage)
    return usage[INCOMPLETE], log_total


@compiled
def _inside(scores: Floats) -> Floats:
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
def _outside(chart: Floats, usage: Floats) -> None:
    """Widest first, share each item's probability of being used among the ways to build it."""
    size = chart.shape[1]
    for width in range(size - 2, 0, -1):
        for left in range(1, size - width):
            right = left + width
            for head, end, step in ((left, right, 1), (right, left, -1)):
                for child in range(head + step, end + step, step):
                    part = chart[INCOMPLETE, head, child] + chart[COMPLETE, child, end]
                    flow = usage[COMPLETE, head, end] * share(part, chart[COMPLETE, head, end])
                    usage[INCOMPLETE, head, child] += flow
                    usage[COMPLETE, child, end] += flow
            used = usage[INCOMPLETE, left, right] + usage[INCOMPLETE, right, left]
            for k in range(left, right):
                part = chart[COMPLETE, left, k] + chart[COMPLETE, right, k + 1]
                flow = used * share(part, chart[BETWEEN, left, right])
                usage[COMPLETE, left, k] += flow
                usage[COMPLETE, right, k + 1] += flow
