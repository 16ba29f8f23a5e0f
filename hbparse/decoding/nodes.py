"""Compiled operations on search trees.

Three tables share row numbers:

states  (rows,) of `transitions.states.STATE`
nodes   (rows,) of `NODE`
scores  (rows, actions): every action's score in a state; -inf for those that may not be taken

An argument called `rows` lists some of those numbers.
"""

from typing import Any

import numpy as np

from hbparse.arrays import Float32s, Int32s, Int64s, Records, as_int
from hbparse.kernels.generated import prefetch_row
from hbparse.kernels.jit import compiled, inner_loop
from hbparse.kernels.reductions import NONE, largest, log_total, next_largest
from hbparse.search.scorer import Branch, Tip
from hbparse.transitions.actions import SHIFT, START
from hbparse.transitions.states import (
    GUARD_ROW,
    apply_action,
    buffer_word,
    is_final,
    legal_moves,
    stack_word,
)

NODE = np.dtype(
    [
        ("score", np.float64),
        ("older", np.int32),  # the node made before it for the same sentence
        # A sentence's own fields, kept in the row of its ROOT token:
        ("predictions", np.int32),
        ("bound", np.float64),  # of its current descent
    ]
)
BRANCH, TIP = (np.dtype([*record.__annotations__.items()]) for record in (Branch, Tip))
PARENT, ACTION = range(2)  # the columns of a table of moves
NO_ACTION = NONE


@compiled
def add_children(
    states: Records, nodes: Records, scores: Float32s, moves: Int64s, rows: Int64s, last_action: int
) -> tuple[Int64s, int]:
    """Make in `rows` (n,) the children that `moves` (n, 2) lead to, each a parent and an action.
    Returns the rows that are not leaves, and how many of them, from the first, need the network.

    If `last_action` is the only way to attach ROOT, a state with one tree and no words left has no
    choice ahead of it, and is scored here.
    """
    inner, count, undecided = np.empty(len(rows), np.int64), 0, 0
    for i in range(len(rows)):
        parent, action, row = moves[i, PARENT], moves[i, ACTION], rows[i]
        apply_action(states, parent, action, row)
        node, sentence = nodes[row], nodes[states[row].root]
        node.score = 0.0 if action == START else nodes[parent].score + scores[parent, action]
        node.older, sentence.older = sentence.older, row
        if is_final(states, row):
            continue
        sentence.predictions += 1
        state = states[row]
        root_is_next = state.height == 1 and buffer_word(states, state.front) == state.root
        if last_action != NO_ACTION and (root_is_next or stack_word(states, row) == state.root):
            for other in range(scores.shape[1]):
                scores[row, other] = -np.inf
            scores[row, SHIFT if root_is_next else last_action] = 0
            inner[count] = row
        else:
            inner[count], inner[undecided] = inner[undecided], row
            undecided += 1
        count += 1
    return inner[:count], undecided


@inner_loop
def release(nodes: Records, root: int, free: Int64s, free_count: int) -> int:
    """Push a sentence's rows on the stack `free[:free_count]`, and return its new height."""
    row = nodes[root].older
    while row != GUARD_ROW:
        free[free_count] = row
        free_count += 1
        row = nodes[row].older
    return free_count


@inner_loop
def normalise(
    states: Records,
    scores: Float32s,
    rows: Int64s,
    logits: Float32s,
    moves: Int32s,
    multi_root: bool,
) -> None:
    """Store each state's log-softmax over its legal actions.

    `logits` (n, actions or more) belong to `rows` (n,), and `moves` is `Inventory.moves`.
    """
    impossible = np.float32(-np.inf)
    for i in range(len(rows)):
        prefetch_row(scores, rows[min(i + 2, len(rows) - 1)])
        legal, given, out = legal_moves(states, rows[i], multi_root), logits[i], scores[rows[i]]
        for action in range(len(out)):
            out[action] = given[action] if moves[action] & legal else impossible
        best = largest(scores, rows[i], len(out))
        excess = log_total(scores, rows[i], best)
        for action in range(len(out)):
            out[action] = (out[action] - best) - excess


