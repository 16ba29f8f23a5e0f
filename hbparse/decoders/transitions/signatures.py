"""Hashes of a state, for telling when two derivations meet.

Two states have the same *signature* when their stacks hold the same heads and their buffers the
same words. What can still be built is then the same (Huang and Sagae 2010).
"""

from hbparse.arrays import Records, as_int
from hbparse.decoders.transitions.actions import FIRST_ARC, SWAP, label_of
from hbparse.decoders.transitions.states import GUARD_ROW, mixed
from hbparse.network.kernels.jit import inner_loop

_BETWEEN = 0  # the stack's words and the buffer's; no word is in the guard's row


@inner_loop
def signature(states: Records, row: int) -> tuple[int, int]:
    """The state's signature, and its first unread token."""
    key, cell = mixed(states[row].stack_hash, _BETWEEN), as_int(states[row].front)
    while states[cell].action == SWAP:
        key, cell = (
            mixed(key, as_int(states[states[cell].queued].word)),
            as_int(states[cell].behind),
        )
    return mixed(key, cell), as_int(states[row].root) if cell == GUARD_ROW else cell


@inner_loop
def arcs_hash(states: Records, row: int) -> int:
    """Of the state's set of labelled arcs, in whatever order they were built."""
    total = 0
    while row != GUARD_ROW:
        state = states[row]
        if state.action >= FIRST_ARC:
            arc = mixed(mixed(0, as_int(state.word)), as_int(states[state.dependent].word))
            total += mixed(arc, label_of(state.action))
        row = as_int(state.parent)
    return total
