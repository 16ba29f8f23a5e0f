import random

import numpy as np

from hbparse.decoders.graph.walks import intrudes
from hbparse.decoders.scheduling.rule_penalties import rule_penalties
from hbparse.decoders.scheduling.rules import VIOLATION, Rules, label_rules
from hbparse.decoders.transitions.actions import SHIFT, START, SWAP, arc_action
from hbparse.decoders.transitions.states import apply_action, state_table

from toy import Configuration, inventory

WORDS = 7


def test_punctuation_is_penalised_just_where_it_intrudes_on_the_arcs_so_far():
    actions, tokens = inventory(swap=True, labels=["punct"]), WORDS + 2
    costs, marks = np.zeros((2, tokens, 2), np.float32), np.zeros((3, tokens), np.bool_)
    rules, chance = (
        Rules(label_rules(("root", "punct"), True, ()), *costs, *marks),
        random.Random(0),
    )
    verdicts = set()
    for _ in range(300):
        states, row = state_table(np.array([WORDS]), 100), tokens
        scores = np.zeros((len(states), actions.action_count), np.float32)
        configuration = Configuration.first(WORDS)
        apply_action(states, 1, START, row)
        while configuration.buffer:
            if len(configuration.stack) > 1:
                heads, (second, top) = np.full(WORDS + 1, -1), configuration.stack[-2:]
                for word, head, _ in configuration.arcs:
                    heads[word] = head
                rule_penalties(rules)(states, scores, np.array([row]))
                for left, arc in [(True, (top, second)), (False, (second, top))]:
                    verdicts.add(truth := intrudes(heads, *arc))
                    assert scores[row, arc_action(1, left)] == -VIOLATION * truth, configuration
            legal = configuration.legal(actions)
            [action] = chance.choices(legal, [3 if a in (SHIFT, SWAP) else 1 for a in legal])
            apply_action(states, row, action, row + 1)
            configuration, row = configuration.after(action), row + 1
    assert verdicts == {True, False}
