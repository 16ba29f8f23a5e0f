"""Compiled operations on search trees, which are rows of `scheduling.tables.Tables`."""

from typing import Any

import numpy as np

from hbparse.arrays import Float32s, Int64s, as_int
from hbparse.decoders.scheduling.merging import is_outdone, least_score, record, trial_child
from hbparse.decoders.scheduling.tables import Tables
from hbparse.decoders.transitions.actions import SHIFT
from hbparse.decoders.transitions.signatures import arcs_hash
from hbparse.decoders.transitions.states import GUARD_ROW, is_final, legal_moves
from hbparse.network.kernels.bound import call_bound
from hbparse.network.kernels.generated import fill_row, prefetch_row
from hbparse.network.kernels.jit import compiled, inner_loop
from hbparse.network.kernels.reductions import NONE, next_largest, write_log_softmax

NO_ACTION = NONE


@inner_loop
def add_descent(tables: Tables, parent: int, action: int, bound: float, may_merge: int) -> bool:
    """Take the action, as the next node of a descent. If `may_merge`, it is refused where it falls
    too far behind, or is outdone.

    Given a `last_action`, a state with one tree and no words left has no choice ahead of it, and is
    scored here.
    """
    row, unscored = trial_child(tables, parent, action), tables.unscored
    state, node = tables.states[row], tables.nodes[row]
    if tables.merged_limit:
        if may_merge and (node.score < least_score(tables, parent) or is_outdone(tables, row)):
            return False
        record(tables, row)
    descent, sentence = tables.descents[tables.descent_count], tables.nodes[state.root]
    descent.node, descent.bound, node.older, sentence.older = row, bound, sentence.older, row
    tables.free_count -= 1
    tables.descent_count += 1
    if is_final(tables.states, row):
        return True
    last, root_is_next = tables.unscored_count, state.height == 1 and state.front_word == state.root
    if tables.last_action != NO_ACTION and (root_is_next or state.word == state.root):
        fill_row(tables.scores, row, np.float32(-np.inf))
        tables.scores[row, SHIFT if root_is_next else tables.last_action] = 0
        unscored[last] = row
    else:
        unscored[last], unscored[tables.network_count] = unscored[tables.network_count], row
        tables.network_count += 1
    tables.unscored_count += 1
    sentence.predictions += 1
    return True


@inner_loop
def normalise(tables: Tables, logits: Float32s) -> None:
    """For the states that need the network, store the log-softmax over their legal actions.
    `logits` is (those or more, actions or more)."""
    for i in range(tables.network_count):
        row = tables.unscored[i]
        prefetch_row(tables.scores, tables.unscored[i + 2 if i + 2 < tables.network_count else i])
        legal = legal_moves(tables.states, row, tables.multi_root != 0)
        write_log_softmax(tables.scores, row, logits, i, tables.kinds, legal)


@inner_loop
def run_steps(tables: Tables, is_scored: int) -> int:
    """Score the descents' last nodes and `descend`, until some end or the free rows run short.
    Returns how many have ended. If the nodes are scored already, it takes one step."""
    while True:
        if not is_scored:
            states, rows = tables.states, tables.unscored
            call_bound(tables.network, states, tables.logits, rows[: tables.network_count])
            normalise(tables, tables.logits)
            for number in range(tables.adjustment_count):
                adjust = tables.second_adjustment if number else tables.first_adjustment
                call_bound(adjust, states, tables.scores, rows[: tables.unscored_count])
        ended = descend(tables)
        if ended or is_scored or tables.free_count <= tables.descent_count:
            return ended


@inner_loop
def descend(tables: Tables) -> int:
    """Take every descent's best action. Write those that end instead to `tips` and `tip_roots`, and
    count them."""
    states, nodes, scores, count = tables.states, tables.nodes, tables.scores, tables.descent_count
    tables.descent_count = tables.unscored_count = tables.network_count = ended = 0
    for i in range(count):  # apart, so as not to wait for each maximum
        tables.tip_roots[i] = next_largest(scores, tables.descents[i].node, NO_ACTION)
    for i in range(count):
        row, bound, action = tables.descents[i].node, tables.descents[i].bound, tables.tip_roots[i]
        is_leaf = is_final(states, row)
        goes_on = not is_leaf and nodes[row].score + scores[row, action] > bound
        if not (goes_on and add_descent(tables, row, action, bound, 1)):
            tip, tables.tip_roots[ended] = tables.tips[ended], states[row].root
            tip.score, tip.node, tip.is_leaf = nodes[row].score, row, is_leaf
            ended += 1
    return ended


