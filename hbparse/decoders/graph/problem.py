"""What a graph decoder is given. Each `decode` function in this package takes one."""

from collections.abc import Callable
from typing import NamedTuple

from hbparse.arrays import Float64s, Int64s
from hbparse.decoders.graph.full_score import Factors


class Schedule(NamedTuple):
    """For `anneal`."""

    sweeps: int
    cooling: float  # multiplies the temperature after each sweep
    seed: int


class Problem(NamedTuple):
    scores: Float64s  # (nodes, nodes): by head, then dependent
    factors: Callable[[], Factors]  # computed only if called
    min_marginal: float  # for `pruning`
    schedule: Schedule
    max_work: int  # for `gap1`


class TooMuchWorkError(Exception):
    """A decoder gave up. `fallback` is a cheaper decoder's tree."""

    def __init__(self, fallback: Int64s) -> None:
        self.fallback = fallback
