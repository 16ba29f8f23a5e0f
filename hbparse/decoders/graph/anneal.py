"""Markov chain Monte Carlo over trees, under the full score (Nakagawa 2007).

A sweep visits each word. It draws the word's head anew (a Gibbs step), and proposes that the word
and that head change places (a Metropolis step), which can move the root. At temperature T each step
keeps the distribution exp(score / T), so cooling drives the chain towards the best tree.
"""

import math
from collections import deque
from collections.abc import Iterator
from itertools import islice

import numpy as np

from hbparse.arrays import Float64s, Int64s
from hbparse.decoders.graph.full_score import Factors, attachment_score, tree_score
from hbparse.decoders.graph.hill_climb import hill_climb, pruned_climb
from hbparse.decoders.graph.problem import Problem
from hbparse.decoders.graph.walks import descends
from hbparse.network.kernels.jit import compiled

_FIRST_TEMPERATURE, _LEAST_TEMPERATURE = 2.0, 1e-3
_HEAD, _KIND, _ACCEPTANCE = range(3)  # a word's random numbers in a sweep


def decode(problem: Problem) -> Int64s | None:
    """The best tree seen, which is never worse than hill climbing's; or uncooled, a sample."""
    scores, best = pruned_climb(problem)
    if best is None:
        return None
    factors, (sweeps, cooling, seed) = problem.factors(), problem.schedule
    trees = islice(chain(scores, factors, best, cooling, seed), sweeps)
    if cooling == 1:
        return deque(trees, maxlen=1)[0][1]
    best_score = tree_score(scores, factors, best)
    for score, tree in trees:
        if score > best_score:
            best_score, best = score, tree
    return hill_climb(scores, factors, best)


def chain(
    scores: Float64s, factors: Factors, start: Int64s, cooling: float, seed: int
) -> Iterator[tuple[float, Int64s]]:
    """The score and the tree after each sweep. Without cooling, the temperature is 1."""
    heads, random = start, np.random.default_rng(seed)
    temperature = 1.0 if cooling == 1 else _FIRST_TEMPERATURE
    while True:
        heads = heads.copy()
        yield _sweep(scores, factors, heads, temperature, random.random((len(heads), 3))), heads
        temperature = max(_LEAST_TEMPERATURE, temperature * cooling)


@compiled
def _sweep(
    scores: Float64s, factors: Factors, heads: Int64s, temperature: float, draws: Float64s
) -> float:
    """Change `heads` (nodes,) in place, and return its score. `draws` (nodes, 3) are uniform random
    numbers."""
    weights, proposal = np.empty(len(heads)), heads.copy()
    for word in range(1, len(heads)):
        if heads[word]:
            _draw_head(scores, factors, heads, word, temperature, draws[word, _HEAD], weights)
    score = tree_score(scores, factors, heads)
    for step in range(1, len(heads)):
        # The word is drawn too: the move that undoes this one starts from its head.
        choice = int(draws[step, _KIND] * 2 * (len(heads) - 1))
        word, with_children = 1 + choice // 2, choice % 2 == 1
        if heads[word] and _exchange(scores, heads, proposal, word, with_children):
            proposed = tree_score(scores, factors, proposal)
            if draws[step, _ACCEPTANCE] < math.exp(min(0.0, proposed - score) / temperature):
                score = proposed
                for other in range(len(heads)):
                    heads[other] = proposal[other]
    return score


@compiled
def _draw_head(
    scores: Float64s,
    factors: Factors,
    heads: Int64s,
    word: int,
    temperature: float,
    draw: float,
    weights: Float64s,
) -> None:
    """The Gibbs step: set `heads[word]` by the uniform number `draw`. `weights` (nodes,) is
    scratch."""
    best = -np.inf
    for head in range(1, len(heads)):
        weights[head] = -np.inf
        if scores[head, word] > -np.inf and not descends(heads, head, word):
            weights[head] = attachment_score(scores, factors, heads, head, word) / temperature
            best = max(best, weights[head])
    total = 0.0
    for head in range(1, len(heads)):
        total += math.exp(weights[head] - best) if weights[head] > -np.inf else 0.0
        weights[head] = total
    for head in range(1, len(heads)):
        if weights[head] > draw * total:
            heads[word] = head
            return


@compiled
def _exchange(scores: Float64s, heads: Int64s, out: Int64s, word: int, with_children: bool) -> bool:
    """Write to `out` (nodes,) the tree with the word's arc turned round, and perhaps the two's
    other children swapped. Returns whether `scores` allow all its arcs."""
    head = heads[word]
    for other in range(1, len(heads)):
        out[other] = heads[other]
        if with_children and (heads[other] == head or heads[other] == word):
            out[other] = head + word - heads[other]
    out[word], out[head] = heads[head], word
    is_allowed = True
    for other in range(1, len(heads)):
        is_allowed &= scores[out[other], other] > -np.inf
    return is_allowed
