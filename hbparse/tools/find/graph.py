"""One sentence as a request sees it. Words count from 1, and 0 is Grew's anchor, above the root."""

import re
from collections.abc import Callable, Collection
from functools import cached_property, lru_cache
from itertools import chain

from hbparse.decoders.graph.tree_classes import yields
from hbparse.io.conll import trees
from hbparse.io.conll.deps import checked_enhanced_arcs
from hbparse.io.conll.layout import DEPREL, FEATS, FORM, LEMMA, MISC, UPOS, XPOS
from hbparse.io.conll.names import names_by_word
from hbparse.io.conll.sentence import (
    Row,
    Sentence,
    bare_word,
    column_value,
    feature_pairs,
)
from hbparse.io.conll.treebank import require_no_cycle
from hbparse.tools.find.request import NAME_FEATURES, Edge, Test

ANCHOR, ANCHOR_FORM = 0, "__0__"
COLUMN_FEATURES = {"form": FORM, "lemma": LEMMA, "upos": UPOS, "xpos": XPOS, "deprel": DEPREL}
_ANCHOR_ROW = bare_word(ANCHOR, ANCHOR_FORM)
Arc = tuple[int, int, str]  # head, dependent, label


class Graph:
    """Each part is made when a request first needs it."""

    def __init__(self, sentence: Sentence, with_names: bool = False) -> None:
        """`with_names` ends each row in its `NAME_FEATURES`."""
        self.sentence, self.rows = sentence, [_ANCHOR_ROW, *sentence.words]
        if with_names:
            named = zip(self.rows, *([None, *x] for x in names_by_word(sentence)), strict=True)
            self.rows = [[*row, kind or "", text or ""] for row, kind, text in named]

    @cached_property
    def heads(self) -> trees.Heads:
        return self.sentence.heads()

    @cached_property
    def probabilities(self) -> list[float | None]:
        return self.sentence.arc_probabilities()

    def arcs_into(self, word: int, is_enhanced: bool) -> list[Arc]:
        if is_enhanced:
            return self._enhanced[word]
        head = self.heads[word - 1] if word else None
        return [] if head is None else [(head, word, self.rows[word][DEPREL])]

    def dependents(self, word: int, is_enhanced: bool) -> Collection[int]:
        if is_enhanced:
            return self._enhanced_children[word]
        return self._children[word]

    def arc(self, edge: Edge, head: int, word: int) -> Arc | None:
        """The first between those words that suits the edge."""
        for arc in self.arcs_into(word, edge.is_enhanced):
            if arc[0] == head and label_passes(edge.tests, arc[2]):
                return arc
        return None

    def dominates(self, above: int, below: int) -> bool:
        return above != below and bool(self._yields[above] >> below & 1)

    def ancestors(self, word: int) -> list[int]:
        return list(trees.ancestors(self._tree, word)) if word else []

    def descendants(self, word: int) -> list[int]:
        below = self._yields[word] & ~(1 << word)
        return [other for other in range(len(self.rows)) if below >> other & 1]

    def path(self, one: int, other: int) -> set[int]:
        """The words whose arcs join these two in the basic tree."""
        return {one, *self.ancestors(one)}.symmetric_difference({other, *self.ancestors(other)}) - {
            0
        }

    @property
    def is_projective(self) -> bool:
        """As Grew has it: no two arcs cross."""
        arcs = ((head, word) for word, head in enumerate(self.heads, 1) if head is not None)
        ends: list[int] = []  # of the arcs that are still open
        for low, high in sorted(map(sorted, arcs), key=lambda span: (span[0], -span[1])):
            while ends and ends[-1] <= low:
                ends.pop()
            if ends and ends[-1] < high:
                return False
            ends.append(high)
        return True

    @cached_property
    def _tree(self) -> trees.Heads:
        require_no_cycle(self.sentence, self.heads)
        return self.heads

    @cached_property
    def _children(self) -> list[list[int]]:
        return trees.children_of(self.heads)

    @cached_property
    def _yields(self) -> list[int]:
        return yields([-1, *(head or 0 for head in self._tree)])

    @cached_property
    def _enhanced(self) -> list[list[Arc]]:
        """By dependent."""
        found = (checked_enhanced_arcs(self.sentence, at) for at in range(len(self.rows) - 1))
        return [[], *([(h, word, x) for h, x in arcs] for word, arcs in enumerate(found, 1))]

    @cached_property
    def _enhanced_children(self) -> list[set[int]]:
        children: list[set[int]] = [set() for _ in self.rows]
        for head, word, _ in chain.from_iterable(self._enhanced):
            children[head].add(word)
        return children


@lru_cache(maxsize=10_000)
def label_passes(tests: tuple[Test, ...], label: str) -> bool:
    base, _, subtype = label.partition(":")
    features = {"label": label, "1": base, "2": subtype or None}
    return all(test.accepts(features[test.feature]) for test in tests)


@lru_cache(maxsize=1_000)
def feature_reader(name: str) -> Callable[[Row], str | None]:
    """A column; or else a feature in FEATS, or in MISC. `Number__psor` is `Number[psor]`."""
    if (place := COLUMN_FEATURES.get(name)) is not None:
        return lambda row: column_value(row, place)
    key = re.sub(r"(?<=[^_])__(\w+)", r"[\1]", name.removeprefix("__MISC__"))

    def in_misc(row: Row) -> str | None:
        return feature_pairs(row[MISC]).get(key) if key in row[MISC] else None

    if name in NAME_FEATURES:
        from_end = NAME_FEATURES.index(name) - len(NAME_FEATURES)
        return lambda row: row[from_end] or in_misc(row)
    if name.startswith("__MISC__"):
        return in_misc
    return lambda row: feature_pairs(row[FEATS]).get(key) or in_misc(row)


def columns_read(feature: str) -> tuple[int, ...]:
    """By its `feature_reader`."""
    if feature == "lemma":
        return LEMMA, FORM  # `_` is a lemma only of the word `_`
    return (COLUMN_FEATURES[feature],) if feature in COLUMN_FEATURES else (FEATS, MISC)
