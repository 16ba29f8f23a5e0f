"""The chart for well-nested trees of gap degree at most 1 (Gómez-Rodríguez, Weir and Carroll 2009).

An item is a head, and the words that it covers so far: one block, or two with a gap between. The
head itself is covered only once it has been combined in. There are two steps:

link     an item that covers its own head becomes an item of a new head, outside it
combine  two items of one head join, if they do not interleave and leave at most one gap

That is O(n⁷). Items are built best first (A*), so most of the chart is never made.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Float64s, Int64s
from hbparse.decoders.graph.eisner import eisner
from hbparse.decoders.graph.mst import mst
from hbparse.decoders.graph.problem import Problem, TooMuchWorkError
from hbparse.decoders.graph.pruning import pruned
from hbparse.decoders.graph.tree_classes import block_count, interleave, is_mildly_nonprojective


class _Item(NamedTuple):
    head: int
    words: int  # as bits
    cost: float  # of its arcs: how far each scores below its word's best
    parts: tuple["_Item", ...]  # one if linked, two if combined


def decode(problem: Problem) -> Int64s | None:
    spanning = mst(problem.scores)
    if spanning is None or is_mildly_nonprojective(spanning.tolist()):
        return spanning
    projective = eisner(problem.scores)  # there is none if kept arcs cross
    if projective is None:
        return gap1(problem.scores, problem.max_work, spanning)
    scores = pruned(problem.scores, problem.min_marginal, projective)
    return gap1(scores, problem.max_work, projective)


def gap1(scores: Float64s, max_work: float, fallback: Int64s) -> Int64s | None:
    """Work is counted in pairs of items tried, and in words looked at to estimate an item."""
    size, everything, order = len(scores), (1 << len(scores)) - 2, count()
    choices = _head_choices(scores)
    agenda = [(0.0, next(order), _Item(word, 1 << word, 0.0, ())) for word in range(1, size)]
    costs: dict[tuple[int, int], float] = {}
    finished: dict[int, list[_Item]] = defaultdict(list)
    work = 0
    while agenda:
        item = heapq.heappop(agenda)[-1]
        if item.head == 0:
            return _tree(item, size)
        if item.cost > costs.get(item[:2], math.inf):
            continue
        work += len(finished[item.head])
        for new in (*_links(item, choices, everything), *_combinations(item, finished[item.head])):
            if new.cost < costs.get(new[:2], math.inf):
                costs[new[:2]], work = new.cost, work + size
                if (estimate := new.cost + _least_cost_outside(new, choices)) < math.inf:
                    heapq.heappush(agenda, (estimate, next(order), new))
        finished[item.head].append(item)
        if work > max_work:
            raise TooMuchWorkError(fallback)
    return None


Choices = list[list[tuple[float, int]]]  # for each word, (cost, head), cheapest first


def _head_choices(scores: Float64s) -> Choices:
    choices: Choices = [[]]
    for column in scores.T[1:]:
        heads = np.flatnonzero(column > -np.inf)
        costs = column.max() - column[heads]
        choices.append(sorted(zip(costs.tolist(), heads.tolist(), strict=True)))
    return choices


def _links(item: _Item, choices: Choices, everything: int) -> Iterator[_Item]:
    for cost, head in choices[item.head] if item.words >> item.head & 1 else ():
        if not item.words >> head & 1 and (head or item.words == everything):
            yield _Item(head, item.words, item.cost + cost, (item,))


def _combinations(item: _Item, others: list[_Item]) -> Iterator[_Item]:
    words = item.words
    for other in others:
        both = words | other.words
        if (
            not words & other.words
            and block_count(both) <= 2
            and not interleave(words, other.words)
        ):
            yield _Item(item.head, both, item.cost + other.cost, (item, other))


def _least_cost_outside(item: _Item, choices: Choices) -> float:
    """Words that have their heads take no more dependents, so the others must choose elsewhere."""
    closed, total = item.words & ~(1 << item.head), 0.0
    for word in range(1, len(choices)):
        if not closed >> word & 1:
            for cost, head in choices[word]:
                if not closed >> head & 1:
                    total += cost
                    break
            else:
                return math.inf
    return total


def _tree(goal: _Item, size: int) -> Int64s:
    heads, items = np.full(size, -1), [goal]
    for item in items:
        items += item.parts
        if len(item.parts) == 1:
            heads[item.parts[0].head] = item.head
    return heads
