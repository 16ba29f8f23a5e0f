"""The enhanced graph, while the rules add to it."""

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


class _Heads(dict[Node, dict[Node, str]]):
    """With labels, by dependent. A word that is missing has only its basic arc."""

    def __init__(self, labels: list[str]) -> None:
        self._labels = labels

    def __missing__(self, word: Node) -> dict[Node, str]:
        return self.setdefault(word, {word.head: self._labels[word.id - 1]} if word.id else {})


class _Dependents(dict[tuple[Node, str], list[Node]]):
    """By head and relation. Where they are missing, they are the basic ones."""

    def __missing__(self, key: tuple[Node, str]) -> list[Node]:
        return self.setdefault(key, key[0].dependents(key[1]))


class Graph:
    """It starts as the basic tree, with these labels, and holds only what the rules have touched.

    Two words have at most one arc in each direction, and the first one stays.
    """

    def __init__(self, labels: list[str]) -> None:
        self.heads, self._dependents, self._size = _Heads(labels), _Dependents(), len(labels)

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
            if found := self._dependents[head, relation]:
                return Arc(head, found[-1], self.heads[found[-1]][head])
        return None
