"""The notes in MISC, some of which belong to a token rather than to its words."""

from hbparse.io.conll.layout import BLANK, MISC
from hbparse.io.conll.offsets import TOKEN_RANGE, Offsets
from hbparse.io.conll.sentence import NO_SPACE_AFTER, Row, is_blank

SPACES_AFTER, NEW_PARAGRAPH = "SpacesAfter=", "NewPar=Yes"
_ESCAPES = str.maketrans({" ": r"\s", "\t": r"\t", "\xa0": r"\u00A0"})
AFTER_TOKEN = ("SpaceAfter=", SPACES_AFTER)
OF_TOKEN = (*AFTER_TOKEN, "SpacesBefore=", "SpacesInToken=", NEW_PARAGRAPH, TOKEN_RANGE)


def notes(row: Row) -> list[str]:
    return [] if is_blank(row[MISC]) else row[MISC].split("|")


def has_note(row: Row, note: str) -> bool:
    return note in notes(row)


def remove_notes(row: Row, beginnings: str | tuple[str, ...]) -> list[str]:
    """Returns those that were removed."""
    removed = [note for note in notes(row) if note.startswith(beginnings)]
    if removed:
        row[MISC] = "|".join(note for note in notes(row) if note not in removed) or BLANK
    return removed


def add_notes(row: Row, added: list[str]) -> None:
    """Of two with one name, the first stays."""
    for note in added:
        if note.partition("=")[0] not in (old.partition("=")[0] for old in notes(row)):
            row[MISC] = "|".join([*notes(row), note])


def record_gap(token: Row, gap: str) -> None:
    remove_notes(token, AFTER_TOKEN)
    if gap != " ":
        add_notes(token, [SPACES_AFTER + gap.translate(_ESCAPES) if gap else NO_SPACE_AFTER])


def record_place(token: Row, place: Offsets | None) -> None:
    remove_notes(token, TOKEN_RANGE)
    add_notes(token, [f"{TOKEN_RANGE}{place[0]}:{place[1]}"] if place else [])
