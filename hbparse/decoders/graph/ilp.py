"""Exact non-projective parsing under arity limits, as an integer program (Riedel and Clarke 2006).

Labels fall into classes. A head may have at most one dependent of each class but the last, which
holds the unlimited labels. Cycles are ruled out lazily, as solutions turn out to contain them.
"""

import time
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from hbparse.arrays import Float64s, Int64s
from hbparse.decoders.graph import hill_climb
from hbparse.decoders.graph.full_score import Factors, tree_score
from hbparse.decoders.graph.ilp_parts import Arcs, Program, add_full_score
from hbparse.decoders.graph.mst import mst
from hbparse.decoders.graph.problem import Problem
from hbparse.errors import missing_extra
from hbparse.io.conll.trees import cycles


class Solution(NamedTuple):
    heads: Int64s  # (nodes,)
    classes: Int64s  # (nodes,): of each word's label; entry 0 is unused
    optimal: bool


def require_solver() -> Any:
    try:
        import scipy.optimize
        import scipy.sparse
    except ImportError:
        raise missing_extra("the ilp decoder", "scipy", "ilp") from None
    return scipy


def starting_tree(problem: Problem) -> Int64s | None:
    return (
        hill_climb.decode(problem)
        if problem.factors().looks_beyond_siblings
        else mst(problem.scores)
    )


def breaks_limits(heads: Int64s, classes: Int64s, class_count: int) -> bool:
    limited = classes < class_count - 1
    slots = heads[limited] * class_count + classes[limited]
    return len(set(slots.tolist())) < len(slots)


def ilp(
    scores: Float64s, time_limit: float, factors: Factors | None = None, start: Int64s | None = None
) -> Solution | None:
    """`scores[h, d, c]` scores an arc with a label of class c. `start` is a good tree.

    At the time limit, the best tree seen that obeys the limits is returned, as not optimal.
    """
    deadline, (size, _, class_count) = time.monotonic() + time_limit, scores.shape
    if (first_order := mst(scores.max(axis=2))) is None:
        return None
    fallbacks = [_relabelled(scores, tree) for tree in (first_order, start) if tree is not None]
    heads, words, classes = np.nonzero(np.isfinite(scores))
    real = (words > 0) & (words != heads)
    heads, words, classes = heads[real], words[real], classes[real]
    program = _program(scores, heads, words, classes, factors)
    while (remaining := deadline - time.monotonic()) > 0:
        result = _solve(program, remaining)
        if result.x is None:
            break
        chosen = result.x[: len(heads)] > 0.5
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
            program.count(np.flatnonzero(inside).tolist(), 0, len(cycle) - 1)
    best = max(fallbacks, key=lambda solution: _total(scores, factors, solution))
    return best if _total(scores, factors, best) > -np.inf else None


def _program(
    scores: Float64s, heads: Int64s, words: Int64s, classes: Int64s, factors: Factors | None
) -> Program:
    """Its first variables are these labelled arcs."""
    program = Program(scores[heads, words, classes].tolist(), [True] * len(heads))
    arcs: Arcs = defaultdict(list)
    one, at_most_one = defaultdict(list), defaultdict(list)
    triples = zip(heads.tolist(), words.tolist(), classes.tolist(), strict=True)
    for variable, (head, word, label_class) in enumerate(triples):
        arcs[head, word].append(variable)
        one[word].append(variable)
        if head:
            at_most_one["between", min(head, word), max(head, word)].append(variable)
        else:
            one[0].append(variable)
        if label_class < scores.shape[2] - 1:
            at_most_one["labelled", head, label_class].append(variable)
    for groups, low in ((one, 1), (at_most_one, 0)):
        for variables in groups.values():
            program.count(variables, low, 1)
    if factors:
        add_full_score(program, arcs, factors)
    return program


def _solve(program: Program, seconds: float) -> Any:
    scipy, (rows, columns, values) = require_solver(), zip(*program.entries, strict=True)
    shape = len(program.bounds), len(program.objective)
    matrix = scipy.sparse.csr_matrix((values, (rows, columns)), shape, float)
    return scipy.optimize.milp(
        -np.array(program.objective),
        constraints=scipy.optimize.LinearConstraint(matrix, *np.array(program.bounds).T),
        integrality=program.is_integer,
        bounds=(0, 1),
        options={"time_limit": seconds, "mip_rel_gap": 0},
    )


def _total(scores: Float64s, factors: Factors | None, solution: Solution) -> float:
    arcs = scores[:, np.arange(len(scores)), solution.classes]
    if factors:
        return tree_score(np.ascontiguousarray(arcs), factors, solution.heads)
    return float(arcs[solution.heads[1:], np.arange(1, len(scores))].sum())


def _relabelled(scores: Float64s, heads: Int64s) -> Solution:
    """A quick way to obey the limits: each slot goes to the dependent that gains most by it."""
    unlimited = scores.shape[2] - 1
    classes, taken = np.full(len(heads), unlimited), set()
    options = scores[heads, np.arange(len(heads))]
    with np.errstate(invalid="ignore"):
        gains = options[:, :unlimited] - options[:, unlimited:]
    by_gain = [(gains[word, c], word, c) for word, c in zip(*np.nonzero(gains > 0), strict=True)]
    for _, word, label_class in sorted(by_gain, reverse=True):
        if word and classes[word] == unlimited and (heads[word], label_class) not in taken:
            classes[word] = label_class
            taken.add((heads[word], label_class))
    return Solution(heads, classes, optimal=False)
