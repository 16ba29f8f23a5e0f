"""All that a decoder sees: requests to yield, and a view of the tree grown so far.

A node is a parser state, and V, its score, is the sum of the action scores that lead to it. No
action score is positive. Scoring one node's actions is one *prediction*; a leaf needs none.
"""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol


class Branch(NamedTuple):
    """An action that has been scored but not taken."""

    score: float  # V(node) + the action's score
    node: int
    action: int
    depth: int  # the node's
    node_score: float
    gap: float  # how far it scores below the node's next better action


class Tip(NamedTuple):
    """The last node that a request made."""

    score: float
    node: int
    is_leaf: bool


class Descend(NamedTuple):
    """Take a branch, then the best action each time, up to a leaf. The reply is a Tip.

    The descent stops short where its next node would score `bound` or less.
    """

    branch: Branch
    bound: float = -math.inf


class Expand(NamedTuple):
    """Take each of these branches. The reply is a list of Tips, in the same order."""

    branches: Sequence[Branch]


class Judge(NamedTuple):
    """Ask the cutoff model about a leaf. The reply is the probability that it is correct."""

    leaf: int


class Scorer(Protocol):
    @property
    def origin(self) -> Branch:
        """The branch that leads to the sentence's first state."""

    def best_branches(self, nodes: Sequence[int], count: int) -> list[Branch]:
        """The best actions of these nodes taken together, best first."""

    def side_branches(self, taken: Branch, tip: Tip, bound: float = -math.inf) -> list[Branch]:
        """The next best action of each node from `taken` to `tip`, if it scores over `bound`."""

    def has_merged(self, branch: Branch) -> bool:
        """Whether a better derivation has since made the branch needless."""

    def path_scores(self, node: int) -> list[float]:
        """V at each depth on the way to a node."""

    def tree_key(self, leaf: int) -> bytes:
        """Equal for leaves whose derivations build the same tree."""


@dataclass(frozen=True)
class Settings:
    b: int
    n_best: int = 1
    prune: float = 0.0
    margin: float = math.inf
    heuristic: str = "authors"
    cutoff_threshold: float | None = None
    merge: bool = False  # then the scorer withholds some branches, and ends some descents early


class RoundResult(NamedTuple):
    leaves: list[Tip]  # distinct trees, best first
    proven: bool = False  # that no derivation scores better


Request = Descend | Expand | Judge
Search = Generator[Request, Any, RoundResult]
