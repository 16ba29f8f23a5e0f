"""The enhanced graph, while the rules add to it."""

from collections import defaultdict
from typing import NamedTuple

from hbparse import limits
from hbparse.io.conll.sentence import base_label
from hbparse.pipeline.enhanced.basic_tree import Node


class TooManyArcsError(Exception):
    """Many conjoined subjects of many conjoined verbs make an arc for each pair."""

    def __str__(self) -> str:
        return f"its conjuncts make over the limit of {limits.ENHANCED_ARCS:,} enhanced arcs"


class Arc(NamedTuple):
    head: Node
    dependent: Node
    label: str


class Graph:
    """Two words have at most one arc in each direction, and the first one stays."""

    def __init__(self) -> None:
        self.heads: dict[Node, dict[Node, str]] = defaultdict(dict)  # with labels, by dependent
        self._dependents: dict[tuple[Node, str], list[Node]] = defaultdict(list)
        self._size = 0

    def add(self, head: Node, dependent: Node, label: str) -> None:
        if head is not dependent and head not in self.heads[dependent]:
            self.heads[dependent][head] = label
            self._dependents[head, base_label(label)].append(dependent)
            self._size += 1
            if self._size > limits.ENHANCED_ARCS:
                raise TooManyArcsError

    def remove(self, head: Node, dependent: Node) -> str:
        """Returns the arc's label."""
        label = self.heads[dependent].pop(head)
        self._dependents[head, base_label(label)].remove(dependent)
        return label

    def arc_from(self, head: Node, *relations: str) -> Arc | None:
        """Its last arc of the first of these relations that it has: so not to an outer subject."""
        for relation in relations:
            if found := self._dependents.get((head, relation)):
                return Arc(head, found[-1], self.heads[found[-1]][head])
        return None
