"""Parser states as immutable rows of one table, so that a rewind costs nothing.

The table's first rows are the tokens of `model.tokens.Tokens` (row 0 is the guard); the rest
are states. Each transition pushes exactly one stack cell, so a state's row is also that cell,
and the network keeps its vectors under the same row numbers. A reduce's row is also the subtree
that it builds, and a SWAP's row is also the buffer cell that it makes.

Wherever a function takes `states`, it is this table: (rows,) of `STATE`.
"""

from typing import Annotated, NamedTuple

import numpy as np

from hbparse.arrays import Int64s, Records, as_int
from hbparse.decoders.transitions.actions import (
    FIRST_ARC,
    LEFT_MOVE,
    RIGHT_MOVE,
    ROOT_MOVE,
    SHIFT,
    SHIFT_MOVE,
    START,
    SWAP,
    SWAP_MOVE,
    is_left_arc,
    label_of,
)
from hbparse.network.kernels.jit import compiled, inner_loop
from hbparse.network.kernels.structs import ArrayOf

GUARD_ROW = 0
_MULTIPLIER = 0x2545F4914F6CDD1D
_NUMBERS = (
    "first",  # the sentence's first token
    "root",  # and its last, ROOT
    # As a state:
    "parent",
    "action",  # that led here
    "depth",  # transitions so far
    "height",  # of the stack
    "top",  # the item (token or subtree) on top of the stack
    "below",  # the stack cell beneath it
    "front",  # the first buffer cell
    "front_word",  # the head token of the item there
    # As a buffer cell:
    "queued",  # its item
    "behind",  # the next cell
    # As an item, and for a state that of its `top`:
    "word",  # the head token
    "head",  # the two items that a reduce joined
    "dependent",
)
# `stack_hash` is of the stack's words.
STATE = np.dtype([("stack_hash", np.int64), *((name, np.int32) for name in _NUMBERS)], align=True)
States = Annotated[Records, ArrayOf(STATE)]


def state_table(lengths: Int64s, capacity: int) -> Records:
    """Token rows for sentences of these lengths, and room for `capacity` states."""
    roots = np.cumsum(lengths + 1)
    count = roots[-1] + 1
    states = np.zeros(count + capacity, STATE)
    states["word"][:count] = states["queued"][:count] = np.arange(count)
    states["behind"][1:count] = np.arange(2, count + 1)
    states["behind"][roots] = GUARD_ROW
    states["root"][1:count] = np.repeat(roots, lengths + 1)
    states["first"][1:count] = np.repeat(roots - lengths, lengths + 1)
    return states


@inner_loop
def mixed(key: int, value: int) -> int:
    """A hash of both."""
    key = (key + value + 1) * _MULTIPLIER  # it wraps at 64 bits
    return key ^ (key >> 29 & 0x7FFFFFFFF)


@inner_loop
def moves_allowed(height: int, top: int, second: int, front: int, root: int, multi: bool) -> int:
    """The legal kinds of move, given the top two stack words and the first buffer word.

    ROOT is shifted last, over a single tree unless `multi`; SWAP only ever undoes the original
    order of two words. So every legal sequence ends, and ends in a tree.
    """
    if top == root:
        return ROOT_MOVE if height > 1 else 0
    moves = SHIFT_MOVE if front != root or height == 1 or multi else 0
    if height > 1:
        moves |= LEFT_MOVE | RIGHT_MOVE | (SWAP_MOVE if second < top else 0)
    return moves


@inner_loop
def legal_moves(states: Records, row: int, multi_root: bool) -> int:
    """The legal kinds of move in that state, as bits."""
    state = states[row]
    second = states[state.below].word
    return moves_allowed(state.height, state.word, second, state.front_word, state.root, multi_root)


@inner_loop
def is_final(states: Records, row: int) -> bool:
    """Whether ROOT alone is left, on the stack."""
    return bool(states[row].height == 1 and states[row].word == states[row].root)


@inner_loop
def apply_action(states: Records, parent: int, action: int, row: int) -> None:
    """Write to `row` the state that follows `parent`. START follows any token of a sentence."""
    old, new = states[parent], states[row]
    new.first, new.root, new.action = old.first, old.root, action
    if action == START:
        new.parent = new.below = new.top = new.word = GUARD_ROW
        new.depth = new.height = new.stack_hash = 0
        new.front = new.front_word = old.first
        return
    new.parent, new.depth, second = parent, old.depth + 1, states[old.below]
    if action == SHIFT:
        new.top, new.front = states[old.front].queued, states[old.front].behind
        new.below, new.height, new.word = parent, old.height + 1, old.front_word
    elif action == SWAP:
        new.top, new.front, new.queued, new.behind = old.top, row, second.top, old.front
        new.below, new.height, new.word = second.below, old.height - 1, old.word
    else:
        head, dependent = (old, second) if is_left_arc(action) else (second, old)
        new.top, new.front, new.head, new.dependent = row, old.front, head.top, dependent.top
        new.below, new.height, new.word = second.below, old.height - 1, head.word
    new.front_word = states[states[new.front].queued].word
    new.stack_hash = mixed(states[new.below].stack_hash, as_int(new.word))


def context_words(states: Records, rows: Int64s) -> Int64s:
    """(4, rows): for each state in `rows`, the top three stack words, then the first buffer word;
    the guard where there is none."""
    words, below = states["word"], states["below"]
    stack = words[rows], words[below[rows]], words[below[below[rows]]]
    return np.array([*stack, states["front_word"][rows]], np.int64)


@inner_loop
def live_words(states: Records, row: int, words: Int64s) -> int:
    """Write to `words` (tokens,) the stack's words, bottom first, then the buffer's, and return how
    many there are."""
    count: int = states[row].height
    cell = row
    for level in range(count - 1, -1, -1):
        words[level] = states[cell].word
        cell = states[cell].below
    cell = states[row].front
    while cell != GUARD_ROW:
        words[count] = states[states[cell].queued].word
        count += 1
        cell = states[cell].behind
    return count


@compiled
def path(states: Records, row: int) -> Int64s:
    """(depth + 1,): the rows from the first state down to `row`."""
    rows = np.empty(states[row].depth + 1, np.int64)
    for depth in range(len(rows) - 1, -1, -1):
        rows[depth] = row
        row = states[row].parent
    return rows


class Arcs(NamedTuple):
    heads: Int64s  # (words,), numbered as in a CoNLL file
    labels: Int64s  # (words,)


def arcs(states: Records, leaf: int) -> Arcs:
    found = Arcs(*np.empty((2, states["root"][leaf] - states["first"][leaf]), np.int64))
    write_arcs(states, leaf, *found, 0)
    return found


@inner_loop
def write_arcs(states: Records, leaf: int, heads: Int64s, labels: Int64s, start: int) -> None:
    """Write a finished derivation's `Arcs` to `heads` and `labels` (any,), from `start` on."""
    first, root, row = states[leaf].first, states[leaf].root, leaf
    while row != GUARD_ROW:
        state = states[row]
        if state.action >= FIRST_ARC:
            word = start + states[state.dependent].word - first
            heads[word] = 0 if state.word == root else state.word - first + 1
            labels[word] = label_of(state.action)
        row = state.parent
