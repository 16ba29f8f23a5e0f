"""The order in which each search opens branches, against a plain rendering of its definition."""

import math

import pytest

from hbparse.decoders.scheduling.registry import DECODERS
from hbparse.decoders.search.scorer import Settings

from toy import ToyNetwork, inventory

WORDS = 6
pytestmark = pytest.mark.parametrize("seed", range(6))


class Plain:
    """A search tree kept as histories. `scored` lists the states in the order of their scoring."""

    def __init__(self, seed):
        self.network = ToyNetwork(inventory(swap=False), seed)
        self.scored, self.taken = [], set()

    def value(self, history):
        return self.network.rescore(WORDS, history)[0]

    def ranked(self, history):
        scores = self.network.scores(self.network.rescore(WORDS, history)[1])
        return [(*history, action) for action in sorted(scores, key=scores.get, reverse=True)]

    def descend(self, history, bound=-math.inf):
        """The leaf, or None if the descent was abandoned."""
        while self.value(history) > bound:
            self.taken.add(history)
            if not (children := self.ranked(history)):
                return history
            self.scored.append(history)
            history = children[0]
        return None

    def untried(self):
        rest = ([c for c in self.ranked(node) if c not in self.taken] for node in self.scored)
        return [children[0] for children in rest if children]

    def gap(self, branch):
        siblings = self.ranked(branch[:-1])
        return self.value(siblings[siblings.index(branch) - 1]) - self.value(branch)

    def agrees_with(self, name, settings):
        self.network.search(DECODERS[name].function, settings, [WORDS], (), every_state=True)
        return self.network.scored == self.scored


def test_selectional_branching_retries_the_smallest_margins_first(seed):
    plain = Plain(seed)
    plain.descend(())
    for branch in sorted(plain.untried(), key=plain.gap)[:3]:
        plain.descend(branch)
    assert plain.agrees_with("selectional", Settings(4))


def test_backtracking_measures_a_branch_against_the_best_state_of_its_depth(seed):
    plain = Plain(seed)

    def shortfall(branch):
        rivals = [plain.value(node) for node in plain.taken if len(node) == len(branch)]
        return max(rivals) - plain.value(branch)

    plain.descend(())
    for _ in range(7):
        plain.descend(min(plain.untried(), key=shortfall))
    assert plain.agrees_with("backtrack", Settings(8))


def test_the_prose_heuristic_measures_against_the_greedy_parse(seed):
    plain = Plain(seed)
    greedy = plain.descend(())

    def shortfall(branch):
        return plain.value(greedy[: len(branch) - 1]) - plain.value(branch[:-1]) + plain.gap(branch)

    for _ in range(7):
        plain.descend(min(plain.untried(), key=shortfall))
    assert plain.agrees_with("backtrack", Settings(8, heuristic="prose"))


def test_bounded_search_prefers_forks_just_before_the_leader_lost_score(seed):
    plain = Plain(seed)
    leader = plain.descend(())

    def promise(branch):
        now, soon = (plain.value(leader[: len(branch) + ahead]) for ahead in (0, 5))
        return plain.value(branch) - (now + soon) / 2

    for _ in range(7):
        bound = plain.value(leader)
        if hopeful := [branch for branch in plain.untried() if plain.value(branch) > bound]:
            leader = plain.descend(max(hopeful, key=promise), bound) or leader
    assert plain.agrees_with("bounded", Settings(8))
