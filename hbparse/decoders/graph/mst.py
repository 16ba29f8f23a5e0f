"""Chu-Liu-Edmonds, in Tarjan's (1977) form for dense graphs: exact, non-projective, O(n²).

A group of words takes an arc from ROOT only if it has no other way in. That is the same as giving
those arcs a cost larger than any other, so one run finds the best tree with the fewest roots.
"""

import numpy as np

from hbparse.arrays import Float64s, Int32s, Int64s
from hbparse.decoders.graph.problem import Problem
from hbparse.network.kernels.jit import compiled

_UNSEEN, _ON_PATH, _DONE = range(3)


def mst(scores: Float64s) -> Int64s | None:
    heads = _chu_liu_edmonds(scores)
    return heads if len(heads) else None


@compiled
def _chu_liu_edmonds(scores: Float64s) -> Int64s:
    """The heads (nodes,), or an empty array if there is no tree.

    Groups are numbered from the words upwards; each contracted cycle is a new group.
    """
    size = len(scores)
    # For the group that a word represents: the best arc's score from each node, and the word that
    # it enters.
    incoming, entry = np.empty((size, size)), np.empty((size, size), np.int32)
    group_of, path = np.empty(size, np.int64), np.empty(size, np.int64)
    groups = np.empty((5, 2 * size), np.int64)
    representative, status, container, source, target = (
        groups[0],
        groups[1],
        groups[2],
        groups[3],
        groups[4],
    )
    for word in range(size):
        group_of[word] = representative[word] = word
        status[word], container[word] = _UNSEEN if word else _DONE, -1
        for head in range(size):
            incoming[word, head], entry[word, head] = scores[head, word], word
    count = size
    for start in range(1, size):
        group, length = start, 0
        while status[group] == _UNSEEN:
            status[group], path[length] = _ON_PATH, group
            length += 1
            row = representative[group]
            head = _best_source(incoming[row], group_of, group)
            best = incoming[row, head]
            if best == -np.inf:
                return path[:0]
            source[group], target[group] = head, entry[row, head]
            for other in range(size):
                incoming[row, other] -= best  # now the cost of switching to that arc
            group = group_of[head]
            if status[group] == _ON_PATH:
                member = -1
                while member != group:
                    length -= 1
                    member = path[length]
                    container[member] = count
                    _merge_rows(incoming, entry, representative[member], row)
                for word in range(size):
                    if container[group_of[word]] == count:
                        group_of[word] = count
                representative[count], status[count], container[count] = row, _UNSEEN, -1
                group = count
                count += 1
        for i in range(length):
            status[path[i]] = _DONE
    return _expand(container[:count], source, target, size)


@compiled
def _best_source(incoming: Float64s, group_of: Int64s, group: int) -> int:
    """The word outside the group with the best arc into it, or else ROOT. `incoming` (nodes,)
    scores those arcs, and `group_of` (nodes,) gives each node's outermost group."""
    found, best = 0, -np.inf
    for head in range(1, len(incoming)):
        if incoming[head] > best and group_of[head] != group:
            found, best = head, incoming[head]
    return found


@compiled
def _merge_rows(incoming: Float64s, entry: Int32s, member: int, into: int) -> None:
    """Row `into` takes each arc for which row `member` scores better. `incoming` and `entry` are
    (nodes, nodes), by a group's representative and then by head."""
    for head in range(len(incoming)):
        if incoming[member, head] > incoming[into, head]:
            incoming[into, head], entry[into, head] = (
                incoming[member, head],
                entry[member, head],
            )


@compiled
def _expand(container: Int64s, source: Int64s, target: Int64s, size: int) -> Int64s:
    """Outermost first, a group's arc overrides those of the groups inside it that it enters.

    Each array has an entry a group: the group that contains it, and the head and dependent of its
    arc. Returns what `_chu_liu_edmonds` does.
    """
    heads, overridden = np.empty(size, np.int64), np.empty(len(container), np.int64)
    for group in range(len(container)):
        overridden[group] = 0
    heads[0], roots = -1, 0
    for group in range(len(container) - 1, 0, -1):
        if not overridden[group]:
            inner = target[group]
            heads[inner] = source[group]
            roots += source[group] == 0
            while inner != group:
                overridden[inner] = 1
                inner = container[inner]
    return heads if roots == 1 else heads[:0]


def decode(problem: Problem) -> Int64s | None:
    return mst(problem.scores)
