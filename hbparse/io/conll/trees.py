"""Walks over a tree, in plain Python. `graph.walks` has those that compiled code needs.

Words count from 1. `heads[w - 1]` is word w's head: 0 for ROOT, or None where it is not known.
Only `cycles` may be given heads that have one.
"""

from collections.abc import Iterable, Iterator, Sequence

Heads = Sequence[int | None]


def ancestors(heads: Heads, word: int) -> Iterator[int]:
    """From the word's head up to the root, without ROOT."""
    while word := heads[word - 1] or 0:
        yield word


def children_of(heads: Heads) -> list[list[int]]:
    """Each word's dependents, in order, by its ID. Entry 0 has the words that no word heads."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads, 1):
        children[head or 0].append(word)
    return children


def with_descendants(children: Sequence[list[int]], words: Iterable[int]) -> list[int]:
    """Breadth first, so each head comes before its dependents."""
    found = list(words)
    for word in found:
        found += children[word]
    return found


def top_down(heads: Heads) -> list[int]:
    """All the words, those nearest to a root first."""
    children = children_of(heads)
    return with_descendants(children, children[0])


def nonprojective_arcs(heads: Sequence[int]) -> list[bool]:
    """For each word: does its arc pass over a word that is not its head's descendant?"""
    above = [{0, *ancestors(heads, word)} for word in range(1, len(heads) + 1)]
    return [
        any(head not in of_between for of_between in above[min(head, word) : max(head, word) - 1])
        for word, head in enumerate(heads, 1)
    ]


def cycles(heads: Heads) -> list[list[int]]:
    """The words on each cycle."""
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
