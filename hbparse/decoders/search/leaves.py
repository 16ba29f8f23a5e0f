"""The best distinct trees that a search has finished."""

import math

from hbparse.decoders.search.scorer import Scorer, Tip


class BestLeaves:
    """Several derivations can build one tree; its score is that of the best one found."""

    def __init__(self, scorer: Scorer, count: int) -> None:
        self._scorer, self._count = scorer, count
        self._leaves: dict[bytes, Tip] = {}
        self.bound = -math.inf  # what a leaf must beat to enter

    def add(self, leaf: Tip) -> None:
        if leaf.score <= self.bound:
            return
        key = self._scorer.tree_key(leaf.node) if self._count > 1 else b""
        if key not in self._leaves or leaf.score > self._leaves[key].score:
            self._leaves[key] = leaf
        if len(self._leaves) > self._count:
            del self._leaves[min(reversed(self._leaves), key=lambda k: self._leaves[k].score)]
        if len(self._leaves) == self._count:
            self.bound = min(self._leaves.values()).score

    def ranked(self) -> list[Tip]:
        return sorted(self._leaves.values(), key=lambda leaf: -leaf.score)
