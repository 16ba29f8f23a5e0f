"""`walks.intrudes` for a tree whose heads change one at a time.

Counts are kept with the tree, from which one arc is judged in constant time, before or after a
change to another. They take O(n²) to make.
"""

from typing import NamedTuple

import numpy as np

from hbparse.arrays import Int32s, Int64s
from hbparse.decoders.graph.walks import passes_over_dependent
from hbparse.network.kernels.jit import compiled, inner_loop


class CountedTree(NamedTuple):
    heads: Int64s  # (nodes,); changed only by `reattach`
    descendants: Int32s  # (nodes, nodes + 1): [a, i] counts those of a, itself included, before i
    passing: Int64s  # (nodes,): the arcs that pass over each word from within its own arc's span


def counted(heads: Int64s) -> CountedTree:
    return CountedTree(heads, *_counts(heads))


@compiled
def _counts(heads: Int64s) -> tuple[Int32s, Int64s]:
    """The other fields of a `CountedTree` with these `heads`."""
    size = len(heads)
    descendants, passing = np.zeros((size, size + 1), np.int32), np.zeros(size, np.int64)
    for word in range(size):
        passing[word], ancestor = _passing(heads, heads[word], word), word
        while ancestor >= 0:
            descendants[ancestor, word + 1], ancestor = 1, heads[ancestor]
    for node in range(size):
        for position in range(size):
            descendants[node, position + 1] += descendants[node, position]
    return descendants, passing


@inner_loop
def _passing(heads: Int64s, head: int, word: int) -> int:
    """`CountedTree.passing[word]`, if the word had that head."""
    count = 0
    for other in range(1, len(heads)):
        count += passes_over_dependent(head, word, heads[other], other)
    return count


@inner_loop
def _passing_after(tree: CountedTree, word: int, moved: int, new_head: int) -> int:
    """`tree.passing[word]`, once `moved` is attached to `new_head`."""
    heads = tree.heads
    count: int = tree.passing[word]
    if new_head == heads[moved]:
        return count
    if word == moved:
        return _passing(heads, new_head, word)
    count += passes_over_dependent(heads[word], word, new_head, moved)
    return count - passes_over_dependent(heads[word], word, heads[moved], moved)


@inner_loop
def _descendants_in(tree: CountedTree, ancestor: int, start: int, stop: int) -> int:
    """How many of the nodes in [start, stop) descend from `ancestor`."""
    count: int = tree.descendants[ancestor, stop] - tree.descendants[ancestor, start]
    return count


@inner_loop
def _subtree_change(tree: CountedTree, node: int, moved: int, new_head: int) -> int:
    """1 if attaching `moved` to `new_head` brings its subtree under `node`, -1 if it takes the
    subtree away from there, or else 0."""
    old_head = tree.heads[moved]
    was_above = _descendants_in(tree, node, old_head, old_head + 1)
    return _descendants_in(tree, node, new_head, new_head + 1) - was_above


@inner_loop
def intrudes_after(tree: CountedTree, word: int, moved: int, new_head: int) -> bool:
    """Whether the word's arc would intrude if `moved` were attached to `new_head`, which may be its
    present head but not one of its descendants."""
    head = new_head if word == moved else tree.heads[word]
    start, stop = min(head, word) + 1, max(head, word)
    covered = _descendants_in(tree, head, start, stop)
    moving = _descendants_in(tree, moved, start, stop)
    if moving:
        covered += moving * _subtree_change(tree, head, moved, new_head)
    return covered < stop - start or _passing_after(tree, word, moved, new_head) > 0


@inner_loop
def reattach(tree: CountedTree, moved: int, new_head: int) -> None:
    """Give `moved` that head, and bring the counts up to date."""
    for node in range(1, len(tree.heads)):
        tree.passing[node] = _passing_after(tree, node, moved, new_head)
        change = _subtree_change(tree, node, moved, new_head)
        if change:
            for position in range(tree.descendants.shape[1]):
                tree.descendants[node, position] += change * tree.descendants[moved, position]
    tree.heads[moved] = new_head
