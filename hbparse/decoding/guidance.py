"""Guided scores: the arc and label scorers' second opinion on each reduce.

Over a whole derivation, each word pays λ times the gap between its best head's score and its
actual head's, and likewise for its label. The bill for heads comes early: when a reduce removes a
word, all that would have liked it as their head pay the gap to their next choice. No charge is
ever negative, so scores still only fall along a path.
"""

from typing import NamedTuple

import numpy as np

from hbparse.arrays import Floats, Ints, Records, as_int
from hbparse.decoding.arcs import RANKED_HEADS, ArcScores
from hbparse.kernels.generated import prefetch_row
from hbparse.kernels.jit import compiled, inner_loop
from hbparse.kernels.ranking import dot
from hbparse.kernels.reductions import largest
from hbparse.model.model import Tuning
from hbparse.transitions.actions import FIRST_ARC
from hbparse.transitions.states import GUARD_ROW, buffer_word, stack_word

_ZERO = np.float32(0)


class Guidance:
    """A `forest.Adjustment`."""

    def __init__(self, arcs: ArcScores, tuning: Tuning) -> None:
        self._arcs, self._tuning = arcs, tuning
        if tuning.arc_guidance:
            ranked, ranked_scores = arcs.ranking
            is_held = np.zeros(len(ranked), np.bool_)
            self._wishes = _Wishes(ranked, ranked_scores, *_admirers(ranked), is_held)

    def __call__(self, states: Records, scores: Floats, rows: Ints) -> None:
        arcs, tuning = self._arcs, self._tuning
        if tuning.arc_guidance:
            factors = arcs.as_head, arcs.as_dependent
            _charge_heads(states, scores, rows, *factors, self._wishes, tuning.arc_guidance)
        if tuning.label_guidance:
            rows, heads, dependents = _candidate_arcs(states, rows)
            if len(rows):
                logits = arcs.reading.label_logits(heads, dependents)
                _charge_labels(scores, rows, logits, tuning.label_guidance)


class _Wishes(NamedTuple):
    """A word's hope is its best ranked head that is still live, or else the last ranked one."""

    ranked: Ints
    scores: Floats
    admirers: Ints  # of token t, from `edges[t]`: the words that rank it, but not last
    edges: Ints
    is_held: Ints  # scratch: on the stack, or swapped back into the buffer


def _admirers(ranked: Ints) -> tuple[Ints, Ints]:
    wished = ranked[:, :-1].ravel()
    edges = np.append(0, np.cumsum(np.bincount(wished, minlength=len(ranked))))
    return np.argsort(wished, kind="stable") // (RANKED_HEADS - 1), edges


@compiled
def _candidate_arcs(states: Records, rows: Ints) -> tuple[Ints, Ints, Ints]:
    """The states that can reduce, and for each its LEFT-ARC's and then its RIGHT-ARC's words."""
    kept, count = np.empty(len(rows), np.int64), 0
    heads, dependents = np.empty(2 * len(rows), np.int64), np.empty(2 * len(rows), np.int64)
    for row in rows:
        if states[row].height > 1:
            kept[count] = row
            heads[2 * count] = dependents[2 * count + 1] = stack_word(states, row)
            dependents[2 * count] = heads[2 * count + 1] = stack_word(states, states[row].below)
            count += 1
    return kept[:count], heads[: 2 * count], dependents[: 2 * count]


@inner_loop
def _charge_heads(
    states: Records,
    scores: Floats,
    rows: Ints,
    as_head: Floats,
    as_dependent: Floats,
    wishes: _Wishes,
    weight: float,
) -> None:
    """What each candidate arc takes from the best total that the remaining words could reach."""
    for i in range(len(rows)):
        row, state = rows[i], states[rows[i]]
        coming = rows[min(i + 1, len(rows) - 1)]
        for word in (stack_word(states, coming), stack_word(states, states[coming].below)):
            prefetch_row(as_head, word)
            prefetch_row(as_dependent, word)
        if state.height < 2:
            continue
        top, second = stack_word(states, row), stack_word(states, state.below)
        unread = _mark_held(states, row, wishes.is_held, np.True_)
        left = _worth(wishes, second, unread) - dot(as_head, as_dependent, top, second)
        right = _ZERO
        if top != state.root:
            right = _worth(wishes, top, unread) - dot(as_head, as_dependent, second, top)
        _mark_held(states, row, wishes.is_held, np.False_)
        left, right = (
            np.float32(weight * left * (left > 0)),
            np.float32(weight * right * (right > 0)),
        )
        arcs = scores[row, FIRST_ARC:]
        for label in range(len(arcs) // 2):
            arcs[2 * label] -= left
            arcs[2 * label + 1] -= right


@inner_loop
def _mark_held(states: Records, row: int, is_held: Ints, mark: np.bool_) -> int:
    """Returns the first token that has never been shifted. It and all after it are live too."""
    cell, root = row, states[row].root
    for _ in range(states[row].height):
        is_held[stack_word(states, cell)] = mark
        cell = states[cell].below
    cell = states[row].front
    while cell > root:  # a SWAP's row
        is_held[buffer_word(states, cell)] = mark
        cell = states[cell].behind
    return as_int(root + 1 if cell == GUARD_ROW else cell)


@inner_loop
def _worth(wishes: _Wishes, word: int, unread: int) -> np.float32:
    """What goes with a word: its own hope, and its lead over the next choice of those who hope
    for it."""
    total, is_held = _hope(wishes, word, unread, word), wishes.is_held
    for place in range(wishes.edges[word], wishes.edges[word + 1]):
        admirer = wishes.admirers[place]
        first = wishes.ranked[np.uint64(admirer), 0]
        is_content = _is_live(is_held, unread, first) & (first != word)
        if _is_live(is_held, unread, admirer) & ~is_content:
            total += _hope(wishes, admirer, unread, admirer) - _hope(wishes, admirer, unread, word)
    return total


@inner_loop
def _hope(wishes: _Wishes, word: int, unread: int, gone: int) -> np.float32:
    """Without branches, which the processor could not predict."""
    hope: np.float32 = wishes.scores[word, RANKED_HEADS - 1]
    for rank in range(RANKED_HEADS - 2, -1, -1):
        head, score = wishes.ranked[word, rank], wishes.scores[word, rank]
        hope = score if _is_live(wishes.is_held, unread, head) & (head != gone) else hope
    return hope


@inner_loop
def _is_live(is_held: Ints, unread: int, word: int) -> np.bool_:
    held: np.bool_ = is_held[np.uint64(word)]  # spares Numba's test for a negative index
    return held | (word >= unread)


@inner_loop
def _charge_labels(scores: Floats, rows: Ints, logits: Floats, weight: float) -> None:
    for i in range(len(rows)):
        arcs, rate = scores[rows[i], FIRST_ARC:], np.float32(weight)
        left, right = logits[2 * i, : len(arcs) // 2], logits[2 * i + 1, : len(arcs) // 2]
        best_left, best_right = (
            largest(logits, 2 * i, len(left)),
            largest(logits, 2 * i + 1, len(left)),
        )
        for label in range(len(left)):
            arcs[2 * label] -= rate * (best_left - left[label])
            arcs[2 * label + 1] -= rate * (best_right - right[label])
