"""Hashes of what a transition leads to, for telling when two derivations meet.

Two derivations are in the same *place* when their stacks hold the same heads and their buffers the
same words. What can still be built is then the same (Huang and Sagae 2010).
"""

from hbparse.arrays import Records, as_int
from hbparse.kernels.jit import inner_loop
from hbparse.transitions.actions import FIRST_ARC, SHIFT, SWAP, is_left_arc, label_of
from hbparse.transitions.states import GUARD_ROW, buffer_word, stack_word

_MULTIPLIER = 0x2545F4914F6CDD1D
_BETWEEN = 0  # the stack's words and the buffer's; no word is in the guard's row


@inner_loop
def _mixed(state: int, value: int) -> int:
    state = (state + value + 1) * _MULTIPLIER  # it wraps at 64 bits
    return state ^ (state >> 29 & 0x7FFFFFFFF)


@inner_loop
def place_after(states: Records, row: int, action: int) -> tuple[int, int]:
    """Of the state that the action would lead to: its place, and its first unread token."""
    below, front = as_int(states[row].below), as_int(states[row].front)
    top, second = stack_word(states, row), stack_word(states, below)
    if action == SHIFT:
        place, cell = _mixed(0, buffer_word(states, front)), row
        front = as_int(states[front].behind)
    else:
        place = _mixed(0, top if action == SWAP or is_left_arc(action) else second)
        cell = as_int(states[below].below)
    while states[cell].height:
        place, cell = _mixed(place, stack_word(states, cell)), as_int(states[cell].below)
    place = _mixed(place, _BETWEEN)
    if action == SWAP:
        place = _mixed(place, second)
    while states[front].action == SWAP:
        place, front = _mixed(place, buffer_word(states, front)), as_int(states[front].behind)
    return _mixed(place, front), as_int(states[row].root) if front == GUARD_ROW else front


@inner_loop
def arcs_after(states: Records, row: int, action: int) -> int:
    """Of the set of labelled arcs that there would then be, in whatever order they were built."""
    total = 0
    while row != GUARD_ROW:
        if action >= FIRST_ARC:
            top, second = stack_word(states, row), stack_word(states, states[row].below)
            head, dependent = (top, second) if is_left_arc(action) else (second, top)
            total += _mixed(_mixed(_mixed(0, head), dependent), label_of(action))
        row, action = as_int(states[row].parent), as_int(states[row].action)
    return total
