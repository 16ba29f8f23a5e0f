"""Arc marginals over all trees, by the matrix-tree theorem (Koo et al. 2007). Exact, O(n³).

The usual inverse of the Laplacian cancels catastrophically when a few words strongly prefer each
other. So the determinant is taken by eliminating one word at a time, which only adds and
multiplies weights and can stay in log space, and the marginals by undoing those steps.
"""

import numpy as np

from hbparse.arrays import Float64s, Int64s
from hbparse.decoders.graph.logspace import log_add, ratio
from hbparse.network.kernels.jit import compiled


def marginals(scores: Float64s) -> tuple[Float64s, float]:
    """(each arc's probability, the log of the total weight of all trees)."""
    weights = scores.astype(np.float64)
    order, pivots = np.arange(len(scores)), np.zeros(len(scores))
    probabilities = np.zeros(scores.shape)
    _eliminate(weights, order, pivots)
    log_total = float(pivots.sum())
    if log_total > -np.inf:
        _restore(scores, weights, order, pivots, probabilities)
    return probabilities, log_total


@compiled
def _eliminate(weights: Float64s, order: Int64s, pivots: Float64s) -> None:
    """Remove the words from the end of `order`; each path h → word → d is added to h → d.

    ROOT's arcs are left out of every pivot but the last, which counts the one-root trees only.

    All change in place: `weights` (nodes, nodes) are the arcs' logarithms, `order` (nodes,) lists
    the nodes, and `pivots` (nodes,) gets the log of the determinant's factor at each step of
    `order`.
    """
    for last in range(len(order) - 1, 1, -1):
        pivot = -np.inf
        for position in range(last, 0, -1):  # a word that only ROOT can reach has to wait
            order[position], order[last] = order[last], order[position]
            for i in range(1, last):
                pivot = log_add(pivot, weights[order[i], order[last]])
            if pivot > -np.inf:
                break
        word, pivots[last] = order[last], pivot
        if pivot == -np.inf:
            return
        for head in order[:last]:
            into = weights[head, word] - pivot
            for other in order[1:last]:
                if other != head:
                    weights[head, other] = log_add(
                        weights[head, other], into + weights[word, other]
                    )
    pivots[1] = weights[0, order[1]]


@compiled
def _restore(
    scores: Float64s, weights: Float64s, order: Int64s, pivots: Float64s, probabilities: Float64s
) -> None:
    """Put the words back, dividing each arc's probability among the paths that were added into it.

    `weights`, `order` and `pivots` are as `_eliminate` left them. `probabilities` (nodes, nodes)
    starts at zero, and ends as the marginals.
    """
    probabilities[0, order[1]] = 1
    for last in range(2, len(order)):
        word, pivot, remainder = order[last], pivots[last], 1.0
        for head in order[:last]:
            into = weights[head, word] - pivot
            for other in order[1:last]:
                if other != head:
                    through = ratio(into + weights[word, other], weights[head, other])
                    mass = probabilities[head, other] * through
                    probabilities[head, word] += mass
                    probabilities[word, other] += mass
                    remainder -= mass
        for head in order[1:last]:
            probabilities[head, word] += remainder * ratio(weights[head, word], pivot)
    for head in range(len(order)):
        for word in range(1, len(order)):
            direct = probabilities[head, word] * ratio(scores[head, word], weights[head, word])
            probabilities[head, word] = max(direct, 0.0)
