"""Compiled questions about a tree's shape.

`heads` (nodes,) gives each node's head. It may be a forest, with -1 where a word has no head yet.
"""

import numpy as np

from hbparse.arrays import Bools, Int64s
from hbparse.network.kernels.jit import compiled, inner_loop


@inner_loop
def descends(heads: Int64s, word: int, ancestor: int) -> bool:
    """Whether following `heads` from the word reaches `ancestor`. A word descends from itself."""
    while word > 0 and word != ancestor:
        word = heads[word]
    return word == ancestor


@compiled
def closes_cycle(heads: Int64s, words: Int64s, candidates: Int64s) -> Bools:
    """(words, k): whether attaching each of `words` to each of its k `candidates` makes a cycle."""
    closes = np.empty(candidates.shape, np.bool_)
    for i in range(len(words)):
        for k in range(candidates.shape[1]):
            closes[i, k] = descends(heads, candidates[i, k], words[i])
    return closes


@inner_loop
def crosses(heads: Int64s, head: int, word: int) -> bool:
    """Whether that arc crosses one of `heads`, or passes over a word that has no head yet."""
    low, high = min(head, word), max(head, word)
    for other in range(1, len(heads)):
        if low < other < high:
            if not low <= heads[other] <= high:
                return True
        elif other != low and other != high and low < heads[other] < high:
            return True
    return False


@inner_loop
def passes_over_dependent(head: int, word: int, one: int, other: int) -> bool:
    """Whether an arc between `one` and `other` starts between `head` and `word`, and ends on the
    far side of `word`."""
    low, high = min(one, other), max(one, other)
    return (low < word) & (word < high) & ((head < low) if head < word else (high < head))


@inner_loop
def intrudes(heads: Int64s, head: int, word: int) -> bool:
    """Whether the arc is one that the UD validator forbids for punctuation: it spans a word that
    does not descend from its head, or an arc from a word that it spans passes over `word`."""
    low, high = min(head, word), max(head, word)
    for other in range(1, len(heads)):
        above = heads[other]
        if passes_over_dependent(head, word, above, other):
            return True
        # A word whose head is within the span descends from `head` if that head does.
        leaves_span = low < other < high and not low <= above <= high
        if leaves_span and not (descends(heads, above, head) or descends(heads, above, word)):
            return True
    return False