@inner_loop
def is_needless(tables: Tables, row: int, action: int) -> bool:
    """Whether `add_descent` would refuse the branch."""
    child = trial_child(tables, row, action)
    return bool(tables.nodes[child].score < least_score(tables, row) or is_outdone(tables, child))


@inner_loop
def release(tables: Tables, root: int) -> None:
    """Free a sentence's rows."""
    row = tables.nodes[root].older
    while row != GUARD_ROW:
        tables.free[tables.free_count] = row
        tables.free_count += 1
        row = tables.nodes[row].older


@inner_loop
def write_path_scores(tables: Tables, row: int) -> int:
    """Count the states down to `row`. If `path_scores` has room, write the V of each there."""
    count = tables.states[row].depth + 1
    while row != GUARD_ROW and count <= len(tables.path_scores):
        tables.path_scores[tables.states[row].depth] = tables.nodes[row].score
        row = as_int(tables.states[row].parent)
    return as_int(count)


@inner_loop
def _write_branch(out: Any, tables: Tables, row: int, action: int, after: int) -> None:
    """Fill `out`, a `BRANCH`, for the action that ranks just below `after` in that row."""
    score, scores = tables.nodes[row].score, tables.scores
    out.score, out.node, out.action = score + scores[row, action], row, action
    out.depth, out.node_score = tables.states[row].depth, score
    out.gap = 0.0 if after == NO_ACTION else scores[row, after] - scores[row, action]


@inner_loop
def side_branches(tables: Tables, start: int, tip: int, bound: float) -> int:
    """Count the branches from `tip` back to `start`, and write as many as `tables.branches` holds.

    Each is its state's next best action that scores over `bound` and does not merge. The tip's best
    action counts as taken, since that is what ended the descent.
    """
    states, scores, count, row = tables.states, tables.scores, 0, tip
    taken = NO_ACTION if is_final(states, tip) else next_largest(scores, tip, NO_ACTION)
    while row != GUARD_ROW:
        floor, parent = least_score(tables, row), as_int(states[row].parent)
        prefetch_row(scores, as_int(states[parent].parent))
        while taken != NO_ACTION:
            action = next_largest(scores, row, taken)
            score = tables.nodes[row].score + scores[row, action]
            if action == NO_ACTION or score <= bound or score < floor:
                break
            if not is_outdone(tables, trial_child(tables, row, action)):
                if count < len(tables.branches):
                    _write_branch(tables.branches[count], tables, row, action, taken)
                count += 1
                break
            taken = action
        row, taken = GUARD_ROW if row == start else parent, as_int(states[row].action)
    return count


@compiled
def best_branches(tables: Tables, rows: Int64s, wanted: int) -> int:
    """Write to `tables.branches` the best actions of all `rows` together, best first, and count
    them. Left out are those that merge with a better one among them, or are too far behind."""
    states, nodes, scores, found = tables.states, tables.nodes, tables.scores, tables.branches
    untried, before = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64)
    keys, arcs, count = np.empty(wanted, np.int64), np.empty(wanted, np.int64), 0
    for i in range(len(rows)):
        untried[i], before[i] = next_largest(scores, rows[i], NO_ACTION), NO_ACTION
    while count < wanted:
        chosen, best = -1, -np.inf
        for i in range(len(rows)):
            if (
                untried[i] != NO_ACTION
                and nodes[rows[i]].score + scores[rows[i], untried[i]] > best
            ):
                chosen, best = i, nodes[rows[i]].score + scores[rows[i], untried[i]]
        if chosen < 0 or (count and best < found[0].score - tables.spread):
            break
        row, action, limit, better = rows[chosen], untried[chosen], tables.merged_limit, 0
        if limit:
            child = trial_child(tables, row, action)
            keys[count] = nodes[child].signature
            arcs[count] = arcs_hash(states, child) if limit > 1 else 0
            for other in range(count):
                if keys[other] == keys[count]:
                    better += limit if arcs[other] == arcs[count] else 1
        if not limit or better < limit:
            _write_branch(found[count], tables, row, action, before[chosen])
            count += 1
        untried[chosen], before[chosen] = next_largest(scores, row, action), action
    return count
