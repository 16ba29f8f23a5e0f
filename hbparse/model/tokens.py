"""A batch of sentences, as the numbers that a network reads."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hbparse.arrays import Floats, Ints


@dataclass
class Tokens:
    """Sentences laid end to end: one guard token, then each sentence's words and its ROOT.

    Tokens with the same form and tag share a *type*, and what depends on the type alone is
    computed once.
    """

    lengths: Ints  # words a sentence, without ROOT
    types: Ints  # a token's row in each of the inputs
    inputs: dict[str, Ints | Floats]  # see `model.inputs`

    @cached_property
    def roots(self) -> Ints:
        return np.cumsum(self.lengths + 1)

    @cached_property
    def starts(self) -> Ints:
        return self.roots - self.lengths

    @cached_property
    def words(self) -> Ints:
        """The tokens that are neither the guard nor a ROOT."""
        return np.delete(np.arange(len(self.types)), [0, *self.roots])

    def neighbours(self, backwards: bool) -> Ints:
        """For each token, the one read just before it; every sentence starts from the guard."""
        before = np.arange(len(self.types)) + (1 if backwards else -1)
        before[self.roots if backwards else self.starts] = 0
        before[0] = -1
        return before
