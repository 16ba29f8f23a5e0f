"""Marking where a tree differs from another: from the gold tree, or from the best of its list."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from hbparse.io.printable import printable
from hbparse.tools.drawing.diagram import Diagram

if TYPE_CHECKING:
    from hbparse.evaluation.differences import Difference


def mark_differences(diagram: Diagram, differences: Iterable["Difference"]) -> None:
    for difference in differences:
        node = diagram.nodes[difference.position]
        marks = node.arc_marks if difference.is_of_arc else node.word_marks
        marks.add("wrong" if difference.is_scored else "differing")
        node.remarks.append(printable(f"gold: {difference.gold}"))


def mark_changes(ranked: Sequence[Diagram]) -> None:
    """`ranked` is one sentence's n-best list."""
    for best, *others in zip(*(diagram.nodes for diagram in ranked), strict=True):
        for node in others:
            if (node.head, node.label) != (best.head, best.label):
                node.arc_marks.add("changed")
            if node.notes != best.notes:
                node.word_marks.add("changed")
