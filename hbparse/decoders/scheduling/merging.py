"""`--merge`: a branch is not taken if a better derivation has reached the same signature.

For a list of K trees, K derivations with different arcs may share one. The network sees a state's
history, so the loser might have won later, and no search is exact under this.
"""

import numpy as np

from hbparse.arrays import as_int
from hbparse.decoders.scheduling.tables import Tables
from hbparse.decoders.transitions.actions import START
from hbparse.decoders.transitions.signatures import arcs_hash, signature
from hbparse.decoders.transitions.states import GUARD_ROW, apply_action
from hbparse.network.kernels.jit import inner_loop


@inner_loop
def trial_child(tables: Tables, parent: int, action: int) -> int:
    """Make the state that the action leads to in the next free row, which stays free."""
    row, nodes = tables.free[tables.free_count - 1], tables.nodes
    apply_action(tables.states, parent, action, row)
    node = nodes[row]
    node.score = 0.0 if action == START else nodes[parent].score + tables.scores[parent, action]
    if tables.merged_limit:
        node.signature, node.unread = signature(tables.states, row)
    return as_int(row)


@inner_loop
def least_score(tables: Tables, row: int) -> float:
    """The least V that a child of the row may have."""
    state = tables.states[row]
    level = 2 * state.first + state.depth + 1  # with SWAP, a derivation may outgrow its `leaders`
    return tables.leaders[level] - tables.spread if level // 2 <= state.root else -np.inf


@inner_loop
def is_outdone(tables: Tables, row: int) -> bool:
    """Whether better derivations already fill the signature of a `trial_child`."""
    states, nodes, node = tables.states, tables.nodes, tables.nodes[row]
    other, better = as_int(nodes[node.unread].earlier) if tables.merged_limit else GUARD_ROW, 0
    while other != GUARD_ROW:
        if nodes[other].signature == node.signature and nodes[other].score >= node.score:
            better += 1
            if better == tables.merged_limit or arcs_hash(states, other) == arcs_hash(states, row):
                return True
        other = as_int(nodes[other].earlier)
    return False


@inner_loop
def record(tables: Tables, row: int) -> None:
    """Note a state that has been taken."""
    state, node = tables.states[row], tables.nodes[row]
    unread, level = tables.nodes[node.unread], 2 * state.first + state.depth
    node.earlier, unread.earlier = unread.earlier, row
    if level // 2 <= state.root and node.score > tables.leaders[level]:
        tables.leaders[level] = node.score
