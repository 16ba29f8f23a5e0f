"""The constraints that join two names. Each is given the words or arcs that they stand for."""

import operator
from collections.abc import Callable
from typing import Any

from hbparse.tools.find.graph import Arc, Graph, feature_reader
from hbparse.tools.find.request import Relation

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def _features(relation: Relation, graph: Graph, left: int, right: int) -> bool:
    """Both words must have their feature, even to differ in it."""
    assert isinstance(relation.operands, tuple)
    one, other = relation.operands
    values = feature_reader(one)(graph.rows[left]), feature_reader(other)(graph.rows[right])
    return None not in values and _COMPARISONS[relation.operator](*values)


def _span(arc: Arc) -> tuple[int, int]:
    return min(arc[:2]), max(arc[:2])


def _crosses(one: Arc, other: Arc) -> bool:
    (low, high), (later_low, later_high) = sorted([_span(one), _span(other)])
    return low < later_low < high < later_high


def _is_covered(inner: Arc, outer: Arc) -> bool:
    (low, high), (outer_low, outer_high) = _span(inner), _span(outer)
    return outer_low <= low and high <= outer_high and (low, high) != (outer_low, outer_high)


def _is_disjoint(one: Arc, other: Arc) -> bool:
    (_, high), (later_low, _) = sorted([_span(one), _span(other)])
    return high <= later_low


OF_POSITIONS = ("adjoins", "precedes", "length", "delta")  # they need no graph, and take arrays too
RELATIONS: dict[str, Callable[[Relation, Graph, Any, Any], bool]] = {
    "adjoins": lambda _, graph, left, right: left + 1 == right,
    "precedes": lambda _, graph, left, right: left < right,
    "dominates": lambda _, graph, above, below: graph.dominates(above, below),
    "length": lambda r, graph, left, right: _COMPARISONS[r.operator](abs(right - left), r.operands),
    "delta": lambda r, graph, left, right: _COMPARISONS[r.operator](right - left, r.operands),
    "features": _features,
    "labels": lambda r, graph, one, other: _COMPARISONS[r.operator](one[2], other[2]),
    "is_under": lambda _, graph, word, arc: _span(arc)[0] < word < _span(arc)[1],
    "is_covered": lambda _, graph, inner, outer: _is_covered(inner, outer),
    "crosses": lambda _, graph, one, other: _crosses(one, other),
    "is_disjoint": lambda _, graph, one, other: _is_disjoint(one, other),
}
