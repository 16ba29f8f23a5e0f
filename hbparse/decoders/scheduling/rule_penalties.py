"""The rules in a transition search. A word has all its dependents by the time it is attached, so
each rule can be judged at the reduce that makes the arc."""

import numpy as np

from hbparse.arrays import Int64s, Records, as_int
from hbparse.decoders.graph.walks import intrudes
from hbparse.decoders.scheduling.rules import Rules, arc_cost
from hbparse.decoders.transitions.actions import FIRST_ARC, label_of
from hbparse.decoders.transitions.states import States
from hbparse.network.kernels.bound import BoundKernel
from hbparse.network.kernels.jit import inner_loop
from hbparse.network.kernels.structs import Matrix, Rows, Struct


class _Judge(Struct):
    rules: Rules
    heads: Rows  # (tokens,), scratch
    agenda: Rows  # likewise


def rule_penalties(rules: Rules) -> BoundKernel:
    """A `forest.Adjustment`: each arc action loses its `arc_cost`."""
    return BoundKernel(_penalise, _Judge(rules, *np.empty((2, len(rules.is_exempt)), np.int64)))


@inner_loop
def _penalise(judge: _Judge, states: States, scores: Matrix, rows: Rows) -> None:
    rules = judge.rules
    for row in rows:
        if states[row].height < 2:
            continue
        items = as_int(states[row].top), as_int(states[states[row].below].top)
        top, second = as_int(states[items[0]].word), as_int(states[items[1]].word)
        of_top, of_second = _children(rules, states, items[0]), _children(rules, states, items[1])
        left_crosses = right_crosses = False
        if _may_cross(states, row):
            before = states[row].first - 1
            heads = judge.heads[: states[row].root - before]
            _write_heads_within(heads, judge.agenda, states, row)
            left_crosses = intrudes(heads, top - before, second - before)
            right_crosses = intrudes(heads, second - before, top - before)
        for label in range(len(rules.labels.classes)):
            left = arc_cost(rules, label, top, second, of_second, of_top, left_crosses)
            right = arc_cost(rules, label, second, top, of_top, of_second, right_crosses)
            scores[row, FIRST_ARC + 2 * label] -= left
            scores[row, FIRST_ARC + 2 * label + 1] -= right


@inner_loop
def _children(rules: Rules, states: Records, item: int) -> int:
    """The label classes, as bits, of the dependents that the item's head word has so far."""
    classes = 0
    while states[item].action >= FIRST_ARC:
        classes |= rules.labels.classes[label_of(states[item].action)]
        item = as_int(states[item].head)
    return classes


@inner_loop
def _may_cross(states: Records, row: int) -> bool:
    """Only after a SWAP, which leaves a derivation longer than its shifts and reduces."""
    state = states[row]
    shifted = state.front_word - state.first
    return bool(shifted >= 0 and state.depth != 2 * shifted - state.height)


@inner_loop
def _write_heads_within(heads: Int64s, agenda: Int64s, states: Records, row: int) -> None:
    """`heads` (words + 1,) gets those within the stack's top two subtrees, and -1 for other words.

    No other arc can decide whether an arc between the two intrudes. Reading the derivation instead
    would take as long as it is, which with SWAP may be the square of the sentence's length.
    """
    before, count = states[row].first - 1, 2
    for word in range(len(heads)):
        heads[word] = -1
    agenda[0], agenda[1] = states[row].top, states[states[row].below].top
    while count:
        count -= 1
        item = states[agenda[count]]
        if item.action >= FIRST_ARC:
            heads[states[item.dependent].word - before] = item.word - before
            agenda[count], agenda[count + 1] = item.head, item.dependent
            count += 2
