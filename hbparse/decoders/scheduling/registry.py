"""Every decoder. A new one is its own file and an entry here."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from hbparse.late_imports import imported


@dataclass(frozen=True)
class Decoder:
    path: str  # "module:function"; imported when needed, so that `--help` does not load Numba
    reads: tuple[str, ...] = ()  # the options that apply to it but not to every decoder

    is_solver: bool = field(default=False, kw_only=True)  # then it obeys --at-most-one by itself

    @property
    def function(self) -> Any:
        return imported(f"hbparse.decoders.{self.path}")


@dataclass(frozen=True)
class TransitionDecoder(Decoder):
    """Its function is a `search.scorer.Search`."""

    family = "transition"  # names its calibration in a model
    breadth: Callable[[int], int] = (
        math.isqrt
    )  # states scored a transition on a hard sentence, by b
    proves: bool = False


@dataclass(frozen=True)
class GraphDecoder(Decoder):
    """Its function takes a `graph.problem.Problem`, and returns a tree or None."""

    family = "graph"
    projective: bool = False
    cubic: bool = True  # or slower
    needs_siblings: bool = False

    @property
    def has_full_score(self) -> bool:
        """Whether it uses grandparents and arities, where a model has them."""
        return "arity_weight" in self.reads


def _half(b: int) -> int:
    return (b + 1) // 2


_SEARCH = ("b", "guidance", "n_best")
_PRUNED = ("min_marginal",)
_FULL = (*_PRUNED, "grandparent_weight", "arity_weight")
DECODERS: dict[str, TransitionDecoder | GraphDecoder] = {
    "greedy": TransitionDecoder("search.greedy:greedy", ("guidance",), lambda b: 1),
    "beam": TransitionDecoder("search.beam:beam", (*_SEARCH, "merge"), lambda b: b),
    "dynamic-beam": TransitionDecoder(
        "search.beam:dynamic_beam", (*_SEARCH, "prune", "merge"), _half
    ),
    "selectional": TransitionDecoder("search.selectional:selectional", (*_SEARCH, "margin")),
    "backtrack": TransitionDecoder(
        "search.backtrack:backtrack", (*_SEARCH, "cutoff", "heuristic", "merge"), _half
    ),
    "bounded": TransitionDecoder("search.bounded:bounded", _SEARCH, proves=True),
    "eisner": GraphDecoder("graph.eisner:decode", projective=True),
    "mst": GraphDecoder("graph.mst:decode", cubic=False),
    "eisner2": GraphDecoder(
        "graph.eisner:decode_second_order", _PRUNED, projective=True, needs_siblings=True
    ),
    "hill-climb": GraphDecoder("graph.hill_climb:decode", _FULL, needs_siblings=True),
    # The integer program starts from this tree, and runs only where it could do better.
    "ilp": GraphDecoder("graph.ilp:starting_tree", (*_FULL, "time_limit"), is_solver=True),
    "anneal": GraphDecoder(
        "graph.anneal:decode", (*_FULL, "sweeps", "cooling", "seed"), needs_siblings=True
    ),
    "gap1": GraphDecoder("graph.gap1:decode", (*_PRUNED, "max_work")),
}


@cache
def readers_of(option: str) -> list[str]:
    """The decoders to which an option applies; none if it applies to all."""
    return [name for name, decoder in DECODERS.items() if option in decoder.reads]
