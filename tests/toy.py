"""A made-up network, and a second, plain implementation of the transition system to enumerate."""

from dataclasses import dataclass

import numpy as np

from hbparse.decoders.scheduling.forest import Forest, Merging
from hbparse.decoders.scheduling.scheduler import Scheduler
from hbparse.decoders.transitions.actions import FIRST_ARC, SHIFT, SWAP, Inventory


def inventory(swap, multi_root=False, labels=("a",)):
    return Inventory(["root", *labels], ["root"], list(labels), swap, multi_root)


@dataclass(frozen=True)
class Configuration:
    """Words count from 1, and ROOT is 0."""

    stack: tuple
    buffer: tuple
    arcs: frozenset = frozenset()
    history: tuple = ()

    @classmethod
    def first(cls, words):
        return cls((), (*range(1, words + 1), 0))

    def legal(self, actions):
        def arcs(names, sides):
            return [FIRST_ARC + 2 * actions.labels.index(n) + s for n in names for s in sides]

        if not self.buffer:
            return arcs(actions.root_labels, [0]) if len(self.stack) > 1 else []
        may_shift = self.buffer[0] != 0 or len(self.stack) == 1 or actions.multi_root
        if len(self.stack) < 2:
            return [SHIFT]
        may_swap = actions.swap and self.stack[-2] < self.stack[-1]
        return [SHIFT] * may_shift + [SWAP] * may_swap + arcs(actions.word_labels, [0, 1])

    def after(self, action):
        history = (*self.history, action)
        if action == SHIFT:
            return Configuration(self.stack + self.buffer[:1], self.buffer[1:], self.arcs, history)
        *rest, second, top = self.stack
        if action == SWAP:
            return Configuration((*rest, top), (second, *self.buffer), self.arcs, history)
        label, right = divmod(action - FIRST_ARC, 2)
        head, word = (second, top) if right else (top, second)
        return Configuration((*rest, head), self.buffer, self.arcs | {(word, head, label)}, history)

    @property
    def tree(self):
        """(heads, labels)."""
        return tuple(zip(*sorted(self.arcs), strict=True))[1:]


class ToyNetwork:
    """Its logits are a pseudo-random function of the actions so far."""

    def __init__(self, actions, seed, spread=1.5):
        self.actions, self._seed, self._spread = actions, seed, spread
        self.scored = []
        self.verdict = lambda history: 0.0

    def logits(self, history):
        random = np.random.default_rng([self._seed, *history])
        return (self._spread * random.normal(size=self.actions.action_count)).astype(np.float32)

    def action_logits(self, states, rows):
        histories = [history_of(states, row) for row in rows]
        self.scored += histories
        return np.array([self.logits(history) for history in histories])

    def cutoff_logits(self, states, leaves, scores):
        return np.array([self.verdict(history_of(states, leaf)) for leaf in leaves])

    def scores(self, configuration):
        legal = configuration.legal(self.actions)
        logits = self.logits(configuration.history)[legal].astype(float)
        return dict(zip(legal, logits - np.logaddexp.reduce(logits), strict=True)) if legal else {}

    def rescore(self, words, history):
        configuration, total = Configuration.first(words), 0.0
        for action in history:
            total += self.scores(configuration)[action]
            configuration = configuration.after(action)
        return total, configuration

    def derivations(self, words):
        """Every (score, final configuration), best first."""
        agenda, found = [(0.0, Configuration.first(words))], []
        while agenda:
            total, configuration = agenda.pop()
            scores = self.scores(configuration)
            agenda += [(total + score, configuration.after(a)) for a, score in scores.items()]
            found += [] if scores else [(total, configuration)]
        return sorted(found, key=lambda derivation: -derivation[0])

    def search(self, decoder, settings, lengths, adjustments=(), every_state=False):
        def task(tree):
            leaves, proven = yield from decoder(tree, settings)
            return Found(
                [leaf.score for leaf in leaves],
                [history_of(tree.forest.states, leaf.node) for leaf in leaves],
                [tuple(tuple(part.tolist()) for part in tree.arcs(leaf.node)) for leaf in leaves],
                proven,
                tree.predictions,
                int(tree.forest.states["depth"][tree.explored()].max()),
            )

        spread = -np.log(settings.prune) if settings.prune else np.inf
        merging = Merging(settings.n_best, spread) if settings.merge else Merging()
        forest = Forest(self, self.actions, np.array(lengths), 2, adjustments, merging, every_state)
        return Scheduler(forest, task, 1, None).run()


@dataclass
class Found:
    scores: list
    histories: list
    trees: list
    proven: bool
    predictions: int
    deepest: int


def history_of(states, row):
    actions = []
    while states["depth"][row]:
        actions.append(int(states["action"][row]))
        row = states["parent"][row]
    return tuple(reversed(actions))
