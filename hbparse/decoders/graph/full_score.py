"""The full score of a tree: its arcs, adjacent siblings, grandparents and words' arities.

A word d under h, whose own head is g, scores the sum of the products of `grandparents[ABOVE, g]`,
`grandparents[MIDDLE, h]` and `grandparents[BELOW, d]`; g may be ROOT. A word with c dependents
scores `arities[word, c]`, or the last entry if c is larger.
"""

from typing import NamedTuple

import numpy as np

from hbparse.arrays import Float32s, Float64s, Int64s, as_int
from hbparse.decoders.graph.siblings import NONE, adjacent_siblings, sibling_score
from hbparse.network.kernels.jit import compiled, inner_loop, inner_sum

ABOVE, MIDDLE, BELOW = range(3)


class Factors(NamedTuple):
    """Factors of size 0, and arities of one class, score nothing."""

    siblings: Float32s  # (4 roles, nodes, size); see `graph.siblings`
    grandparents: Float32s  # (3 roles, nodes, size)
    arities: Float32s  # (nodes, numbers of dependents)

    @property
    def looks_beyond_siblings(self) -> bool:
        return bool(self.grandparents.size or self.arities.shape[1] > 1)


def siblings_alone(siblings: Float32s) -> Factors:
    nodes = siblings.shape[1]
    return Factors(siblings, np.zeros((3, nodes, 0), np.float32), np.zeros((nodes, 1), np.float32))


@inner_sum
def grandparent_score(factors: Float32s, grandparent: int, head: int, word: int) -> float:
    """`factors` are `Factors.grandparents`."""
    total = 0.0
    for k in range(factors.shape[2]):
        total += factors[ABOVE, grandparent, k] * factors[MIDDLE, head, k] * factors[BELOW, word, k]
    return total


@inner_loop
def arity_score(arities: Float32s, word: int, count: int) -> float:
    """Of the word's having `count` dependents. `arities` are `Factors.arities`."""
    return np.float64(arities[word, min(count, arities.shape[1] - 1)])


@compiled
def tree_score(scores: Float64s, factors: Factors, heads: Int64s) -> float:
    """The full score of `heads` (nodes,), given the arcs' `scores` (nodes, nodes)."""
    total = 0.0
    for word in range(1, len(heads)):
        head, count = heads[word], 0
        inner, _ = adjacent_siblings(heads, head, word, word, word)
        total += scores[head, word] + sibling_score(factors.siblings, head, inner, word)
        if head:
            total += grandparent_score(factors.grandparents, heads[head], head, word)
        for other in range(1, len(heads)):
            count += heads[other] == word
        total += arity_score(factors.arities, word, count)
    return total


@compiled
def attachment_score(
    scores: Float64s, factors: Factors, heads: Int64s, head: int, word: int
) -> float:
    """What attaching `word` to `head`, another word, adds to the score of the rest of the tree. The
    arrays are as for `tree_score`."""
    inner, outer = adjacent_siblings(heads, head, word, as_int(1), len(heads))
    total: float = scores[head, word] + sibling_score(factors.siblings, head, inner, word)
    if outer != NONE:
        total += sibling_score(factors.siblings, head, word, outer)
        total -= sibling_score(factors.siblings, head, inner, outer)
    total += grandparent_score(factors.grandparents, heads[head], head, word)
    count = 0
    for other in range(1, len(heads)):
        count += heads[other] == head and other != word
        if heads[other] == word:
            total += grandparent_score(factors.grandparents, head, word, other)
    arities = factors.arities
    return total + arity_score(arities, head, count + 1) - arity_score(arities, head, count)
