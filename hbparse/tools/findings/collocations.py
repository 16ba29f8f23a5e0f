"""A worker's share of a sketch: counting one part's arcs, and picking examples."""

from collections import Counter
from itertools import product, repeat
from typing import Any, NamedTuple

import numpy as np

from hbparse.arrays import Bools, Int64s
from hbparse.io.conll.batch import Batch, runs_at
from hbparse.io.conll.deps import checked_enhanced_arcs
from hbparse.io.conll.layout import FORM, LEMMA, UPOS
from hbparse.io.conll.sentence import BLANKS, Sentence
from hbparse.io.conll.string_column import StringColumn, compacted
from hbparse.tools.drawing.marked_text import MarkedText
from hbparse.tools.find.inputs import ColumnText, Trees
from hbparse.tools.findings.arcs import ArcReader, Arcs
from hbparse.tools.findings.frequencies import Counted
from hbparse.tools.findings.keys import Keys, Seen
from hbparse.tools.findings.runs import runs_in
from hbparse.tools.findings.subcorpora import Subcorpora

INVERSE = "_of"  # ends a relation in which the collocate is the head
WHOLE = ""  # the subcorpus, when none are compared
Slot = tuple[str | None, str]  # a subcorpus and a relation
Pair = tuple[Slot, str]  # with a collocate
_EXAMPLE_WORDS = [6, 21, 41]  # sentences are best between the first two, and worst past the last
_RANKS = np.array([2, 0, 1, 3])  # for each span of lengths; 0 is the best


class Example(NamedTuple):
    """Its rows are made only if it is shown with its marks."""

    rank: int
    sentences: Batch
    number: int  # among those
    positions: list[int]  # of the two words in it

    @property
    def text(self) -> str:
        return self.sentences.headers[self.number].comment("text") or self.marked().text

    def marked(self) -> MarkedText:
        return MarkedText.of(self.sentences[self.number], dict.fromkeys(self.positions, ""))


class Collocations(NamedTuple):
    """Of one part."""

    seen: Seen
    sizes: list[tuple[Any, int]]  # values of the key, each with some words
    uses: Counter[tuple[str | None, str]]  # of the lemma, by subcorpus and tag
    frequencies: Counted
    together: dict[Pair, int]
    examples: dict[Pair, Example]
    sentences: Counter[bool]  # by whether they have enhanced arcs


