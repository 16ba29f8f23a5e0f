"""Eisner's (1996) algorithm, and its extension to adjacent siblings (McDonald and Pereira 2006).

Both are exact over projective trees, in O(n³) time and O(n²) memory. The chart's items are:

COMPLETE[h, e]    h and all its descendants on one side, which end at e
INCOMPLETE[h, d]  the arc from h to d, and everything between them
BETWEEN[i, j]     for i < j, i's right side and j's left side, meeting in the middle
"""

import numpy as np

from hbparse.arrays import Float32s, Float64s, Int32s, Int64s, as_int
from hbparse.decoders.graph.problem import Problem
from hbparse.decoders.graph.pruning import pruned
from hbparse.decoders.graph.siblings import NONE, sibling_score
from hbparse.network.kernels.jit import compiled

COMPLETE, INCOMPLETE, BETWEEN = range(3)
_FIRST_ORDER = np.empty((0, 0, 0), np.float32)


def eisner(scores: Float64s) -> Int64s | None:
    return eisner2(scores, _FIRST_ORDER)


def eisner2(scores: Float64s, factors: Float32s) -> Int64s | None:
    """`factors` are as in `graph.siblings`. Forbidden arcs cost no sibling scores."""
    chart, splits = _fill_chart(scores, factors)
    totals = scores[0, 1:] + chart[COMPLETE, 1:, 1] + chart[COMPLETE, 1:, -1]
    root = int(totals.argmax())
    return _read_tree(splits, root + 1, len(factors) > 0) if totals[root] > -np.inf else None


@compiled
def _fill_chart(scores: Float64s, factors: Float32s) -> tuple[Float64s, Int32s]:
    """Each item's best score, and the word at which that splits it: both (3 kinds, nodes, nodes).
    Empty `factors` mean the first-order model."""
    size = len(scores)
    chart, splits = np.empty((3, size, size)), np.empty((3, size, size), np.int32)
    for word in range(size):
        chart[COMPLETE, word, word] = 0
    for width in range(1, size - 1):
        for left in range(1, size - width):
            right = left + width
            between, split = -np.inf, left
            for k in range(left, right):
                total = chart[COMPLETE, left, k] + chart[COMPLETE, right, k + 1]
                if total > between:
                    between, split = total, k
            chart[BETWEEN, left, right] = chart[BETWEEN, right, left] = between
            splits[BETWEEN, left, right] = splits[BETWEEN, right, left] = split
            for head, end, step in ((left, right, 1), (right, left, -1)):
                best, split = between, NONE
                if len(factors) and scores[head, end] > -np.inf:
                    best, split = _best_sibling(chart, factors, head, end, step)
                chart[INCOMPLETE, head, end] = best + scores[head, end]
                splits[INCOMPLETE, head, end] = split
                best, split = -np.inf, end
                for child in range(head + step, end + step, step):
                    total = chart[INCOMPLETE, head, child] + chart[COMPLETE, child, end]
                    if total > best:
                        best, split = total, child
                chart[COMPLETE, head, end], splits[COMPLETE, head, end] = best, split
    return chart, splits


@compiled
def _best_sibling(
    chart: Float64s, factors: Float32s, head: int, word: int, step: int
) -> tuple[float, int]:
    """The best score within INCOMPLETE[head, word], without the arc's own, and the word's inner
    sibling in it. `chart` is `_fill_chart`'s, and `step` is 1 if the word follows its head, or
    -1."""
    found = as_int(NONE)
    best = chart[COMPLETE, word, head + step] + sibling_score(factors, head, found, word)
    for sibling in range(head + step, word, step):
        total = chart[INCOMPLETE, head, sibling] + chart[BETWEEN, sibling, word]
        if total > -np.inf:
            total += sibling_score(factors, head, sibling, word)
            if total > best:
                best, found = total, sibling
    return best, found


@compiled
def _read_tree(splits: Int32s, root: int, second_order: bool) -> Int64s:
    """The heads (nodes,) of the best tree with that root, from `_fill_chart`'s `splits`."""
    size = splits.shape[1]
    heads = np.empty(size, np.int64)
    heads[0], heads[root] = -1, 0
    agenda = [(COMPLETE, root, 1), (COMPLETE, root, size - 1)]
    while agenda:
        item, a, b = agenda.pop()
        if a == b:
            continue
        split = as_int(splits[item, a, b])
        if item == COMPLETE:
            agenda.append((INCOMPLETE, a, split))
            agenda.append((COMPLETE, split, b))
        elif item == BETWEEN:
            agenda.append((COMPLETE, min(a, b), split))
            agenda.append((COMPLETE, max(a, b), split + 1))
        else:
            heads[b] = a
            if not second_order:
                agenda.append((BETWEEN, a, b))
            elif split == NONE:
                agenda.append((COMPLETE, b, a + 1 if b > a else a - 1))
            else:
                agenda.append((INCOMPLETE, a, split))
                agenda.append((BETWEEN, split, b))
    return heads


def decode(problem: Problem) -> Int64s | None:
    return eisner(problem.scores)


def decode_second_order(problem: Problem) -> Int64s | None:
    if (first_order := eisner(problem.scores)) is None:
        return None
    scores = pruned(problem.scores, problem.min_marginal, first_order)
    return eisner2(scores, problem.factors().siblings)
