"""A forest whose derivations merge, as `decoding.merging` describes. Searches see no difference
but that some branches are never offered, and some descents end early."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from hbparse.arrays import Int64s
from hbparse.decoding import merging
from hbparse.decoding.forest import Forest, SearchTree, as_tuples
from hbparse.kernels.tables import enlarged
from hbparse.search.scorer import Branch, Tip


class MergingForest(Forest):
    def __init__(self, settings: merging.Merging, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.settings, self.visits = settings, np.zeros(len(self.states), merging.VISIT)

    def tree(self, sentence: int) -> SearchTree:
        return _MergingTree(self, sentence)

    def grow(self, moves: Int64s) -> Int64s:
        rows = super().grow(moves)
        if len(self.visits) < len(self.states):
            self.visits = enlarged(self.visits, len(self.states))
        merging.record(self.states, self.nodes, self.visits, rows)
        return rows

    def descend(self, rows: Int64s) -> tuple[Int64s, Int64s]:
        moves, ended = super().descend(rows)
        moves, merged = self.unmerged(moves)
        return moves, np.concatenate([ended, merged]) if len(merged) else ended

    def unmerged(self, moves: Int64s) -> tuple[Int64s, Int64s]:
        tables = self.states, self.nodes, self.scores, self.visits
        return merging.unmerged_moves(*tables, moves, *self.settings)


class _MergingTree(SearchTree):
    forest: MergingForest

    def best_branches(self, nodes: Sequence[int], count: int) -> list[Branch]:
        forest, rows = self.forest, np.array(nodes, np.int64)
        tables = forest.states, forest.nodes, forest.scores
        found = merging.unmerged_best_branches(*tables, rows, count, *forest.settings)
        return as_tuples(Branch, found)

    def side_branches(self, taken: Branch, tip: Tip, bound: float = -math.inf) -> list[Branch]:
        forest, ends = self.forest, (taken.node, tip.node)
        tables = forest.states, forest.nodes, forest.scores, forest.visits
        found = merging.unmerged_side_branches(*tables, *ends, bound, *forest.settings)
        return as_tuples(Branch, found)

    def has_merged(self, branch: Branch) -> bool:
        return not len(self.forest.unmerged(np.array([(branch.node, branch.action)], np.int64))[0])
