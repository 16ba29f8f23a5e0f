"""The rules in a transition search. A word has all its dependents by the time it is attached, so
each rule can be judged at the reduce that makes the arc."""

import numpy as np

from hbparse.arrays import Floats, Ints, Records, as_int
from hbparse.decoding.rules import Rules, arc_cost, intrudes
from hbparse.kernels.jit import compiled, inner_loop
from hbparse.transitions.actions import FIRST_ARC, arc_action, label_of
from hbparse.transitions.states import buffer_word


@compiled
def charge_rules(rules: Rules, states: Records, scores: Floats, rows: Ints) -> None:
    """With `rules` bound, a `forest.Adjustment`."""
    for row in rows:
        if states[row].height < 2:
            continue
        items = as_int(states[row].top), as_int(states[states[row].below].top)
        top, second = as_int(states[items[0]].word), as_int(states[items[1]].word)
        of_top, of_second = _children(rules, states, items[0]), _children(rules, states, items[1])
        left_crosses = right_crosses = False
        if _may_cross(states, row):
            heads, before = _heads_so_far(states, row), states[row].first - 1
            left_crosses = intrudes(heads, top - before, second - before)
            right_crosses = intrudes(heads, second - before, top - before)
        for label in range(len(rules.labels.classes)):
            left = arc_cost(rules, label, top, second, of_second, of_top, left_crosses)
            right = arc_cost(rules, label, second, top, of_top, of_second, right_crosses)
            scores[row, arc_action(label, True)] -= left
            scores[row, arc_action(label, False)] -= right


@inner_loop
def _children(rules: Rules, states: Records, item: int) -> int:
    classes = 0
    while states[item].action >= FIRST_ARC:
        classes |= rules.labels.classes[label_of(states[item].action)]
        item = as_int(states[item].head)
    return classes


@inner_loop
def _may_cross(states: Records, row: int) -> bool:
    """Only after a SWAP, which leaves a derivation longer than its shifts and reduces."""
    state = states[row]
    shifted = buffer_word(states, state.front) - state.first
    return bool(shifted > 0 and state.depth != 2 * shifted - state.height)


@compiled
def _heads_so_far(states: Records, row: int) -> Ints:
    """Of words counted from 1; -1 where there is none yet."""
    before = states[row].first - 1
    heads = np.empty(states[row].root - before, np.int64)
    for word in range(len(heads)):
        heads[word] = -1
    while states[row].depth:
        if states[row].action >= FIRST_ARC:
            heads[states[states[row].dependent].word - before] = states[row].word - before
        row = as_int(states[row].parent)
    return heads
