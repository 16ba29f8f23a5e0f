"""Kept arcs in a transition search: the actions that would lose one are forbidden."""

from collections.abc import Sequence

import numpy as np

from hbparse.arrays import Float32s, Int32s, Int64s, Records, as_int
from hbparse.decoders.scheduling.kept import FOREIGN, KeptArcs
from hbparse.decoders.transitions.actions import (
    SWAP_MOVE,
    Inventory,
    arc_action,
)
from hbparse.decoders.transitions.constraints import FREE, Constraints, steps_to_finish
from hbparse.decoders.transitions.states import legal_moves, live_words
from hbparse.network.kernels.jit import compiled, inner_loop
from hbparse.network.kernels.reductions import NONE, next_largest

# Checking a move takes a whole parse. So with SWAP, while more words than this are left, only the
# best action that can finish is offered.
_FEW_WORDS = 200
# Chosen on dev. Only the top word can still be waiting for dependents, so its arc is less urgent.
_LEFT_BONUS, _RIGHT_BONUS = np.float32(30), np.float32(5)
_SPARE_TRANSITIONS = 1_000  # or a network that shifts too soon could need a swap for every pair


class KeptArcsFilter:
    """A `forest.Adjustment`, for sentences whose kept arcs have their `derivation`."""

    def __init__(
        self, sentences: Sequence[KeptArcs], inventory: Inventory, with_bonus: bool = False
    ) -> None:
        """`with_bonus`, making a kept arc at once scores better, where other heads are free."""
        # Each list has an entry a token, and starts with the guard's.
        heads, labels, may_be_root, rank = [FREE], [FREE], [False], [0]
        has_bonus, budgets = [False], [0]
        for kept in sentences:
            assert kept.derivation
            (own, transitions), first = kept.derivation, len(heads)
            heads += [FREE if head == FREE else first + head for head in own.heads.tolist()]
            labels += [*kept.labels, FREE]
            may_be_root += own.may_be_root.tolist()
            rank += own.rank.tolist()
            has_bonus += [with_bonus and None in kept.heads] * len(own.heads)
            budgets += [transitions + len(own.heads) + _SPARE_TRANSITIONS] * len(own.heads)
        arrays = np.array(heads), np.array(may_be_root), np.array(rank)
        self._constraints = Constraints(*arrays, inventory.swap, inventory.multi_root)
        self._labels, self._moves = np.array(labels), inventory.moves
        self._words, self._budgets = np.empty(len(heads), np.int64), np.array(budgets)
        self._heads_with_bonus = np.where(has_bonus, heads, FREE)

    def __call__(self, states: Records, scores: Float32s, rows: Int64s) -> None:
        tables = self._labels, self._moves, self._words, self._budgets
        _add_bonus(states, scores, rows, self._heads_with_bonus, self._labels)
        _forbid(states, scores, rows, self._constraints, *tables)


@inner_loop
def _add_bonus(
    states: Records, scores: Float32s, rows: Int64s, heads: Int64s, labels: Int64s
) -> None:
    """Raise the actions that make a kept arc. A network that scores the arc low would put it off,
    and attach the words around it wrongly.

    `heads` and `labels` (tokens,) are the kept ones, or FREE. The rest is as for an `Adjustment`.
    """
    for row in rows:
        if states[row].height < 2:
            continue
        top, second = states[row].word, states[states[row].below].word
        if heads[second] == top or heads[top] == second:
            left = heads[second] == top
            label, arcs = (
                labels[second if left else top],
                scores[row, arc_action(as_int(0), left) :: 2],
            )
            best = np.float32(-np.inf)
            for other in range(len(arcs)):
                arcs[other] += _LEFT_BONUS if left else _RIGHT_BONUS
                best = max(best, arcs[other])
            if label >= 0:
                arcs[label] = best


@compiled
def _forbid(
    states: Records,
    scores: Float32s,
    rows: Int64s,
    constraints: Constraints,
    labels: Int64s,
    moves: Int32s,
    words: Int64s,
    budgets: Int64s,
) -> None:
    """Give -inf to each action after which the kept arcs cannot all be made.

    `labels` (tokens,) are the kept ones, and `moves` is `Inventory.moves`. `words` (tokens,) is
    scratch, and `budgets` (tokens,) has the most transitions that the token's sentence may take.
    """
    for row in rows:
        count, height = live_words(states, row, words), as_int(states[row].height)
        allowed = legal_moves(states, row, constraints.multi_root)
        if not constraints.swap:
            allowed &= ~SWAP_MOVE
        if height > 1:
            _keep_label(scores[row], labels[states[states[row].below].word], True)
            _keep_label(scores[row], labels[states[row].word], False)
        untried, allowed, budget = allowed, 0, budgets[states[row].root] - states[row].depth
        is_greedy = constraints.swap and count > _FEW_WORDS
        while untried and not (allowed and is_greedy):
            move = _best_move(scores[row], moves, untried)
            untried &= ~move
            if steps_to_finish(constraints, words[:count], height, move, budget):
                allowed |= move
        for action in range(len(moves)):
            if not moves[action] & allowed:
                scores[row, action] = -np.inf
        best = next_largest(scores, row, NONE)
        bonus = max(scores[row, best], np.float32(0))  # taken from all, so that none is positive
        for action in range(len(moves)):
            scores[row, action] -= np.inf if is_greedy and action != best else bonus


@inner_loop
def _best_move(scores: Float32s, moves: Int32s, among: int) -> int:
    """Of the kinds of move `among`, that of the best action. `scores` and `moves` are
    (actions,)."""
    move, best = among & -among, np.float32(-np.inf)
    for action in range(len(moves)):
        if moves[action] & among and scores[action] > best:
            move, best = moves[action] & among, scores[action]
    return move


@inner_loop
def _keep_label(scores: Float32s, label: int, left: bool) -> None:
    """Of one direction's arc actions in `scores` (actions,), leave the label's; for a foreign
    label, the best."""
    if label == FREE:
        return
    kept = arc_action(max(label, 0), left)
    actions = range(arc_action(as_int(0), left), len(scores), 2)
    for action in actions:
        if label == FOREIGN and scores[action] > scores[kept]:
            kept = action
    for action in actions:
        if action != kept:
            scores[action] = -np.inf
