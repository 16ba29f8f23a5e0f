"""A request, as it was written. docs/find.md describes the language."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

NAME_FEATURES = ("entity", "name")  # the type and the text of the name that a word is in


class Values(Protocol):
    """A set of strings, or a regular expression."""

    def __contains__(self, value: object, /) -> bool: ...

    def __hash__(self) -> int: ...


class Test(NamedTuple):
    """Of one feature of a word or of a label, or of one comment of a sentence."""

    feature: str
    values: Values | None = None  # None: any, so long as it has one
    is_negated: bool = False  # with values, it has another; without, it has none

    def accepts(self, value: str | None) -> bool:
        if self.values is None:
            return (value is None) == self.is_negated
        return value is not None and (value in self.values) != self.is_negated


class Node(NamedTuple):
    name: str
    alternatives: list[list[Test]]  # a word must pass all the tests of one of them


class Edge(NamedTuple):
    head: str
    dependent: str
    tests: tuple[Test, ...] = ()  # of the features `label`, `1` and `2`
    is_enhanced: bool = False  # then it is an arc of DEPS
    name: str | None = None


class Relation(NamedTuple):
    """Between two words, two named edges, or one of each."""

    kind: str  # a key of `relations.RELATIONS`
    left: str
    right: str
    operator: str = ""
    operands: tuple[str, str] | int = 0  # the two features that are compared, or a distance


@dataclass
class Item:
    """The clauses between one pair of braces."""

    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    names: dict[str, None] = field(default_factory=dict)  # of its words, in the order written


@dataclass
class Request:
    pattern: Item = field(default_factory=Item)  # all the `pattern` items together
    required: list[Item] = field(default_factory=list)  # `with`
    forbidden: list[Item] = field(default_factory=list)  # `without`
    comments: list[Test] = field(default_factory=list)  # `global`
    is_projective: list[bool] = field(default_factory=list)  # likewise

    @property
    def items(self) -> list[Item]:
        return [self.pattern, *self.required, *self.forbidden]

    @property
    def edges(self) -> list[Edge]:
        return [edge for item in self.items for edge in item.edges]

    @property
    def needs_deps(self) -> bool:
        return any(edge.is_enhanced for edge in self.edges)

    @cached_property
    def features(self) -> set[str]:
        """Of words: all that it reads."""
        nodes = (node for item in self.items for node in item.nodes)
        tested = {test.feature for node in nodes for tests in node.alternatives for test in tests}
        compared = (r.operands for item in self.items for r in item.relations)
        return tested.union(*(pair for pair in compared if isinstance(pair, tuple)))

    @cached_property
    def needs_names(self) -> bool:
        return not self.features.isdisjoint(NAME_FEATURES)

    @property
    def needs_ancestors(self) -> bool:
        return any(r.kind == "dominates" for item in self.items for r in item.relations)

    @property
    def needs_trees(self) -> bool:
        return bool(self.edges or self.is_projective) or self.needs_ancestors


def is_exclusive(name: str) -> bool:
    """Whether its word must differ from every other name's. Each `*` gets a name ending in `$`."""
    return not name.endswith("$")