class Collector:
    def __init__(
        self, lemma: str, upos: str | None, keys: Keys, subcorpora: Subcorpora | None
    ) -> None:
        self._lemma, self._upos, self._keys, self._subcorpora = lemma, upos, keys, subcorpora
        self._reader = ArcReader()
        # A worker gets its parts in order, so an example that is no better will never be chosen.
        self._ranks: dict[Pair, int] = {}

    def __call__(self, part: Trees, text: ColumnText) -> Collocations | None:
        if (arcs := self._reader.arcs(words := text.words, text.heads)) is None:
            return None
        sizes, names, owners = self._divided(text, seen := Seen())
        lemmas, labels = _lemmas(words, arcs), arcs.labels.table
        is_sought, uses = self._sought(words, lemmas, names, owners)
        slots = [*product(names, [label + end for end in ("", INVERSE) for label in labels])]
        # Each arc has two cells: as its head sees it, and as its dependent does.
        rows, width = arcs.labels.codes, len(lemmas.table)
        if names[1:]:
            rows = rows + (owners * 2 * len(labels)).repeat(words.lengths)[arcs.heads]
        kind: Any = np.int32 if len(slots) * width < 2**31 else np.int64  # the quicker to sort
        codes, firsts = lemmas.codes.astype(kind), rows.astype(kind) * width
        inverse = firsts + len(labels) * width + codes.take(arcs.heads)
        cells = np.append(firsts + codes.take(arcs.dependents), inverse)
        down, up = (np.flatnonzero(is_sought.take(ends)) for ends in (arcs.heads, arcs.dependents))
        near = np.append(arcs.heads[down], arcs.dependents[up])
        far = np.append(arcs.dependents[down], arcs.heads[up])
        own = np.append(rows[down], rows[up] + len(labels))
        return Collocations(
            seen,
            sizes,
            uses,
            Counted(slots, lemmas.table, *np.unique(cells, return_counts=True)),
            *self._pairs(text, slots, own, np.column_stack([near, far]), lemmas),
            Counter({True: arcs.enhanced_sentences, False: len(text) - arcs.enhanced_sentences}),
        )

    def _divided(
        self, text: ColumnText, seen: Seen
    ) -> tuple[list[tuple[Any, int]], list[str | None], Int64s]:
        """Each run's value and size; the subcorpora; and each sentence's index among those."""
        if not self._subcorpora:
            return [(WHOLE, text.words.word_count)], [WHOLE], np.zeros(len(text), np.int64)
        runs, bounds = runs_in(text, text.languages if self._keys.has_language else None)
        values = [self._keys.values_of(run, seen)[0] for run in runs]
        sizes, names = np.diff(text.words.bounds[bounds]), [*map(self._subcorpora.name_of, values)]
        places = {name: place for place, name in enumerate(dict.fromkeys(names))}
        owners = np.fromiter(map(places.__getitem__, names), np.int64).repeat(np.diff(bounds))
        return [*zip(values, sizes.tolist(), strict=True)], [*places], owners

    def _sought(
        self, words: Batch, lemmas: StringColumn, names: list[str | None], owners: Int64s
    ) -> tuple[Bools, Counter[tuple[str | None, str]]]:
        is_sought = lemmas.equals(self._lemma)
        if not len(found := np.flatnonzero(is_sought)):
            return is_sought, Counter()
        tags = words.column(UPOS).take(found)
        if self._upos:
            is_sought[found] = tags.equals(self._upos)
        subcorpora = map(names.__getitem__, owners[runs_at(words.bounds, found)].tolist())
        return is_sought, Counter(zip(subcorpora, tags.tolist(), strict=True))

    def _pairs(
        self, text: ColumnText, slots: list[Slot], rows: Int64s, ends: Int64s, lemmas: StringColumn
    ) -> tuple[dict[Pair, int], dict[Pair, Example]]:
        """From the slot of each of the lemma's arcs, and its two words, with the lemma's first."""
        words = text.words
        sentences = runs_at(words.bounds, ends[:, 0])
        ranks = _RANKS[np.digitize(words.lengths[sentences], _EXAMPLE_WORDS)]
        collocates = compacted(lemmas.codes[ends[:, 1]], lemmas.table).unique()
        order = np.lexsort([ends[:, 1], ends[:, 0], ranks])
        keys = rows * len(collocates.table) + collocates.codes
        _, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
        best = order[firsts]
        pairs = [
            *zip(map(slots.__getitem__, rows[best].tolist()), collocates.at(best), strict=True)
        ]
        known = np.fromiter(map(self._ranks.get, pairs, repeat(len(_RANKS))), np.int64)
        examples, better = {}, np.flatnonzero(ranks[best] < known)
        if len(new := best[better]):
            chosen, numbers = np.unique(sentences[new], return_inverse=True)
            positions = ends[new] - words.bounds[sentences[new], None]
            places = (
                ranks[new].tolist(),
                repeat(text.batch(chosen, only_text=True)),
                numbers.tolist(),
            )
            own = [*map(pairs.__getitem__, better.tolist())]
            examples = dict(zip(own, map(Example, *places, positions.tolist()), strict=True))
            self._ranks.update(zip(own, places[0], strict=True))
        return dict(zip(pairs, counts.tolist(), strict=True)), examples


def check_deps(sentence: Sentence) -> None:
    for position in range(len(sentence.words)):
        checked_enhanced_arcs(sentence, position)


def _lemmas(words: Batch, arcs: Arcs) -> StringColumn:
    """A word that has none goes by its form. Those are read only if an arc needs one."""
    lemmas = words.column(LEMMA)
    if (is_missing := np.logical_or(*map(lemmas.equals, BLANKS))).any():
        ends = [own[is_missing.take(own)] for own in (arcs.heads, arcs.dependents)]
        if len(missing := np.concatenate(ends)):
            return lemmas.with_values(missing, words.column(FORM).take(missing).tolist())
    return lemmas
