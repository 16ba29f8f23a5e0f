"""A batch of sentences, as the numbers that a network reads."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hbparse.arrays import Int64s

# A row a type. The name of the input decides the dtype: ids if it is learned, floats if frozen.
InputValues = NDArray[Any]


@dataclass
class Tokens:
    """Sentences laid end to end: one guard token, then each sentence's words and its ROOT.

    Tokens with the same form and tag share a *type*, and what depends on the type alone is
    computed once.
    """

    lengths: Int64s  # (sentences,): their words, without ROOT
    types: Int64s  # (tokens,): each one's row in each of the inputs
    inputs: dict[str, InputValues]  # by name; see `model.inputs`

    @cached_property
    def roots(self) -> Int64s:
        return np.cumsum(self.lengths + 1)

    @cached_property
    def starts(self) -> Int64s:
        return self.roots - self.lengths

    @cached_property
    def words(self) -> Int64s:
        """The tokens that are neither the guard nor a ROOT."""
        before = np.arange(1, len(self.lengths) + 1).repeat(self.lengths)
        return np.arange(len(before)) + before

    def neighbours(self, backwards: bool) -> Int64s:
        """For each token, the one read just before it; every sentence starts from the guard."""
        before = np.arange(len(self.types)) + (1 if backwards else -1)
        before[self.roots if backwards else self.starts] = 0
        before[0] = -1
        return before
