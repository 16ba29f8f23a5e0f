"""Runs one search a sentence, serving the requests of many in each step."""

import math
from collections.abc import Callable, Generator
from itertools import islice
from typing import Any, Generic, TypeVar

import numpy as np

from hbparse import limits
from hbparse.arrays import Int64s
from hbparse.decoders.scheduling.forest import Forest, SearchTree
from hbparse.decoders.scheduling.nodes import release
from hbparse.decoders.search.scorer import Descend, Expand, Request, Tip
from hbparse.decoders.transitions.actions import START
from hbparse.network.kernels.activations import sigmoid
from hbparse.network.kernels.jit import direct

Result = TypeVar("Result")
Task = Callable[[SearchTree], Generator[Request, Any, Result]]
# For a task that begins with a greedy descent, and often ends there. Given a sentence's number and
# that descent's leaf, it returns the task's result, or None if the task must be run.
Shortcut = Callable[[Forest, int, Tip], Result | None]

# Enough for quick products. With more, a batch's short sentences would all end long before its
# hardest, whose last steps would then run alone.
_SENTENCES_AT_ONCE = 64
_STATES_AT_ONCE = 40_000  # expected, in all the trees being searched; bounds the memory
_JUDGEMENTS_AT_ONCE = 24


def expected_states(words: int, breadth: int) -> int:
    """For a search that scores about `breadth` states a transition."""
    return (2 * words + 2) * breadth


def starting_capacity(lengths: Int64s, breadth: int) -> int:
    longest = sorted(lengths.tolist())[-_SENTENCES_AT_ONCE:]
    return min(_STATES_AT_ONCE, sum(expected_states(words, breadth) for words in longest))


class Scheduler(Generic[Result]):
    """A task's nodes are recycled as soon as it returns, so its result must not refer to them."""

    def __init__(
        self, forest: Forest, task: Task[Result], breadth: int, shortcut: Shortcut[Result] | None
    ) -> None:
        self._forest, self._task, self._shortcut = forest, task, shortcut
        self._sizes = [expected_states(words, breadth) for words in forest.lengths]
        self._load, self._release = 0, direct(release)
        # These are keyed by the rows of the sentences' ROOT tokens.
        self._running: dict[int, int] = {}  # their numbers
        self._searches: dict[int, Generator[Request, Any, Result]] = {}
        self._expansions: dict[int, int] = {}  # how many branches
        self._judgements: dict[int, int] = {}
        self._results: list[Result | None] = [None] * len(self._sizes)

    def run(self) -> list[Result | None]:
        """Each sentence's result, or None where its search outgrew `limits.SEARCH_STATES`."""
        forest, sizes, running = self._forest, self._sizes, self._running
        # The longest go first, so that the steps are still full when they end.
        waiting = sorted(range(len(sizes)), key=sizes.__getitem__)
        while waiting or running:
            while waiting and len(running) < _SENTENCES_AT_ONCE:
                if running and self._load + sizes[waiting[-1]] > _STATES_AT_ONCE:
                    break
                self._start(waiting.pop())
            for root, tip in (ended := forest.advance()):
                if count := self._expansions.pop(root, 0):
                    self._resume(root, [tip, *(other for _, other in islice(ended, count - 1))])
                elif root in self._searches:
                    self._resume(root, tip)
                else:
                    self._try_shortcut(root, tip)
            if self._judgements and (
                len(self._judgements) >= _JUDGEMENTS_AT_ONCE or not forest.descent_count
            ):
                self._judge()
            if forest.may_overflow:
                self._drop_oversized()
        return self._results

    def _start(self, sentence: int) -> None:
        root = self._forest.roots[sentence]
        self._running[root] = sentence
        self._load += self._sizes[sentence]
        if self._shortcut:
            self._forest.add_descent(root, START, -math.inf)
        else:
            self._searches[root] = self._task(SearchTree(self._forest, sentence))
            self._resume(root, None)

    def _try_shortcut(self, root: int, leaf: Tip) -> None:
        assert self._shortcut
        sentence = self._running[root]
        if (result := self._shortcut(self._forest, sentence, leaf)) is not None:
            self._retire(root, result)
        else:
            self._searches[root] = search = self._task(SearchTree(self._forest, sentence))
            next(search)  # it asks for the descent that has been made
            self._resume(root, leaf)

    def _resume(self, root: int, reply: Any) -> None:
        try:
            request = self._searches[root].send(reply)
        except StopIteration as stop:
            del self._searches[root]
            self._retire(root, stop.value)
            return
        if isinstance(request, Descend):
            self._forest.add_descent(request.branch.node, request.branch.action, request.bound)
        elif isinstance(request, Expand):
            self._expansions[root] = len(request.branches)
            for branch in request.branches:
                self._forest.add_descent(branch.node, branch.action, math.inf)
        else:
            self._judgements[root] = request.leaf

    def _judge(self) -> None:
        forest, asked, self._judgements = self._forest, self._judgements, {}
        leaves = np.array(list(asked.values()))
        logits = forest.reading.cutoff_logits(forest.states, leaves, forest.nodes["score"])
        for root, probability in zip(asked, sigmoid(logits).tolist(), strict=True):
            self._resume(root, probability)

    def _retire(self, root: int, result: Result | None) -> None:
        sentence = self._running.pop(root)
        self._results[sentence] = result
        self._load -= self._sizes[sentence]
        self._release(self._forest, root)

    def _drop_oversized(self) -> None:
        predictions = self._forest.nodes["predictions"]
        for root in [root for root in self._running if predictions[root] > limits.SEARCH_STATES]:
            self._forest.drop_descents(root)
            for by_root in (self._searches, self._expansions, self._judgements):
                by_root.pop(root, None)
            self._retire(root, None)
