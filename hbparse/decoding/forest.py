"""The search trees of many sentences, in one set of tables whose rows are reused."""

import math
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import TypeVar

import numpy as np

from hbparse.arrays import Float32s, Int64s, Records
from hbparse.backends.interface import Reading
from hbparse.decoding import nodes as kernels
from hbparse.kernels.tables import enlarged
from hbparse.search.scorer import Branch, Tip
from hbparse.transitions.actions import ROOT_MOVE, START, Inventory
from hbparse.transitions.states import Arcs, arcs, path, state_table

Record = TypeVar("Record", Branch, Tip)
# Takes the tables `states` and `scores` (see `decoding.nodes`), and the rows of some new states.
# Lowers the scores of those states' actions in place.
Adjustment = Callable[[Records, Float32s, Int64s], None]


class Forest:
    def __init__(
        self,
        reading: Reading,
        inventory: Inventory,
        lengths: Int64s,
        capacity: int,
        adjustments: Sequence[Adjustment] = (),
        every_state: bool = False,
    ) -> None:
        """`every_state` runs the network even on the forced moves that end a derivation."""
        [root_actions] = np.nonzero(inventory.moves & ROOT_MOVE)
        is_forced = len(root_actions) == 1 and not (inventory.multi_root or every_state)
        self._last_action = int(root_actions[0]) if is_forced else kernels.NO_ACTION
        self.reading, self.inventory, self._adjustments = reading, inventory, adjustments
        self.lengths: list[int] = lengths.tolist()
        self.roots: list[int] = np.cumsum(lengths + 1).tolist()
        self.states = state_table(lengths, 0)
        self.nodes = np.zeros(len(self.states), kernels.NODE)
        self.scores = np.empty((0, inventory.action_count), np.float32)
        self._free, self._free_count = np.empty(0, np.int64), 0
        self._add_rows(capacity)

    def grow(self, moves: Int64s) -> Int64s:
        """Take (parent, action) moves, score the states they lead to, and return their rows."""
        if self._free_count < len(moves):
            self._add_rows(max(len(moves), len(self._free) // 2))
        self._free_count -= len(moves)
        rows = self._free[self._free_count : self._free_count + len(moves)].copy()
        tables = self.states, self.nodes, self.scores
        inner, undecided = kernels.add_children(*tables, moves, rows, self._last_action)
        if undecided:
            logits = self.reading.action_logits(self.states, inner[:undecided])
            kinds, multi_root = self.inventory.moves, self.inventory.multi_root
            kernels.normalise(
                self.states, self.scores, inner[:undecided], logits, kinds, multi_root
            )
        for adjust in self._adjustments:
            adjust(self.states, self.scores, inner)
        return rows

    def tree(self, sentence: int) -> "SearchTree":
        return SearchTree(self, sentence)

    def descend(self, rows: Int64s) -> tuple[Int64s, Int64s]:
        """The moves of the descents that go on from these rows, and the rows where one ends."""
        return kernels.descend(self.states, self.nodes, self.scores, rows)

    def tips(self, rows: Int64s) -> list[Tip]:
        found = np.empty(len(rows), kernels.TIP)
        kernels.write_tips(found, self.states, self.nodes, rows)
        return as_tuples(Tip, found)

    def release(self, root: int) -> None:
        self._free_count = kernels.release(self.nodes, root, self._free, self._free_count)

    def _add_rows(self, count: int) -> None:
        size = len(self.states) + count
        self._free = enlarged(self._free, len(self._free) + count)
        new_rows = np.arange(size - 1, size - 1 - count, -1)
        self._free[self._free_count : self._free_count + count] = new_rows
        self._free_count += count
        self.states, self.nodes = enlarged(self.states, size), enlarged(self.nodes, size)
        self.scores = enlarged(self.scores, size)


class SearchTree:
    """One sentence's part of a forest. Implements `search.scorer.Scorer`."""

    def __init__(self, forest: Forest, sentence: int) -> None:
        self.forest, self.sentence, self.root = forest, sentence, forest.roots[sentence]
        self.origin = Branch(0.0, self.root, START, -1, 0.0, 0.0)
        self.unshown_labels: list[int] = []  # words whose labels do not tell two trees apart

    @property
    def predictions(self) -> int:
        return int(self.forest.nodes["predictions"][self.root])

    def best_branches(self, nodes: Sequence[int], count: int) -> list[Branch]:
        forest, rows = self.forest, np.array(nodes, np.int64)
        return as_tuples(
            Branch, kernels.best_branches(forest.states, forest.nodes, forest.scores, rows, count)
        )

    def side_branches(self, taken: Branch, tip: Tip, bound: float = -math.inf) -> list[Branch]:
        tables = self.forest.states, self.forest.nodes, self.forest.scores
        return as_tuples(Branch, kernels.side_branches(*tables, taken.node, tip.node, bound))

    def has_merged(self, branch: Branch) -> bool:
        return False

    def path(self, node: int) -> Int64s:
        return path(self.forest.states, node)

    def path_scores(self, node: int) -> list[float]:
        scores: list[float] = self.forest.nodes["score"][self.path(node)].tolist()
        return scores

    def arcs(self, leaf: int) -> Arcs:
        return arcs(self.forest.states, leaf)

    def tree_key(self, leaf: int) -> bytes:
        heads, labels = self.arcs(leaf)
        return heads.tobytes() + np.delete(labels, self.unshown_labels).tobytes()

    def explored(self) -> list[int]:
        """Every node made so far, oldest first."""
        rows, row = [], self.root
        while row := int(self.forest.nodes["older"][row]):
            rows.append(row)
        return rows[::-1]


def as_tuples(kind: type[Record], table: Records) -> list[Record]:
    return list(map(tuple.__new__, repeat(kind), table.tolist()))  # skips `_make`, which is Python
