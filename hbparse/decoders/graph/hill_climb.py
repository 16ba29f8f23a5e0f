"""Approximate higher-order non-projective parsing (McDonald and Pereira 2006).

Each round tries every allowed arc and makes the best single change, so the score never falls.
"""

import numpy as np

from hbparse.arrays import Float64s, Int64s
from hbparse.decoders.graph.eisner import eisner, eisner2
from hbparse.decoders.graph.full_score import Factors, attachment_score
from hbparse.decoders.graph.mst import mst
from hbparse.decoders.graph.problem import Problem
from hbparse.decoders.graph.pruning import pruned
from hbparse.decoders.graph.walks import descends
from hbparse.network.kernels.jit import compiled

_SMALLEST_GAIN = 1e-6  # so that rounding cannot keep the climb going


def decode(problem: Problem) -> Int64s | None:
    return pruned_climb(problem)[1]


def pruned_climb(problem: Problem) -> tuple[Float64s, Int64s | None]:
    """The arcs that are considered, and the tree that the climb ends on."""
    scores, factors = problem.scores, problem.factors()
    if (start := eisner(scores)) is None:  # kept arcs cross, so no projective tree will do
        start = mst(scores)
    else:
        scores = pruned(scores, problem.min_marginal, start)
        start = eisner2(scores, factors.siblings)
    return scores, None if start is None else hill_climb(scores, factors, start)


def hill_climb(scores: Float64s, factors: Factors, start: Int64s) -> Int64s:
    """Change one head at a time while the score rises. No such change can move the root."""
    heads = start.copy()
    while _improve(scores, factors, heads):
        pass
    return heads


@compiled
def _improve(scores: Float64s, factors: Factors, heads: Int64s) -> bool:
    """Make the best change of one of `heads` (nodes,) in place. Returns whether any raised the
    score."""
    best, best_head, best_word = _SMALLEST_GAIN, 0, 0
    for word in range(1, len(heads)):
        if heads[word] == 0:
            continue
        current = attachment_score(scores, factors, heads, heads[word], word)
        for head in range(1, len(heads)):
            if head != word and scores[head, word] > -np.inf:
                gain = attachment_score(scores, factors, heads, head, word) - current
                if gain > best and not descends(heads, head, word):
                    best, best_head, best_word = gain, head, word
    if best_word:
        heads[best_word] = best_head
    return best_word > 0