@inner_loop
def next_action(scores: Float32s, row: int, after: int) -> int:
    """The action ranked just below `after`, or the best one if `after` is none.

    Nothing is sorted: most actions are never asked for.
    """
    ceiling = np.float32(np.inf) if after == NO_ACTION else scores[row, after]
    return as_int(next_largest(scores, row, after, ceiling))


@compiled
def descend(
    states: Records, nodes: Records, scores: Float32s, rows: Int64s
) -> tuple[Int64s, Int64s]:
    """The next moves (going on, 2) of the descents that go on from `rows`, and the rows (ended,)
    where one ends."""
    moves, ended = np.empty((len(rows), 2), np.int64), np.empty(len(rows), np.int64)
    going = stopped = 0
    for row in rows:
        if not is_final(states, row):
            action = next_action(scores, row, NO_ACTION)
            if nodes[row].score + scores[row, action] > nodes[states[row].root].bound:
                moves[going, PARENT], moves[going, ACTION] = row, action
                going += 1
                continue
        ended[stopped] = row
        stopped += 1
    return moves[:going], ended[:stopped]


@inner_loop
def write_tips(found: Records, states: Records, nodes: Records, rows: Int64s) -> None:
    """`found` is (n,) of `TIP`, for `rows` (n,)."""
    for i in range(len(rows)):
        tip, row = found[i], rows[i]
        tip.score, tip.node, tip.is_leaf = nodes[row].score, row, is_final(states, row)


@inner_loop
def write_branch(
    out: Any, states: Records, nodes: Records, scores: Float32s, row: int, action: int, after: int
) -> None:
    """Fill `out`, a `BRANCH`, for the action that ranks just below `after` in that row."""
    out.score, out.node, out.action = nodes[row].score + scores[row, action], row, action
    out.depth, out.node_score = states[row].depth, nodes[row].score
    out.gap = 0.0 if after == NO_ACTION else scores[row, after] - scores[row, action]


@compiled
def side_branches(
    states: Records, nodes: Records, scores: Float32s, start: int, tip: int, bound: float
) -> Records:
    """(n,) of `BRANCH`, deepest first: the runner-up to each action taken between `start` and
    `tip`, if it scores over `bound`."""
    found, count, child = np.empty(states[tip].depth, BRANCH), 0, tip
    while child != start and states[child].action != START:
        row, taken = as_int(states[child].parent), as_int(states[child].action)
        prefetch_row(scores, as_int(states[row].parent))
        action = next_action(scores, row, taken)
        if action != NO_ACTION and nodes[row].score + scores[row, action] > bound:
            write_branch(found[count], states, nodes, scores, row, action, taken)
            count += 1
        child = row
    return found[:count]


@inner_loop
def best_untried(
    nodes: Records, scores: Float32s, rows: Int64s, untried: Int64s
) -> tuple[int, float]:
    """Which of `rows` (n,) scores best with its action in `untried` (n,), or -1; and that V."""
    chosen, best = -1, -np.inf
    for i in range(len(rows)):
        if untried[i] != NO_ACTION and nodes[rows[i]].score + scores[rows[i], untried[i]] > best:
            chosen, best = i, nodes[rows[i]].score + scores[rows[i], untried[i]]
    return chosen, best


@compiled
def best_branches(
    states: Records, nodes: Records, scores: Float32s, rows: Int64s, count: int
) -> Records:
    """(`count` or fewer,) of `BRANCH`: the best actions of all `rows` together, best first."""
    found = np.empty(count, BRANCH)
    untried, before = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64)
    for i in range(len(rows)):
        untried[i], before[i] = next_action(scores, rows[i], NO_ACTION), NO_ACTION
    for rank in range(count):
        chosen, _ = best_untried(nodes, scores, rows, untried)
        if chosen < 0:
            return found[:rank]
        row, action = rows[chosen], untried[chosen]
        write_branch(found[rank], states, nodes, scores, row, action, before[chosen])
        untried[chosen], before[chosen] = next_action(scores, row, action), action
    return found
