"""The DEPS column: a word's arcs in the enhanced graph."""

import re
from collections.abc import Iterable

from hbparse.io.conll.layout import BLANK, DEPS
from hbparse.io.conll.sentence import Row, Sentence

EnhancedArc = tuple[int, str]  # the head, which is 0 for ROOT, and the label

_ARC = re.compile(r"(?:^|\|)([0-9]{1,9}):([^|]+)")


def enhanced_arcs(row: Row) -> list[EnhancedArc]:
    return arcs_in(row[DEPS])


def arcs_in(deps: str) -> list[EnhancedArc]:
    """Without those from empty nodes. `_` has none, and nor has CoNLL-X's PHEAD."""
    return [(int(head), label) for head, label in _ARC.findall(deps)]


def checked_enhanced_arcs(sentence: Sentence, position: int) -> list[EnhancedArc]:
    """Those of the word at `position` (from 0), whose heads must be in the sentence."""
    arcs = enhanced_arcs(sentence.words[position])
    for head, _ in arcs:
        if head > len(sentence.words):
            cause = f"the head {head} in DEPS is out of range: expected 0 to {len(sentence.words)}"
            raise sentence.error(cause, position)
    return arcs


def deps_value(arcs: Iterable[EnhancedArc]) -> str:
    """In the order that CoNLL-U demands."""
    return "|".join(f"{head}:{label}" for head, label in sorted(set(arcs))) or BLANK
