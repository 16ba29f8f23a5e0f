"""Arc marginals over all trees, by the matrix-tree theorem (Koo et al. 2007). Exact, O(n³).

The usual inverse of the Laplacian cancels catastrophically when a few words strongly prefer each
other. So the determinant is taken by eliminating one word at a time, which only adds and
multiplies weights and can stay in log space, and the marginals by undoing those steps.
"""

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.graph.logspace import log_add, share
from hbparse.kernels.jit import compiled


def marginals(scores: Floats) -> tuple[Floats, float]:
    """(each arc's probability, the log of the total weight of all trees)."""
    weights = scores.astype(np.float64)
    order, pivots = np.arange(len(scores)), np.zeros(len(scores))
    usage = np.zeros(scores.shape)
    _eliminate(weights, order, pivots)
    log_total = float(pivots.sum())
    if log_total > -np.inf:
        _restore(scores, weights, order, pivots, usage)
    return usage, log_total


@compiled
def _eliminate(weights: Floats, order: Ints, pivots: Floats) -> None:
    """Remove the words from the end of `order`; each path h → word → d is added to h → d.

    ROOT's arcs are left out of every pivot but the last, which counts the one-root trees only.
    """
    for last in range(len(order) - 1, 1, -1):
        pivot = -np.inf
        for place in range(last, 0, -1):  # a word that only ROOT can reach has to wait
            order[place], order[last] = order[last], order[place]
            for i in range(1, last):
                pivot = log_add(pivot, weights[order[i], order[last]])
            if pivot > -np.inf:
                break
        word, pivots[last] = order[last], pivot
        if pivot == -np.inf:
            return
        for head in order[:last]:
            reach = weights[head, word] - pivot
            for other in order[1:last]:
                if other != head:
                    weights[head, other] = log_add(
                        weights[head, other], reach + weights[word, other]
                    )
    pivots[1] = weights[0, order[1]]


@compiled
def _restore(scores: Floats, weights: Floats, order: Ints, pivots: Floats, usage: Floats) -> None:
    """Put the words back; each arc's use is shared among the paths that were added into it."""
    usage[0, order[1]] = 1
    for last in range(2, len(order)):
        word, pivot, unexplained = order[last], pivots[last], 1.0
        for head in order[:last]:
            reach = weights[head, word] - pivot
            for other in order[1:last]:
                if other != head:
                    through = share(reach + weights[word, other], weights[head, other])
                    flow = usage[head, other] * through
                    usage[head, word] += flow
                    usage[word, other] += flow
                    unexplained -= flow
        for head in order[1:last]:
            usage[head, word] += unexplained * share(weights[head, word], pivot)
    for head in range(len(order)):
        for word in range(1, len(order)):
            direct = usage[head, word] * share(scores[head, word], weights[head, word])
            usage[head, word] = max(direct, 0.0)
