"""Runs one search a sentence, serving the requests of many in each batch."""

from collections.abc import Callable, Generator
from typing import Any, Generic, TypeVar

import numpy as np

from hbparse import limits
from hbparse.arrays import Int64s
from hbparse.decoding import nodes as kernels
from hbparse.decoding.forest import Forest, SearchTree
from hbparse.kernels.activations import sigmoid
from hbparse.search.scorer import Descend, Expand, Request

Result = TypeVar("Result")
Task = Callable[[SearchTree], Generator[Request, Any, Result]]

_SENTENCES_AT_ONCE = 384
_STATES_AT_ONCE = 40_000  # expected, in all the trees being searched; bounds the memory
_JUDGEMENTS_AT_ONCE = 48


def expected_states(words: int, breadth: int) -> int:
    """For a search that scores about `breadth` states a transition."""
    return (2 * words + 2) * breadth


def starting_capacity(lengths: Int64s, breadth: int) -> int:
    return min(_STATES_AT_ONCE, sum(expected_states(words, breadth) for words in lengths.tolist()))


class Scheduler(Generic[Result]):
    """A task's nodes are recycled as soon as it returns, so its result must not refer to them."""

    def __init__(self, forest: Forest, task: Task[Result], breadth: int) -> None:
        self._forest, self._task = forest, task
        self._sizes = [expected_states(words, breadth) for words in forest.lengths]
        # The longest go first, so that the batch is still full when they end.
        self._waiting = sorted(range(len(self._sizes)), key=self._sizes.__getitem__)
        self._load = 0
        # These are keyed by, or list, the rows of the sentences' ROOT tokens.
        self._running: dict[int, tuple[int, Generator[Request, Any, Result]]] = {}
        self._descents: list[tuple[int, int]] = []
        self._expansions: list[tuple[int, Expand]] = []
        self._judgements: list[tuple[int, int]] = []
        self._results: list[Result | None] = [None] * len(self._sizes)

    def run(self) -> list[Result | None]:
        """Each sentence's result, or None where its search outgrew `limits.SEARCH_STATES`."""
        moves = np.empty((0, 2), np.int64)
        while self._waiting or self._running:
            self._admit()
            if len(moves) or self._descents or self._expansions:
                moves = self._step(moves)
            idle = not (len(moves) or self._descents or self._expansions)
            if len(self._judgements) >= (1 if idle else _JUDGEMENTS_AT_ONCE):
                self._judge()
        return self._results

    def _admit(self) -> None:
        while self._waiting and len(self._running) < _SENTENCES_AT_ONCE:
            if self._running and self._load + self._sizes[self._waiting[-1]] > _STATES_AT_ONCE:
                return
            tree = self._forest.tree(self._waiting.pop())
            self._load += self._sizes[tree.sentence]
            self._running[tree.root] = tree.sentence, self._task(tree)
            self._resume(tree.root, None)

    def _step(self, moves: Int64s) -> Int64s:
        """Advance every request by one transition; return the moves of the unfinished descents."""
        forest, expansions = self._forest, self._expansions
        descent_count = len(moves) + len(self._descents)
        new = self._descents + [(b.node, b.action) for _, e in expansions for b in e.branches]
        self._descents, self._expansions = [], []
        rows = forest.grow(np.concatenate([moves, new]) if new else moves)
        moves, ended = forest.descend(rows[:descent_count])
        if len(ended):
            for root, tip in zip(
                forest.states["root"][ended].tolist(), forest.tips(ended), strict=True
            ):
                self._resume(root, tip)
        if expansions:
            tips = iter(forest.tips(rows[descent_count:]))
            for root, request in expansions:
                self._resume(root, [next(tips) for _ in request.branches])
        return (
            self._without_oversized(moves) if len(forest.states) > limits.SEARCH_STATES else moves
        )

    def _judge(self) -> None:
        roots, leaves = zip(*self._judgements, strict=True)
        forest, self._judgements = self._forest, []
        logits = forest.reading.cutoff_logits(
            forest.states, np.array(leaves), forest.nodes["score"]
        )
        for root, probability in zip(roots, sigmoid(logits).tolist(), strict=True):
            self._resume(root, probability)

    def _resume(self, root: int, reply: Any) -> None:
        sentence, search = self._running[root]
        try:
            request = search.send(reply)
        except StopIteration as stop:
            self._results[sentence] = stop.value
            self._retire(root)
            return
        if isinstance(request, Descend):
            self._forest.nodes["bound"][root] = request.bound
            self._descents.append((request.branch.node, request.branch.action))
        elif isinstance(request, Expand):
            self._expansions.append((root, request))
        else:
            self._judgements.append((root, request.leaf))

    def _retire(self, root: int) -> None:
        sentence, _ = self._running.pop(root)
        self._load -= self._sizes[sentence]
        self._forest.release(root)

    def _without_oversized(self, moves: Int64s) -> Int64s:
        predictions, root_of = self._forest.nodes["predictions"], self._forest.states["root"]
        for root in [root for root in self._running if predictions[root] > limits.SEARCH_STATES]:
            moves = moves[root_of[moves[:, kernels.PARENT]] != root]
            self._descents = [
                move for move in self._descents if root_of[move[kernels.PARENT]] != root
            ]
            self._expansions = [entry for entry in self._expansions if entry[0] != root]
            self._judgements = [entry for entry in self._judgements if entry[0] != root]
            self._retire(root)
        return moves
