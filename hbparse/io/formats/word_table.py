"""A table with a row a word: its columns, and their values for some sentences."""

from collections.abc import Container, Iterable, Sequence
from typing import Any

from hbparse.io.conll.layout import DEPREL, DEPS, FEATS, FORM, LEMMA, UPOS, XPOS
from hbparse.io.conll.names import names_by_word
from hbparse.io.conll.offsets import Offsets
from hbparse.io.conll.sentence import LANGUAGE, RANK, Sentence, column_value

TEXT_COLUMNS = {"form": FORM, "lemma": LEMMA, "upos": UPOS, "xpos": XPOS, "feats": FEATS}
# With the type of their values. `document` has that of the ids, whatever they are.
WORD_COLUMNS: dict[str, type] = {
    "sentence": str,
    "id": int,
    **dict.fromkeys(TEXT_COLUMNS, str),
    "head": int,
    "head_form": str,
    "deprel": str,
    "start": int,
    "end": int,
    "confidence": float,
    "deps": str,
    "entity": str,
    "name": str,
    "rank": int,
    "language": str,
}
NAME_COLUMNS = ("entity", "name")
OPTIONAL_COLUMNS = ("confidence", "deps", *NAME_COLUMNS, "rank", "language")
DOCUMENT = "document"
Columns = dict[str, list[Any]]


def word_columns(sentence: Sentence, places: Sequence[Offsets | None]) -> Columns:
    """All of `WORD_COLUMNS`. `sentence` is None if the sentence has no `sent_id`."""
    rows, heads, rank = sentence.words, sentence.heads(), sentence.comment(RANK) or ""
    by_place = TEXT_COLUMNS | {"deprel": DEPREL, "deps": DEPS}
    return {
        "sentence": [sentence.comment("sent_id")] * len(rows),
        "id": list(range(1, len(rows) + 1)),
        **{name: [column_value(row, place) for row in rows] for name, place in by_place.items()},
        "head": [*heads],
        "head_form": [rows[head - 1][FORM] if head else None for head in heads],
        "start": [place[0] if place else None for place in places],
        "end": [place[1] if place else None for place in places],
        "confidence": sentence.arc_probabilities()
        if sentence.has_probabilities
        else [None] * len(rows),
        **dict(zip(NAME_COLUMNS, names_by_word(sentence), strict=True)),
        "rank": [int(rank) if rank.isdecimal() else None] * len(rows),
        "language": [sentence.comment(LANGUAGE)] * len(rows),
    }


def free_name(name: str, fields: Container[str], ours: Container[str]) -> str:
    """In output, a record's field must hide neither one of ours nor another of its own."""
    free = name
    while free in ours or (free != name and free in fields):
        free = f"input_{free}"
    return free


def column_names(asked: Iterable[str], fields: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The word columns to show, and by the name of each field's column, that field."""
    unasked = set(OPTIONAL_COLUMNS).difference(asked)
    shown = [name for name in WORD_COLUMNS if name not in unasked]
    return shown, {free_name(name, fields, {DOCUMENT, *shown}): name for name in fields}
