"""What a graph decoder is given. Each `decode` function in this package takes one."""

from collections.abc import Callable
from typing import NamedTuple

from hbparse.arrays import Floats


class Problem(NamedTuple):
    scores: Floats
    sibling_factors: Callable[[], Floats]  # see `siblings`; computed only if called
    min_marginal: float  # for `pruning`
