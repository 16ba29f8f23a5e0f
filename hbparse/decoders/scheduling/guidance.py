"""Guided scores: each reduce is penalised where the arc and label scorers prefer another.

Over a whole derivation, a word's penalty is λ times the gap between the scores of its best head
and of its actual head, and likewise for its label.

The penalty for heads is applied as early as it is known. A word is *live* until it gets its head.
The sum of each live word's best score over the live heads is an upper bound on the arcs still to
come. A reduce is penalised by the fall in that bound, less its own arc's score. No penalty is
negative, so scores still only fall along a path.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from hbparse.arrays import Bools, Float32s, Int64s, Records, as_int
from hbparse.decoders.scheduling.arcs import NEARBY, RANKED_HEADS, ArcScores
from hbparse.decoders.scheduling.forest import Adjustment
from hbparse.decoders.transitions.actions import FIRST_ARC
from hbparse.decoders.transitions.states import GUARD_ROW, States
from hbparse.network.kernels.bound import BoundKernel
from hbparse.network.kernels.generated import LANES, Array, Code, Value, generated, generated_float
from hbparse.network.kernels.jit import compiled, inner_loop
from hbparse.network.kernels.reductions import dot, largest
from hbparse.network.kernels.structs import Flags, Matrix, Rows, RowTable, Struct
from hbparse.network.model.model import Tuning

_ZERO = np.float32(0)


class _Candidates(Struct):
    """Each word's best few heads. The last stands for all the others, so it is always live."""

    weight: float
    as_head: Matrix  # (tokens, size)
    as_dependent: Matrix
    heads: RowTable  # this and the next four are an `arcs.Ranking`
    head_scores: Matrix
    nearby: Matrix
    dependents: Rows
    offsets: Rows
    is_pending: Flags  # (tokens,), scratch: on the stack, or swapped back into the buffer


def guidance(arcs: ArcScores, tuning: Tuning) -> Iterator[Adjustment]:
    def of_labels(states: Records, scores: Float32s, rows: Int64s) -> None:
        rows, heads, dependents = _possible_arcs(states, rows)
        if len(rows):
            logits = arcs.reading.label_logits(heads, dependents)
            _penalise_labels(scores, rows, logits, arcs.label_count, tuning.label_guidance)

    if tuning.arc_guidance:
        tables = arcs.as_head, arcs.as_dependent, *arcs.ranking, np.zeros(len(arcs.as_head), bool)
        yield BoundKernel(_penalise_heads, _Candidates(tuning.arc_guidance, *tables))
    if tuning.label_guidance:
        yield of_labels


@compiled
def _possible_arcs(states: Records, rows: Int64s) -> tuple[Int64s, Int64s, Int64s]:
    """Of `rows`, the n states that can reduce. Then the heads and the dependents, both (2n,), of
    each one's LEFT-ARC and RIGHT-ARC in turn."""
    kept, count = np.empty(len(rows), np.int64), 0
    heads, dependents = np.empty(2 * len(rows), np.int64), np.empty(2 * len(rows), np.int64)
    for row in rows:
        if states[row].height > 1:
            kept[count] = row
            heads[2 * count] = dependents[2 * count + 1] = states[row].word
            dependents[2 * count] = heads[2 * count + 1] = states[states[row].below].word
            count += 1
    return kept[:count], heads[: 2 * count], dependents[: 2 * count]


@inner_loop
def _penalise_heads(candidates: _Candidates, states: States, scores: Matrix, rows: Rows) -> None:
    """Lower each arc action by the weight times the fall in the bound, less the arc's score."""
    for row in rows:
        state = states[row]
        if state.height < 2:
            continue
        top, second = as_int(state.word), as_int(states[state.below].word)
        unread = _mark_pending(states, row, candidates.is_pending, np.True_)
        left, right = _loss(candidates, top, second, unread), _ZERO
        if top != state.root:
            right = _loss(candidates, second, top, unread)
        _mark_pending(states, row, candidates.is_pending, np.False_)
        _lower_arcs(scores, row, left, right)


@generated
def _lower_arcs(code: Code, scores: Array, row: Value, left: Value, right: Value) -> None:
    """Each LEFT-ARC loses `left`, and each RIGHT-ARC `right`, unless it is negative."""
    sides = [LANES * ((lane - FIRST_ARC) % 2) for lane in range(LANES)]
    losses = left.spread().picked(sides, right.spread()).at_least(0)
    with code.loop(0, scores.shape[1], LANES) as column:
        is_other = code.lane_numbers(column).compared("<", FIRST_ARC)
        scores.put(scores.lanes(row, column) - losses.unless(is_other, 0), row, column)


@inner_loop
def _mark_pending(states: Records, row: int, is_pending: Bools, mark: np.bool_) -> int:
    """Set `is_pending` (tokens,) to `mark` for the state's live words that have been shifted.

    Returns `unread`, the first token that has never been. It and all after it are live too.
    """
    cell, root = row, states[row].root
    for _ in range(states[row].height):
        is_pending[states[cell].word] = mark
        cell = states[cell].below
    cell = states[row].front
    while cell > root:  # a SWAP's row
        is_pending[states[states[cell].queued].word] = mark
        cell = states[cell].behind
    return as_int(root + 1 if cell == GUARD_ROW else cell)


@inner_loop
def _loss(candidates: _Candidates, head: int, word: int, unread: int) -> np.float32:
    """Of that arc. When `word` stops being live, the bound loses that word's best score, and each
    word whose best head it was falls back on its next."""
    total, is_pending = _best_live_score(candidates, word, unread, word), candidates.is_pending
    for entry in range(candidates.offsets[word], candidates.offsets[word + 1]):
        dependent = candidates.dependents[entry]
        before = _best_live_score(candidates, dependent, unread, dependent)
        fall = before - _best_live_score(candidates, dependent, unread, word)
        total += fall if is_pending[np.uint64(dependent)] | (dependent >= unread) else _ZERO
    if 0 <= head - word + NEARBY < 2 * NEARBY:
        total -= candidates.nearby[word, head - word + NEARBY]
    else:
        total -= dot(candidates.as_head, candidates.as_dependent, head, word)
    return np.float32(candidates.weight * total)


@generated_float
def _best_live_score(code: Code, candidates: Any, word: Value, unread: Value, gone: Value) -> Value:
    """Of the word's arcs from live heads other than `gone`. It has no branches, which the
    processor could not predict."""
    heads, scores, is_pending = candidates.heads, candidates.head_scores, candidates.is_pending
    best: Value = scores.at(word, RANKED_HEADS - 1)
    for rank in reversed(range(RANKED_HEADS - 1)):
        head = heads.at(word, rank)
        is_live = is_pending.at(head).compared("!=", 0).apply("or_", head.compared(">=", unread))
        best = best.unless(is_live.apply("and_", head.compared("!=", gone)), scores.at(word, rank))
    return best


@inner_loop
def _penalise_labels(
    scores: Float32s, rows: Int64s, logits: Float32s, labels: int, weight: float
) -> None:
    """Lower each arc action by `weight` times its label's gap to the best. `rows` (n,) and the arcs
    that `logits` (2n, labels or more) scores are those of `_possible_arcs`."""
    for arc in range(2 * len(rows)):
        actions, best = scores[rows[arc // 2], FIRST_ARC + arc % 2 :], largest(logits, arc, labels)
        for label in range(labels):
            actions[2 * label] -= np.float32(weight) * (best - logits[arc, label])
