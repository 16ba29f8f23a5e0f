"""Heuristic backtracking (Buckman, Ballesteros and Dyer 2016).

At most b(T - 1) + 1 predictions for derivations of length T; exact only if b covers every leaf.
"""

import heapq
import math
from collections import defaultdict

from hbparse.decoders.search.leaves import BestLeaves
from hbparse.decoders.search.scorer import (
    Branch,
    Descend,
    Judge,
    RoundResult,
    Scorer,
    Search,
    Settings,
)


def backtrack(scorer: Scorer, settings: Settings) -> Search:
    """Parse greedily; then restart from the branch of lowest H, until there are b leaves.

    Where derivations merge, a try may end before a leaf: at the stack and buffer of a better
    one, or once it cannot beat the best leaf.
    """
    best = BestLeaves(scorer, settings.n_best)
    frontier = _ProseFrontier() if settings.heuristic == "prose" else _AuthorsFrontier()
    branch: Branch | None = scorer.origin
    bound = -math.inf
    for _ in range(settings.b):
        if branch is None:
            break
        tip = yield Descend(branch, bound)
        if tip.is_leaf:
            # Unlike the paper, ask only of the best leaf so far: accepting others costs accuracy.
            threshold = settings.cutoff_threshold if tip.score > best.bound else None
            if threshold is not None and (yield Judge(tip.node)) >= threshold:
                return RoundResult([tip])
            best.add(tip)
            bound = best.bound if settings.merge else bound
        if (branches := scorer.side_branches(branch, tip, bound)) or not settings.merge:
            frontier.add(branches, scorer.path_scores(tip.node))
        while (branch := frontier.pop()) and (branch.score <= bound or scorer.has_merged(branch)):
            pass
    return RoundResult(best.ranked())


class _Frontier:
    """Untried branches, by H = (a reference score for the depth) - (the branch's priority)."""

    def __init__(self) -> None:
        self._reference: list[float] = []
        self._by_depth: dict[int, list[tuple[float, int, Branch]]] = defaultdict(list)
        self._added = 0  # breaks ties, so that the order never depends on node numbers

    def _push(self, branch: Branch, depth: int, priority: float) -> None:
        self._added += 1
        # With SWAP a branch can lie deeper than the greedy parse reaches.
        heap = self._by_depth[min(depth, len(self._reference) - 1)]
        heapq.heappush(heap, (-priority, self._added, branch))

    def pop(self) -> Branch | None:
        tops = [(self._reference[d] + heap[0][0], d) for d, heap in self._by_depth.items() if heap]
        return heapq.heappop(self._by_depth[min(tops)[1]])[-1] if tops else None


class _AuthorsFrontier(_Frontier):
    """H = (the best V one step deeper) - (V(n) + S_u), as in the authors' program."""

    def add(self, branches: list[Branch], path: list[float]) -> None:
        known = len(self._reference)
        self._reference[: len(path)] = [*map(max, self._reference, path), *path[known:]]
        for branch in branches:
            self._push(branch, branch.depth + 1, branch.score)


class _ProseFrontier(_Frontier):
    """H = (greedy V at n's depth - V(n)) + (S_{u-1} - S_u).

    This is the paper's equation 4 with its sign corrected: as printed, it adds S_u, and so tries
    the worst actions first.
    """

    def add(self, branches: list[Branch], path: list[float]) -> None:
        self._reference = self._reference or path
        for branch in branches:
            self._push(branch, branch.depth, branch.node_score - branch.gap)
