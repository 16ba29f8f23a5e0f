"""The decoders' names and settings, and which of them go together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields

from hbparse import limits
from hbparse.errors import HbparseError

TRANSITION_DECODERS = ("greedy", "beam", "dynamic-beam", "selectional", "backtrack", "bounded")
GRAPH_DECODERS = ("eisner", "mst", "eisner2", "hill-climb", "ilp")
DECODERS = TRANSITION_DECODERS + GRAPH_DECODERS
SIBLING_DECODERS = ("eisner2", "hill-climb")
HEURISTICS = ("authors", "prose")
BACKENDS = ("fast", "dynet")

DEFAULT_B = 8
_TRIES_A_TREE = 4  # for n-best lists: some tries are abandoned, and some repeat a tree

# The settings that only some decoders read.
_USED_BY = {
    "b": TRANSITION_DECODERS,
    "n_best": TRANSITION_DECODERS[1:],
    "cutoff": ("backtrack",),
    "heuristic": ("backtrack",),
    "prune": ("dynamic-beam",),
    "margin": ("selectional",),
    "guidance": TRANSITION_DECODERS,
    "min_marginal": (*SIBLING_DECODERS, "ilp"),
    "at_most_one": ("ilp",),
    "time_limit": ("ilp",),
}
_AS_IF_UNSET = {"b": DEFAULT_B, "n_best": 1, "at_most_one": []}


@dataclass(frozen=True)
class Options:
    """docs/decoders.md explains each; None stands for a default that depends on the others."""

    decoder: str = "bounded"
    b: int | None = None
    n_best: int | None = None
    scores: bool = False
    keep_heads: bool = False
    retag: bool = False
    cutoff: bool = False
    heuristic: str = HEURISTICS[0]
    prune: float = 0.1
    margin: float = 1.0
    guidance: float | None = None
    min_marginal: float = 1e-4
    at_most_one: Sequence[str] = ()
    time_limit: float = 5.0
    backend: str = BACKENDS[0]
    skip_invalid: bool = False

    def __post_init__(self) -> None:
        require_choice("decoder", self.decoder, DECODERS)
        require_choice("heuristic", self.heuristic, HEURISTICS)
        require_choice("backend", self.backend, BACKENDS)
        for name in ("b", "n_best"):
            require_count(name, getattr(self, name), limits.SEARCH_WIDTH)
        ceilings = {"prune": 1, "min_marginal": 1, "guidance": 100}
        for name in (*ceilings, "margin", "time_limit"):
            value, ceiling = getattr(self, name), ceilings.get(name, math.inf)
            if value is not None and not 0 <= value <= ceiling:
                raise HbparseError(f"{flag(name)} must be from 0 to {ceiling}, not {value}")
        for field in fields(self):
            value, users = getattr(self, field.name), _USED_BY.get(field.name, DECODERS)
            is_set = value not in (field.default, _AS_IF_UNSET.get(field.name))
            if is_set and self.decoder not in users:
                raise HbparseError(
                    f"{flag(field.name)} does not apply to the {self.decoder} decoder; "
                    f"use it with --decoder {' or '.join(users)}"
                )
        if self.cutoff and self.tree_count > 1:
            raise HbparseError("--cutoff stops at one tree; leave it out to use --n-best")

    @property
    def tree_count(self) -> int:
        return self.n_best or 1

    @property
    def width(self) -> int:
        return self.b or min(limits.SEARCH_WIDTH, max(DEFAULT_B, _TRIES_A_TREE * self.tree_count))


def flag(name: str) -> str:
    return "-b" if name == "b" else "--" + name.replace("_", "-")


def require_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise HbparseError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")


def require_count(name: str, value: int | None, limit: int) -> None:
    if value is not None and not (hasattr(value, "__index__") and 1 <= value <= limit):
        raise HbparseError(f"{flag(name)} must be from 1 to the limit of {limit:,}, not {value!r}")
