"""The numbering of actions, and which labels may go on which arcs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hbparse.arrays import Float32s, Int32s
from hbparse.network.kernels.jit import compiled

# START leads to a sentence's first state and is never scored. Each label then has two
# actions, LEFT-ARC and RIGHT-ARC, so new labels can be appended without renumbering.
START, SHIFT, SWAP, FIRST_ARC = range(4)

# Legality is decided for kinds of move, one bit each. ROOT_MOVE is the LEFT-ARC from ROOT.
SHIFT_MOVE, SWAP_MOVE, LEFT_MOVE, RIGHT_MOVE, ROOT_MOVE = 1, 2, 4, 8, 16
ALL_MOVES = 31


@compiled
def arc_action(label: int, left: bool) -> int:
    """The number of that label's LEFT-ARC or RIGHT-ARC."""
    return FIRST_ARC + 2 * label + (0 if left else 1)


@compiled
def label_of(action: int) -> int:
    """The number of an arc action's label."""
    return (action - FIRST_ARC) // 2


@compiled
def is_left_arc(action: int) -> bool:
    """Whether the second stack word becomes a dependent of the top one."""
    return action >= FIRST_ARC and (action - FIRST_ARC) % 2 == 0


@dataclass
class Inventory:
    """The actions that one model chooses among."""

    labels: list[str]
    root_labels: list[str]  # seen on arcs from ROOT
    word_labels: list[str]  # seen on other arcs
    swap: bool
    multi_root: bool

    @property
    def action_count(self) -> int:
        return FIRST_ARC + 2 * len(self.labels)

    @cached_property
    def label_ids(self) -> dict[str, int]:
        return {label: index for index, label in enumerate(self.labels)}

    @cached_property
    def moves(self) -> Int32s:
        """(actions,): the kinds of move that each may stand for, as bits."""
        moves = [0, SHIFT_MOVE, SWAP_MOVE * self.swap]
        for label in self.labels:
            on_words, on_root = label in self.word_labels, label in self.root_labels
            moves += [LEFT_MOVE * on_words | ROOT_MOVE * on_root, RIGHT_MOVE * on_words]
        return np.array(moves, np.int32)

    @cached_property
    def label_masks(self) -> Float32s:
        """(2, labels): 0 if a label is allowed, or else -inf; on arcs from words, then from
        ROOT."""
        seen = [[x in names for x in self.labels] for names in (self.word_labels, self.root_labels)]
        return np.where(seen, 0, -np.inf).astype(np.float32)

    def name(self, action: int) -> str:
        if action < FIRST_ARC:
            return ("START", "SHIFT", "SWAP")[action]
        label, right = divmod(action - FIRST_ARC, 2)
        return f"{'RIGHT' if right else 'LEFT'}-ARC({self.labels[label]})"
