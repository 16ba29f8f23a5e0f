"""Exact non-projective parsing under arity limits, as an integer program (Riedel and Clarke 2006).

Labels fall into classes. A head may have at most one dependent of each class but the last, which
holds the unlimited labels. Cycles are ruled out lazily, as solutions turn out to contain them.
"""

import time
from typing import Any, NamedTuple

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.conll.cycles import cycles
from hbparse.errors import missing_extra
from hbparse.graph.mst import mst


class Solution(NamedTuple):
    heads: Ints
    classes: Ints  # of each word's label; entry 0 is unused
    optimal: bool


def require_solver() -> Any:
    try:
        import scipy.optimize
        import scipy.sparse
    except ImportError:
        raise missing_extra("the ilp decoder", "scipy", "ilp") from None
    return scipy


def breaks_limits(heads: Ints, classes: Ints, class_count: int) -> bool:
    limited = classes < class_count - 1
    slots = heads[limited] * class_count + classes[limited]
    return len(set(slots.tolist())) < len(slots)


def ilp(scores: Floats, time_limit: float) -> Solution | None:
    """`scores[h, d, c]` scores an arc with a label of class c.

    At the time limit, the best tree seen that obeys the limits is returned, as not optimal.
    """
    scipy, deadline = require_solver(), time.monotonic() + time_limit
    size, _, class_count = scores.shape
    if (first_order := mst(scores.max(axis=2))) is None:
        return None
    fallbacks = [_relabelled(scores, first_order)]
    heads, words, classes = np.nonzero(np.isfinite(scores))
    real = (words > 0) & (words != heads)
    heads, words, classes = heads[real], words[real], classes[real]

    def sums(group: Ints, member: Ints, low: float, high: float) -> Any:
        """Bounds the number of chosen variables in each group, among those that are members."""
        variables = np.flatnonzero(member)
        names, rows = np.unique(group[variables], return_inverse=True)
        entries = np.ones(len(rows)), (rows, variables)
        matrix = scipy.sparse.csr_matrix(entries, shape=(len(names), len(heads)))
        return scipy.optimize.LinearConstraint(matrix, low, high)

    constraints = [
        sums(words, words > 0, 1, 1),
        sums(heads, heads == 0, 1, 1),
        sums(heads * class_count + classes, classes < class_count - 1, 0, 1),
        sums(np.minimum(heads, words) * size + np.maximum(heads, words), heads > 0, 0, 1),
    ]
    while (remaining := deadline - time.monotonic()) > 0:
        result = scipy.optimize.milp(
            -scores[heads, words, classes],
            constraints=[constraint for constraint in constraints if constraint.A.shape[0]],
            integrality=1,
            bounds=(0, 1),
            options={"time_limit": remaining, "mip_rel_gap": 0},
        )
        if result.x is None:
            break
        chosen = result.x > 0.5
        found = Solution(np.full(size, -1), np.full(size, class_count - 1), bool(result.success))
        found.heads[words[chosen]], found.classes[words[chosen]] = heads[chosen], classes[chosen]
        loops = cycles(found.heads[1:].tolist())
        if not loops:
            if found.optimal:
                return found
            fallbacks.append(found)
            break
        for cycle in loops:
            inside = np.isin(heads, cycle) & np.isin(words, cycle)
            constraints.append(sums(inside, inside, 0, len(cycle) - 1))
    best = max(fallbacks, key=lambda solution: _total(scores, solution))
    return best if _total(scores, best) > -np.inf else None


def _total(scores: Floats, solution: Solution) -> float:
    return float(scores[solution.heads[1:], np.arange(1, len(scores)), solution.classes[1:]].sum())


def _relabelled(scores: Floats, heads: Ints) -> Solution:
    """A quick way to obey the limits: each slot goes to the dependent that gains most by it."""
    unlimited = scores.shape[2] - 1
    classes, taken = np.full(len(heads), unlimited), set()
    options = scores[heads, np.arange(len(heads))]
    with np.errstate(invalid="ignore"):
        gains = options[:, :unlimited] - options[:, unlimited:]
    offers = [(gains[word, c], word, c) for word, c in zip(*np.nonzero(gains > 0), strict=True)]
    for _, word, label_class in sorted(offers, reverse=True):
        if word and classes[word] == unlimited and (heads[word], label_class) not in taken:
            classes[word] = label_class
            taken.add((heads[word], label_class))
    return Solution(heads, classes, optimal=False)
