"""The colour of each mark, and what it means. page/shared.css has the same colours."""

from collections.abc import Collection, Mapping

from hbparse.tools.drawing.diagram import Diagram
from hbparse.tools.drawing.elements import AMBER, GREEN, PINK, PURPLE, RED, TEAL

# In order of precedence, as in `Mark`.
COLOURS = {
    "wrong": RED,
    "differing": PINK,
    "matched": PURPLE,
    "changed": PURPLE,
    "confirmed": GREEN,
    "doubtful": AMBER,
    "enhanced": TEAL,
}
_MEANINGS = {
    "wrong": "red: differs from the gold tree",
    "differing": "pink: differs only in what scores ignore, such as a subtype",
    "matched": "purple: the words and arcs of the match, with their names",
    "changed": "purple: differs from the best tree",
    "confirmed": "green: confirmed",
    "doubtful": "dashed: in doubt, with its probability",
    "enhanced": "below the words: enhanced dependencies",
}


def kinds_in(diagram: Diagram) -> set[str]:
    return {*diagram.marks, *["enhanced"] * bool(diagram.enhanced)}


def legend(kinds: Collection[str], meanings: Mapping[str, str] | None = None) -> dict[str, str]:
    """The lines that explain `kinds`. `meanings` replace the usual ones."""
    return {kind: text for kind, text in {**_MEANINGS, **(meanings or {})}.items() if kind in kinds}
