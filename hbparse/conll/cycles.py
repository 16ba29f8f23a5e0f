"""Cycles in a proposed tree."""

from collections.abc import Sequence


def cycles(heads: Sequence[int | None]) -> list[list[int]]:
    """The words on each cycle. `heads[w - 1]` is word w's head, 0 for ROOT or None if unknown."""
    reached_from, found = [0] * (len(heads) + 1), []
    for start in range(1, len(heads) + 1):
        word: int | None = start
        walk = []
        while word and not reached_from[word]:
            reached_from[word] = start
            walk.append(word)
            word = heads[word - 1]
        if word and reached_from[word] == start:
            found.append(walk[walk.index(word) :])
    return found
