"""`--merge`: a branch is not taken if it leads to a place that a better derivation has reached.

For a list of K trees, a place holds K derivations with different arcs. The network sees a state's
history, so the loser might have won later, and no search is exact under this.

`states`, `nodes` and `scores` are as in `decoding.nodes`. `visits` (rows,) of `VISIT` shares their
row numbers. `kept` is K.
"""

from typing import NamedTuple

import numpy as np

from hbparse.arrays import Float32s, Int64s, Records, as_int
from hbparse.decoding.nodes import (
    ACTION,
    BRANCH,
    NO_ACTION,
    PARENT,
    best_untried,
    next_action,
    write_branch,
)
from hbparse.kernels.jit import compiled, inner_loop
from hbparse.transitions.actions import START
from hbparse.transitions.places import arcs_after, place_after
from hbparse.transitions.states import GUARD_ROW, is_final

VISIT = np.dtype(
    [
        ("place", np.int64),
        # States with the same first unread token form a list, which starts in that token's row.
        ("earlier", np.int64),
        # In a sentence's token rows, two to a row: 1 - V for the best state at each depth, so
        # that 0 is none.
        ("leaders", np.float64, 2),
    ]
)


class Merging(NamedTuple):
    kept: int
    spread: float  # how far a derivation may fall behind the best one of its length


@inner_loop
def _leader(states: Records, row: int, depth: int) -> tuple[int, int]:
    """Where in `leaders` that depth of the row's sentence is. With SWAP, it may be nowhere."""
    token = states[row].first + depth // 2
    return token if token <= states[row].root else GUARD_ROW, depth % 2


@inner_loop
def record(states: Records, nodes: Records, visits: Records, rows: Int64s) -> None:
    """Note the new states `rows`."""
    for row in rows:
        state = states[row]
        if state.action == START:
            continue
        place, unread = place_after(states, as_int(state.parent), as_int(state.action))
        visits[row].place, visits[row].earlier = place, visits[unread].earlier
        visits[unread].earlier = row
        token, half = _leader(states, row, as_int(state.depth))
        best = visits[token].leaders[half]
        if token != GUARD_ROW and (best == 0 or 1 - nodes[row].score < best):
            visits[token].leaders[half] = 1 - nodes[row].score


@inner_loop
def _floor(states: Records, visits: Records, row: int, spread: float) -> float:
    """The least V that a child of the row may have."""
    token, half = _leader(states, row, states[row].depth + 1)
    best: float = visits[token].leaders[half]
    return 1 - best - spread if best else -np.inf


@inner_loop
def _is_outdone(
    states: Records, nodes: Records, visits: Records, row: int, action: int, score: float, kept: int
) -> bool:
    """Whether the branch, whose V is `score`, leads to a place that is full of better ones."""
    place, unread = place_after(states, row, action)
    arcs = arcs_after(states, row, action) if kept > 1 else 0
    other, better = visits[unread].earlier, 0
    while other != GUARD_ROW:
        if visits[other].place == place and nodes[other].score >= score:
            better += 1
            parent, taken = as_int(states[other].parent), as_int(states[other].action)
            if better == kept or arcs_after(states, parent, taken) == arcs:
                return True
        other = visits[other].earlier
    return False


@compiled
def unmerged_moves(
    states: Records,
    nodes: Records,
    scores: Float32s,
    visits: Records,
    moves: Int64s,
    kept: int,
    spread: float,
) -> tuple[Int64s, Int64s]:
    """Of the descents' next moves (n, 2), those that go on, and the rows where the others end."""
    going, ended = np.empty((len(moves), 2), np.int64), np.empty(len(moves), np.int64)
    count = 0
    for i in range(len(moves)):
        row, action = moves[i, PARENT], moves[i, ACTION]
        score = nodes[row].score + scores[row, action]
        is_behind = score < _floor(states, visits, row, spread)
        if is_behind or _is_outdone(states, nodes, visits, row, action, score, kept):
            ended[i - count] = row
        else:
            going[count, PARENT], going[count, ACTION] = row, action
            count += 1
    return going[:count], ended[: len(moves) - count]


@compiled
def unmerged_side_branches(
    states: Records,
    nodes: Records,
    scores: Float32s,
    visits: Records,
    start: int,
    tip: int,
    bound: float,
    kept: int,
    spread: float,
) -> Records:
    """As `nodes.side_branches`, but each is the best that does not merge. A descent that merged
    has an untried action at its tip, too."""
    found, count, row = np.empty(states[tip].depth + 1, BRANCH), 0, as_int(tip)
    taken = as_int(NO_ACTION) if is_final(states, tip) else next_action(scores, tip, NO_ACTION)
    for _ in range(len(found)):
        floor = _floor(states, visits, row, spread)
        while taken != NO_ACTION:
            action = next_action(scores, row, taken)
            score = -np.inf if action == NO_ACTION else nodes[row].score + scores[row, action]
            if score <= bound or score < floor:
                break
            if not _is_outdone(states, nodes, visits, row, action, score, kept):
                write_branch(found[count], states, nodes, scores, row, action, taken)
                count += 1
                break
            taken = action
        if row == start:
            break
        row, taken = as_int(states[row].parent), as_int(states[row].action)
    return found[:count]


@compiled
def unmerged_best_branches(
    states: Records,
    nodes: Records,
    scores: Float32s,
    rows: Int64s,
    count: int,
    kept: int,
    spread: float,
) -> Records:
    """As `nodes.best_branches`, but without those that merge with a better one among them."""
    found, places, arcs = (
        np.empty(count, BRANCH),
        np.empty(count, np.int64),
        np.empty(count, np.int64),
    )
    untried, before, size = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64), 0
    for i in range(len(rows)):
        untried[i], before[i] = next_action(scores, rows[i], NO_ACTION), NO_ACTION
    while size < count:
        chosen, score = best_untried(nodes, scores, rows, untried)
        if chosen < 0 or (size and score < found[0].score - spread):
            break
        row, action = rows[chosen], untried[chosen]
        places[size] = place_after(states, row, action)[0]
        arcs[size] = arcs_after(states, row, action) if kept > 1 else 0
        better = 0
        for other in range(size):
            if places[other] == places[size]:
                better += kept if arcs[other] == arcs[size] else 1
        if better < kept:
            write_branch(found[size], states, nodes, scores, row, action, before[chosen])
            size += 1
        untried[chosen], before[chosen] = next_action(scores, row, action), action
    return found[:size]
