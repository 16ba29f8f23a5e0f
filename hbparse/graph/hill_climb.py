"""Approximate second-order non-projective parsing (McDonald and Pereira 2006).

Each round tries every allowed arc and makes the best single change, so the score never falls.
"""

import numpy as np

from hbparse.arrays import Floats, Ints, as_int
from hbparse.graph.eisner import eisner, eisner2
from hbparse.graph.mst import mst
from hbparse.graph.problem import Problem
from hbparse.graph.pruning import pruned
from hbparse.graph.siblings import NONE, adjacent_siblings, sibling_score
from hbparse.kernels.jit import compiled

_SMALLEST_GAIN = 1e-6  # so that rounding cannot keep the climb going


def decode(problem: Problem) -> Ints | None:
    scores, factors = problem.scores, problem.sibling_factors()
    if (start := eisner(scores)) is None:  # kept arcs cross, so no projective tree will do
        start = mst(scores)
    else:
        scores = pruned(scores, problem.min_marginal, start)
        start = eisner2(scores, factors)
    return None if start is None else hill_climb(scores, factors, start)


def hill_climb(scores: Floats, factors: Floats, start: Ints) -> Ints:
    """Change one head at a time while the score rises. No such change can move the root."""
    heads = start.copy()
    while _improve(scores, factors, heads):
        pass
    return heads


@compiled
def _improve(scores: Floats, factors: Floats, heads: Ints) -> bool:
    best, best_head, best_word = _SMALLEST_GAIN, 0, 0
    for word in range(1, len(heads)):
        current = _worth(scores, factors, heads, heads[word], word)
        for head in range(1, len(heads)):
            if head != word and scores[head, word] > -np.inf:
                gain = _worth(scores, factors, heads, head, word) - current
                ancestor = head
                while gain > best and ancestor and ancestor != word:
                    ancestor = heads[ancestor]
                if gain > best and ancestor != word:
                    best, best_head, best_word = gain, head, word
    if best_word:
        heads[best_word] = best_head
    return best_word > 0


@compiled
def _worth(scores: Floats, factors: Floats, heads: Ints, head: int, word: int) -> float:
    """What attaching `word` to `head` adds to the score of the rest of the tree."""
    inner, outer = adjacent_siblings(heads, head, word, as_int(1), len(heads))
    worth: float = scores[head, word] + sibling_score(factors, head, inner, word)
    if outer != NONE:
        worth += sibling_score(factors, head, word, outer)
        worth -= sibling_score(factors, head, inner, outer)
    return worth
