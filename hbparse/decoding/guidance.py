"""Guided scores: the arc and label scorers' second opinion on each reduce.

Over a whole derivation, each word pays λ times the gap between its best head's score and its
actual head's, and likewise for its label. The bill for heads comes early: when a reduce removes a
word, all that would have liked it as their head pay the gap to their next choice. No charge is
ever negative, so scores still only fall along a path.
"""

import numpy as np

from hbparse.arrays import Floats, Ints, Records
from hbparse.decoding.arcs import RANKED_HEADS, ArcScores, arc_score
from hbparse.kernels.activations import largest
from hbparse.kernels.jit import compiled, inner_loop
from hbparse.model.model import Tuning
from hbparse.transitions.actions import FIRST_ARC
from hbparse.transitions.states import live_words, stack_word


class Guidance:
    """A `forest.Adjustment`."""

    def __init__(self, arcs: ArcScores, tuning: Tuning) -> None:
        self._arcs, self._tuning = arcs, tuning
        self._is_live = np.zeros(len(arcs.as_head), np.bool_)
        self._words = np.empty(len(arcs.as_head), np.int64)

    def __call__(self, states: Records, scores: Floats, rows: Ints) -> None:
        arcs = self._arcs
        rows, heads, dependents = _candidate_arcs(states, rows)
        if not len(rows):
            return
        if self._tuning.arc_guidance:
            factors, scratch = (arcs.as_head, arcs.as_dependent), (self._words, self._is_live)
            costs = _head_costs(states, rows, *factors, *arcs.ranking, *scratch)
            _charge_heads(scores, rows, costs, self._tuning.arc_guidance)
        if self._tuning.label_guidance:
            logits = arcs.reading.label_logits(heads, dependents)
            _charge_labels(scores, rows, logits, self._tuning.label_guidance)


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


@compiled
def _head_costs(
    states: Records,
    rows: Ints,
    as_head: Floats,
    as_dependent: Floats,
    ranked: Ints,
    ranked_scores: Floats,
    words: Ints,
    is_live: Ints,
) -> Floats:
    """What each candidate arc takes from the best total that the remaining words could reach.

    A word's hope is its best ranked head that is still live, or else the last ranked one.
    """
    costs = np.empty(2 * len(rows), np.float32)
    for i in range(len(rows)):
        count = live_words(states, rows[i], words)
        height = states[rows[i]].height
        top, second = words[height - 1], words[height - 2]
        for k in range(count):
            is_live[words[k]] = True
        left = right = np.float32(0)
        for k in range(count):
            word = words[k]
            if word == states[rows[i]].root:
                continue
            rank = _first_live(ranked, is_live, word, 0)
            hope, wanted = ranked_scores[word, rank], ranked[word, rank]
            if word == second:
                left += hope - arc_score(as_head, as_dependent, top, second)
            elif word == top:
                right += hope - arc_score(as_head, as_dependent, second, top)
            if rank < RANKED_HEADS - 1 and wanted in (top, second):
                rank = _first_live(ranked, is_live, word, rank + 1)
                if wanted == second:
                    left += hope - ranked_scores[word, rank]
                elif top != states[rows[i]].root:
                    right += hope - ranked_scores[word, rank]
        for k in range(count):
            is_live[words[k]] = False
        costs[2 * i], costs[2 * i + 1] = left if left > 0 else 0, right if right > 0 else 0
    return costs


@inner_loop
def _first_live(ranked: Ints, is_live: Ints, word: int, rank: int) -> int:
    while rank < RANKED_HEADS - 1 and not is_live[ranked[word, rank]]:
        rank += 1
    return rank


@inner_loop
def _charge_heads(scores: Floats, rows: Ints, costs: Floats, weight: float) -> None:
    for i in range(len(rows)):
        arcs = scores[rows[i], FIRST_ARC:]
        left, right = np.float32(weight * costs[2 * i]), np.float32(weight * costs[2 * i + 1])
        for label in range(len(arcs) // 2):
            arcs[2 * label] -= left
            arcs[2 * label + 1] -= right


@inner_loop
def _charge_labels(scores: Floats, rows: Ints, logits: Floats, weight: float) -> None:
    for i in range(len(rows)):
        arcs, rate = scores[rows[i], FIRST_ARC:], np.float32(weight)
        left, right = logits[2 * i, : len(arcs) // 2], logits[2 * i + 1, : len(arcs) // 2]
        best_left, best_right = largest(left), largest(right)
        for label in range(len(left)):
            arcs[2 * label] -= rate * (best_left - left[label])
            arcs[2 * label + 1] -= rate * (best_right - right[label])
