"""ELAS and EULAS: F1 over the arcs in DEPS, as in the IWPT 2020 shared task.

As by the official scorer, empty nodes and their arcs are left out.
"""

from typing import NamedTuple

import numpy as np

from hbparse.arrays import Bools, Int64s
from hbparse.evaluation.marks import UNMATCHED, Marks, Side, percent
from hbparse.io.conll.batch import bounds_of, entries_of
from hbparse.io.conll.deps import arcs_in
from hbparse.io.conll.layout import DEPS
from hbparse.io.conll.sentence import base_label
from hbparse.io.conll.string_column import StringColumn


class _Arcs(NamedTuple):
    words: Int64s
    heads: Int64s  # `UNMATCHED` if it is not in the sentence
    labels: StringColumn


def enhanced_scores(marks: Marks, in_gold: Bools, in_system: Bools) -> tuple[float, float]:
    """ELAS and EULAS. `in_gold` and `in_system` say which words' arcs count."""
    gold, system = _arcs_of(marks.gold, in_gold), _arcs_of(marks.system, in_system)
    words = np.concatenate([gold.words, marks.as_gold[system.words]])
    heads = np.concatenate([gold.heads, marks.as_gold[system.heads]])
    is_known = (words != UNMATCHED) & (heads != UNMATCHED)
    _, ends = np.unique(words * (len(in_gold) + 2) + heads, return_inverse=True)
    labels = StringColumn.joined([gold.labels, system.labels])
    is_gold = np.arange(len(words)) < len(gold.words)

    def score(named: StringColumn) -> float:
        keys = ends * len(named.table) + named.unique().codes
        wanted, given = np.sort(keys[is_known & is_gold]), keys[is_known & ~is_gold]
        right = wanted.searchsorted(given, "right") - wanted.searchsorted(given)
        return percent(2 * right.sum(), len(words))

    return score(labels), score(labels.map(_universal))


def _universal(label: str) -> str:
    """A path through a collapsed empty node is written as `conj:and>obj`."""
    return ">".join(map(base_label, label.split(">")))


def _arcs_of(side: Side, is_counted: Bools) -> _Arcs:
    deps, counted = side.batch.column(DEPS).unique(), np.flatnonzero(is_counted)
    listed = list(map(arcs_in, deps.table))
    places, bounds = entries_of(bounds_of(list(map(len, listed))), deps.codes[counted])
    ids = np.array([head for arcs in listed for head, _ in arcs], np.int64)[places]
    labels = StringColumn.of([label for arcs in listed for _, label in arcs]).take(places)
    words = counted.repeat(np.diff(bounds))
    return _Arcs(words, side.heads_from(ids, words), labels)
