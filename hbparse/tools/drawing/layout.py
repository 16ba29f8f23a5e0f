"""Where a tree's words and labels lie across the picture, so that no line runs through a label.

A label stands just above its arc. Horizontal lines are a whole level away, so only the legs of
higher arcs can reach it, where arcs cross. It is put between two such legs, and the words under it
are moved apart until it fits there.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

FOOT_OFFSET = 7  # an arc leaves its head beside the arrow that enters it
GAP = 14  # between two words
_LABEL_PADDING = 5


class Arc(NamedTuple):
    head: int
    word: int  # both are positions, from 0; they are equal for a line straight up, as the root's
    level: int
    label_width: float


class Room(NamedTuple):
    """The least distance between the centres of two words."""

    left: int
    right: int
    distance: float


@dataclass
class Layout:
    centres: list[float]  # of the words
    width: float

    def middle(self, room: Room) -> float:
        return (self.centres[room.left] + self.centres[room.right]) / 2


def label_rooms(arcs: Sequence[Arc], words: int) -> list[Room]:
    """For each arc, the longest run of words under it that no higher arc stands on."""
    highest = [0] * words
    for arc in arcs:
        for end in (arc.head, arc.word):
            highest[end] = max(highest[end], arc.level)
    rooms = []
    for arc in arcs:
        left, right = sorted((arc.head, arc.word))
        legs = [left, *(w for w in range(left + 1, right) if highest[w] > arc.level), right]
        left, right = max(pairwise(legs), key=lambda run: run[1] - run[0])
        rooms.append(Room(left, right, arc.label_width + 2 * (FOOT_OFFSET + _LABEL_PADDING)))
    return rooms


def lay_out(widths: Sequence[float], rooms: Sequence[Room], margin: float, mirror: bool) -> Layout:
    ending_at: list[list[Room]] = [[] for _ in widths]
    for room in rooms:
        if room.left < room.right:
            ending_at[room.right].append(room)
    centres: list[float] = []
    edge = margin
    for width, ending in zip(widths, ending_at, strict=True):
        centres.append(max([edge + width / 2, *(centres[r.left] + r.distance for r in ending)]))
        edge = centres[-1] + width / 2 + GAP
    whole = edge - GAP + margin
    return Layout([whole - x for x in centres] if mirror else centres, whole)
