"""A treebank described: its size, and how far its trees are from projective."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from hbparse.decoders.graph.tree_classes import gap_degree, is_well_nested
from hbparse.evaluation.marks import percent
from hbparse.io.conll.layout import HEAD
from hbparse.io.conll.sentence import Sentence, is_blank
from hbparse.io.conll.treebank import gold_heads, require_no_cycle

_CLASSES = ("projective", "gap_degree_1", "well_nested", "well_nested_gap_degree_1")


def treebank_summary(sentences: Iterable[Sentence]) -> dict[str, Any]:
    """Classes are percentages of the whole trees. Gap degree 1 means at most 1."""
    counts = Counter[str]()
    for sentence in filter(lambda sentence: sentence.words, sentences):
        counts.update(sentences=1, words=len(sentence.words))
        if not any(map(is_blank, sentence.column(HEAD))):
            require_no_cycle(sentence, heads := gold_heads(sentence))
            degree, nested = gap_degree([-1, *heads]), is_well_nested([-1, *heads])
            found = degree == 0, degree <= 1, nested, nested and degree <= 1
            counts.update(dict(zip(_CLASSES, found, strict=True)), trees=1)
    sizes = {name: counts[name] for name in ("sentences", "words", "trees")}
    return sizes | {name: percent(counts[name], counts["trees"]) for name in _CLASSES}
