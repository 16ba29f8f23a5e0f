"""The full score as a linear program over the arcs' variables (after Martins et al. 2009).

Each part, such as a pair of siblings, has a variable. Its constraints make it 1 just when the tree
has that part, so only arcs and arities need to be integers.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations

from hbparse.decoders.graph.full_score import Factors, arity_score, grandparent_score
from hbparse.decoders.graph.siblings import NONE, sibling_score

Arcs = dict[tuple[int, int], list[int]]  # by (head, word): its variables, one a class of labels


@dataclass
class Program:
    """Variables run from 0 to 1. The constraints are the entries of a sparse matrix."""

    objective: list[float] = field(default_factory=list)  # to maximise; an entry a variable
    is_integer: list[bool] = field(default_factory=list)
    entries: list[tuple[int, int, float]] = field(default_factory=list)
    bounds: list[tuple[float, float]] = field(default_factory=list)

    def variable(self, score: float, is_integer: bool = False) -> int:
        self.objective.append(score)
        self.is_integer.append(is_integer)
        return len(self.objective) - 1

    def require(self, terms: Iterable[tuple[int, float]], low: float, high: float) -> None:
        self.entries += [(len(self.bounds), *term) for term in terms]
        self.bounds.append((low, high))

    def count(self, variables: Iterable[int], low: float, high: float) -> None:
        self.require(((variable, 1) for variable in variables), low, high)

    def tie_to_arc(self, parts: list[int], arc: list[int], exactly: bool) -> None:
        """One of `parts` is chosen only if the arc is, and if `exactly`, whenever it is."""
        self.require([*((v, 1) for v in parts), *((v, -1) for v in arc)], exactly - 1, 0)


def add_full_score(program: Program, arcs: Arcs, factors: Factors) -> None:
    above, below = defaultdict(list), defaultdict(list)
    for head, word in sorted(arcs):
        above[word].append(head)
        below[head].append(word)
    for head in above:
        words = below[head]
        _add_siblings(program, arcs, factors, head, [w for w in words if w > head])
        _add_siblings(program, arcs, factors, head, [w for w in reversed(words) if w < head])
        for word in words if factors.grandparents.size else ():
            _add_grandparents(program, arcs, factors, above[head], head, word)
        scores = [arity_score(factors.arities, head, count) for count in range(len(words) + 1)]
        arities = [program.variable(score, is_integer=True) for score in scores]
        program.count(arities, 1, 1)
        chosen = [(variable, -1) for word in words for variable in arcs[head, word]]
        program.require([*((v, count) for count, v in enumerate(arities)), *chosen], 0, 0)


def _add_siblings(
    program: Program, arcs: Arcs, factors: Factors, head: int, side: list[int]
) -> None:
    """Each child follows one nearer to the head, or none; and at most one follows each."""
    leading, following = defaultdict(list), defaultdict(list)
    for inner, word in combinations([NONE, *side], 2):
        part = program.variable(sibling_score(factors.siblings, head, inner, word))
        leading[inner].append(part)
        following[word].append(part)
    program.count(leading[NONE], 0, 1)
    for word in side:
        program.tie_to_arc(following[word], arcs[head, word], exactly=True)
        program.tie_to_arc(leading[word], arcs[head, word], exactly=False)


def _add_grandparents(
    program: Program, arcs: Arcs, factors: Factors, above: list[int], head: int, word: int
) -> None:
    parts = []
    for grandparent in above:
        if grandparent != word:
            score = grandparent_score(factors.grandparents, grandparent, head, word)
            parts.append(program.variable(score))
            program.tie_to_arc(parts[-1:], arcs[grandparent, head], exactly=False)
    program.tie_to_arc(parts, arcs[head, word], exactly=True)
