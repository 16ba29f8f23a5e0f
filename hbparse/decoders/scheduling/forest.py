"""The search trees of many sentences, in one set of tables whose rows are reused."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from typing import NamedTuple, TypeVar, cast

import numpy as np

from hbparse import limits
from hbparse.arrays import Float32s, Int64s, Records
from hbparse.decoders.scheduling import nodes as kernels
from hbparse.decoders.scheduling.tables import BRANCH, DESCENT, NODE, TIP, Tables
from hbparse.decoders.search.scorer import Branch, Tip
from hbparse.decoders.transitions.actions import ROOT_MOVE, START, Inventory
from hbparse.decoders.transitions.states import Arcs, arcs, path, state_table
from hbparse.network.backends.interface import CompiledReading, Reading
from hbparse.network.kernels.bound import BoundKernel
from hbparse.network.kernels.jit import direct
from hbparse.network.kernels.tables import empty_table, enlarged, padded_size

Record = TypeVar("Record", Branch, Tip)
# Takes the tables `states` and `scores` (see `scheduling.tables`), and the rows of some new states.
# Lowers the scores of those states' actions in place.
Adjustment = Callable[[Records, Float32s, Int64s], None]
_FEW, _SPARE = 256, 16  # entries of the small tables, to begin with; and rows kept free


class Merging(NamedTuple):
    limit: int = 0  # the derivations that may share a signature; 0 if they do not merge
    spread: float = math.inf  # how far a derivation may fall behind the best one of its length


class Forest(Tables):
    def __init__(
        self,
        reading: Reading,
        inventory: Inventory,
        lengths: Int64s,
        capacity: int,
        adjustments: Sequence[Adjustment],
        merging: Merging,
        every_state: bool,
    ) -> None:
        """`every_state` runs the network even on the forced moves that end a derivation."""
        [root_actions] = (inventory.moves & ROOT_MOVE).nonzero()
        is_forced = len(root_actions) == 1 and not (inventory.multi_root or every_state)
        self.last_action = root_actions[0] if is_forced else kernels.NO_ACTION
        self.reading, self._adjustments = reading, adjustments
        self.lengths: list[int] = lengths.tolist()
        self.roots: list[int] = (lengths + 1).cumsum().tolist()
        self.states, tokens = state_table(lengths, capacity), self.roots[-1] + 1
        self.nodes = np.zeros(len(self.states), NODE)
        self.scores = empty_table(len(self.states), padded_size(inventory.action_count))
        self.free, self.free_count = np.arange(len(self.states) - 1, tokens - 1, -1), capacity
        self.kinds, self.multi_root = np.zeros(self.scores.shape[1], np.int32), inventory.multi_root
        self.kinds[: inventory.action_count] = inventory.moves
        (self.merged_limit, self.spread), self.leaders = merging, np.full(2 * tokens, -np.inf)
        self.branches, self.path_scores = np.empty(_FEW, BRANCH), np.empty(_FEW)
        self.descents, self.unscored = np.empty(_FEW, DESCENT), np.empty(_FEW, np.int64)
        self.tips, self.tip_roots = np.empty(_FEW, TIP), np.empty(_FEW, np.int64)
        self._room = 0  # descents that may yet be added before any table needs a look
        self._add_descent, self._run_steps = direct(kernels.add_descent), direct(kernels.run_steps)
        self._bind_scoring()

    def add_descent(self, node: int, action: int, bound: float) -> None:
        """It starts with that action, and ends where its next node would score `bound` or less."""
        if self._room <= 0:
            self._make_room(self.descent_count)
        self._room -= 1
        self._add_descent(self, node, action, bound, 0)

    def advance(self) -> Iterator[tuple[int, Tip]]:
        """Score the descents' last nodes and go on, at most until some descents end. Returns their
        sentences' ROOT tokens and their tips, in the order in which they were added."""
        ended = 0
        if count := self.descent_count:
            self._make_room(count)
            if is_scored := self.may_overflow or count > len(self.logits):
                self._score()
            ended = self._run_steps(self, is_scored)
        return zip(self.tip_roots[:ended].tolist(), _tuples(Tip, self.tips[:ended]), strict=True)

    @property
    def may_overflow(self) -> bool:
        """Whether a sentence could be over the limit. Then steps are taken one at a time."""
        return len(self.free) > limits.SEARCH_STATES

    def drop_descents(self, root: int) -> None:
        """Between steps."""
        roots, needs_network = self.states["root"], self.unscored[: self.network_count]
        self.network_count = int((roots[needs_network] != root).sum())
        rows, descents = self.unscored[: self.unscored_count], self.descents[: self.descent_count]
        rows, descents = rows[roots[rows] != root], descents[roots[descents["node"]] != root]
        self.unscored[: len(rows)], self.descents[: len(descents)] = rows, descents
        self.unscored_count, self.descent_count = len(rows), len(descents)

    def _score(self) -> None:
        """What `run_steps` does, for a network or an adjustment that it cannot call."""
        if count := self.network_count:
            kernels.normalise(self, self.reading.action_logits(self.states, self.unscored[:count]))
        for adjust in self._adjustments:
            adjust(self.states, self.scores, self.unscored[: self.unscored_count])

    def _bind_scoring(self) -> None:
        """Without room for any logits, every step is scored from Python."""
        compiled = [adjust for adjust in self._adjustments if isinstance(adjust, BoundKernel)][:2]
        is_compiled = len(compiled) == len(self._adjustments) and hasattr(
            self.reading, "action_kernel"
        )
        if is_compiled and (
            found := cast(CompiledReading, self.reading).action_kernel(self.states)
        ):
            (self.network, self.logits), self.adjustment_count = found, len(compiled)
            for name, adjust in zip(
                ("first_adjustment", "second_adjustment"), compiled, strict=False
            ):
                setattr(self, name, adjust)
        else:
            self.logits = np.empty((0, 0), np.float32)

    def _make_room(self, descents: int) -> None:
        """For each descent's next node, for some new descents, and for a `trial_child`."""
        wanted = descents + _SPARE
        if self.free_count <= wanted:
            self._add_rows(max(wanted, len(self.free) // 2) + 1)
        if len(self.descents) < wanted:
            for name in ("descents", "unscored", "tips", "tip_roots"):
                setattr(self, name, enlarged(getattr(self, name), 2 * wanted))
        self._room = _SPARE

    def _add_rows(self, count: int) -> None:
        size, height = len(self.states) + count, self.free_count
        self.free, self.free_count = enlarged(self.free, len(self.free) + count), height + count
        self.free[height : height + count] = np.arange(size - 1, size - 1 - count, -1)
        self.states, self.nodes = enlarged(self.states, size), enlarged(self.nodes, size)
        self.scores = enlarged(self.scores, size)
        self._bind_scoring()


class SearchTree:
    """One sentence's part of a forest. Implements `search.scorer.Scorer`."""

    unshown_labels: Sequence[int] = ()  # words whose labels do not tell two trees apart

    def __init__(self, forest: Forest, sentence: int) -> None:
        self.forest, self.sentence, self.root = forest, sentence, forest.roots[sentence]
        self.origin = Branch(0.0, self.root, START, -1, 0.0, 0.0)

    @property
    def predictions(self) -> int:
        return int(self.forest.nodes["predictions"][self.root])

    def best_branches(self, nodes: Sequence[int], count: int) -> list[Branch]:
        forest = self.forest
        if len(forest.branches) < count:
            forest.branches = np.empty(count, BRANCH)
        found = kernels.best_branches(forest, np.array(nodes, np.int64), count)
        return _tuples(Branch, forest.branches[:found])

    def side_branches(self, taken: Branch, tip: Tip, bound: float = -math.inf) -> list[Branch]:
        forest, find = self.forest, direct(kernels.side_branches)
        while (found := find(forest, taken.node, tip.node, bound)) > len(forest.branches):
            forest.branches = np.empty(2 * found, BRANCH)
        return _tuples(Branch, forest.branches[:found])

    def has_merged(self, branch: Branch) -> bool:
        return direct(kernels.is_needless)(self.forest, branch.node, branch.action)

    def path(self, node: int) -> Int64s:
        return path(self.forest.states, node)

    def path_scores(self, node: int) -> list[float]:
        forest, write = self.forest, direct(kernels.write_path_scores)
        while (found := write(forest, node)) > len(forest.path_scores):
            forest.path_scores = np.empty(2 * found)
        scores: list[float] = forest.path_scores[:found].tolist()
        return scores

    def arcs(self, leaf: int) -> Arcs:
        return arcs(self.forest.states, leaf)

    def tree_key(self, leaf: int) -> bytes:
        heads, labels = self.arcs(leaf)
        return heads.tobytes() + np.delete(labels, list(self.unshown_labels)).tobytes()

    def explored(self) -> list[int]:
        """Every node made so far, oldest first."""
        rows, row = [], self.root
        while row := int(self.forest.nodes["older"][row]):
            rows.append(row)
        return rows[::-1]


def _tuples(kind: type[Record], table: Records) -> list[Record]:
    return list(map(tuple.__new__, repeat(kind), table.tolist()))  # skips `_make`, which is Python
