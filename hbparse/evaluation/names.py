"""Counting names. One is right if its type is, and where it starts and ends."""

from collections import Counter
from typing import NamedTuple

from hbparse.evaluation.alignment import Alignment, token_spans
from hbparse.io.conll.batch import Batch
from hbparse.io.conll.name_columns import Names, names_in, spelled_names_in

Place = tuple[int, int, str]  # a start, an end and a type


class NameCounts(NamedTuple):
    """By type."""

    gold: Counter[str]
    system: Counter[str]
    correct: Counter[str]


def count_names(gold: Batch, system: Batch, alignment: Alignment) -> NameCounts:
    """Where the files are split differently, places are in the text without its spaces."""
    sides = [
        places_of(names_in(batch)) if alignment.is_identity else _in_characters(batch)
        for batch in (gold, system)
    ]
    return NameCounts(*(Counter(x[2] for x in own) for own in (*sides, sides[0] & sides[1])))


def places_of(names: Names) -> set[Place]:
    return set(zip(names.starts.tolist(), names.ends.tolist(), names.types.tolist(), strict=True))


def _in_characters(batch: Batch) -> set[Place]:
    names, spans = names_in(batch), token_spans(batch)
    found = zip(names.starts, names.ends, spelled_names_in(batch, names), strict=True)
    return {
        (spans[start][0] + spelling.before, spans[end - 1][1] - spelling.after, name.type)
        for start, end, (_, name, spelling) in found
    }
