"""Which moves keep given arcs within reach.

A move is allowed if a simple policy can finish the parse after it. The policy depends on the
configuration alone, so its own next move is always allowed, and no search meets a dead end.
Without SWAP it finishes whenever anything can. With SWAP it does so from the first state, but
after unusual swaps it may miss a way that exists.
"""

from typing import NamedTuple

import numpy as np

from hbparse.arrays import Bools, Int64s
from hbparse.decoders.transitions.actions import (
    LEFT_MOVE,
    RIGHT_MOVE,
    ROOT_MOVE,
    SHIFT_MOVE,
    SWAP_MOVE,
)
from hbparse.decoders.transitions.states import moves_allowed
from hbparse.network.kernels.jit import compiled

FREE = -1
_POLICY = 0  # as a first move: leave it to the policy


class Constraints(NamedTuple):
    """Each array is (tokens,)."""

    heads: Int64s  # a token, or FREE
    may_be_root: Bools  # whether ROOT may be its head
    rank: Int64s  # a word order in which the given arcs are projective
    swap: bool
    multi_root: bool


@compiled
def steps_to_finish(
    constraints: Constraints, words: Int64s, height: int, first_move: int, most: int
) -> int:
    """How many transitions the policy takes, starting with `first_move`; 0 if it cannot finish
    within `most`.

    `words` (live words,) are tokens: the stack's `height` words, then the buffer's, of which ROOT
    is the last.
    """
    needs_chosen_root = False
    for word in words[:-1]:
        needs_chosen_root |= not constraints.may_be_root[word] and constraints.heads[word] == FREE
    # The policy ignores `may_be_root` until the end. Where that can go wrong, try each one for it.
    for attempt in range(len(words) if needs_chosen_root else 1):
        chosen = words[attempt - 1] if attempt else FREE
        if attempt and not (constraints.heads[chosen] == FREE and constraints.may_be_root[chosen]):
            continue
        for sorting in range(1 if constraints.swap else 0, -1, -1):
            steps = _policy_steps(constraints, words, height, first_move, chosen, sorting > 0, most)
            if steps:
                return steps
    return 0


@compiled
def _policy_steps(
    constraints: Constraints,
    words: Int64s,
    height: int,
    move: int,
    chosen_root: int,
    sorting: bool,
    most: int,
) -> int:
    """Reduce whenever that breaks nothing; else swap towards `rank` if `sorting`; else shift.

    The arguments and the result are those of `steps_to_finish`. `chosen_root` is a token, or FREE.
    """
    root = first = words[-1]
    for word in words:
        first = min(first, word)
    # From here on words are counted from `first`. The stack is line[:height], the buffer line[at:].
    line = np.empty(len(words), np.int64)
    heads, waiting = np.empty(root - first + 1, np.int64), np.empty(root - first + 1, np.int64)
    for i in range(len(words)):
        line[i] = words[i] - first
        waiting[line[i]] = 0
    for word in words:
        head = root if word == chosen_root else constraints.heads[word]
        heads[word - first] = FREE if head == FREE else head - first
        if head != FREE:
            waiting[head - first] += 1
    root, at, rank = root - first, height, constraints.rank[first:]
    steps = 0
    while True:
        top = line[height - 1] if height else FREE
        second = line[height - 2] if height > 1 else FREE
        front = line[at] if at < len(line) else FREE
        legal = moves_allowed(height, top, second, front, root, constraints.multi_root)
        if not legal:
            return steps
        if height > 1:
            second_fits = heads[second] == top or heads[second] == FREE
            if top == root and not constraints.may_be_root[second + first]:
                second_fits = False
            if waiting[second] or not second_fits:
                legal &= ~(LEFT_MOVE | ROOT_MOVE)
            if waiting[top] or not (heads[top] == second or heads[top] == FREE):
                legal &= ~RIGHT_MOVE
        if move == _POLICY:
            if legal & SWAP_MOVE and not (sorting and rank[top] < rank[second]):
                legal &= ~SWAP_MOVE
            move = SWAP_MOVE if legal & SWAP_MOVE else SHIFT_MOVE
            move = legal & (LEFT_MOVE | ROOT_MOVE) or move
            move = legal & RIGHT_MOVE or move
        if not legal & move or steps == most:
            return 0
        if move == SHIFT_MOVE:
            line[height] = front
            height, at = height + 1, at + 1
        else:
            height -= 1
            line[height - 1], leaving = (second, top) if move == RIGHT_MOVE else (top, second)
            if move == SWAP_MOVE:
                at -= 1
                line[at] = leaving
            elif heads[leaving] != FREE:
                waiting[heads[leaving]] -= 1
        move, steps = _POLICY, steps + 1
