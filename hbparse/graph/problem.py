"""What a graph decoder is given. Each `decode` function in this package takes one."""

from collections.abc import Callable
from typing import NamedTuple

from hbparse.arrays import Floats, Ints
from hbparse.graph.full_score import Factors


class Schedule(NamedTuple):
    """For `anneal`."""

    sweeps: int
    cooling: float  # multiplies the temperature after each sweep
    seed: int


class Problem(NamedTuple):
    scores: Floats
    factors: Callable[[], Factors]  # computed only if called
    min_marginal: float  # for `pruning`
    schedule: Schedule
    max_work: int  # for `gap1`


class TooMuchWorkError(Exception):
    """A decoder gave up. It offers a cheaper decoder's tree instead."""

    def __init__(self, fallback: Ints) -> None:
        self.fallback = fallback
