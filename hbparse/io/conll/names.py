"""Names of people, places and other things, which MISC records as `NER=B-PER` and `NER=I-PER`.

Any notes are read as well-formed names. One that goes on from nothing starts a name, and other
tools' `E-`, `L-`, `S-`, `U-` and `O` are understood. `name_columns` does the same for a batch.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hbparse.io.conll.layout import BLANK, FORM, ID, MISC
from hbparse.io.conll.sentence import Row, Sentence, gap_after, has_no_space, is_blank

NAME_NOTE = "NER="
_OPENING, _CLOSING = ("B-", "S-", "U-"), ("E-", "L-", "S-", "U-")
_PREFIXES = ("I-", *_OPENING, *_CLOSING)


class Name(NamedTuple):
    """In a sentence, whose words count from 0."""

    start: int
    end: int
    type: str


class Spelling(NamedTuple):
    """A name as it is written. It may be part of a multiword token, as `IBM` is of `IBM's`."""

    text: str
    before: int  # the characters of its first token that come before it
    after: int  # and of its last that come after it


def note_in(misc: str) -> str:
    """As `B-PER`, or empty."""
    notes = misc.split("|") if NAME_NOTE in misc else ()
    return next((x.removeprefix(NAME_NOTE) for x in notes if x.startswith(NAME_NOTE)), "")


def type_in(note: str) -> str:
    """Empty outside a name."""
    return note[2:] if note.startswith(_PREFIXES) else "" if note in ("O", BLANK) else note


def opens_name(note: str) -> bool:
    return note.startswith(_OPENING)


def goes_on(before: str, note: str) -> bool:
    """Whether two words with these notes, side by side, are in one name."""
    is_cut = before.startswith(_CLOSING) or opens_name(note)
    return not is_cut and type_in(before) == type_in(note) != ""


def has_name_notes(miscs: Iterable[str]) -> bool:
    return any(map(note_in, miscs))


def names_of(miscs: Sequence[str]) -> list[Name]:
    """From one sentence's MISC column."""
    names: list[Name] = []
    notes = list(map(note_in, miscs)) if NAME_NOTE in "".join(miscs) else []
    for at, (before, note) in enumerate(zip(["", *notes], notes, strict=False)):
        if note and (kind := type_in(note)):
            names.append(Name(names.pop().start if goes_on(before, note) else at, at + 1, kind))
    return names


def spelling_of(
    name: Name, forms: Sequence[str], miscs: Sequence[str], lines: Iterable[Row | str]
) -> Spelling:
    """`lines` include the sentence's multiword tokens. Of one that its words do not spell, as
    `du` for `de le`, the whole is taken."""
    start, end, before, after = name.start, name.end, 0, 0
    pieces = {at: forms[at] + " " * (not has_no_space(miscs[at])) for at in range(start, end)}
    for row in (line.split("\t") for line in lines if isinstance(line, str) and line[0] != "#"):
        first, dash, last = row[ID].partition("-")
        if dash and (inside := range(max(int(first) - 1, start), min(int(last), end))):
            form, low, high = row[FORM], int(first) - 1, int(last)
            if "".join(forms[low:high]) == form:
                form = "".join(forms[inside.start : inside.stop])
                before = before or sum(map(len, forms[low : inside.start]))
                after = after or sum(map(len, forms[inside.stop : high]))
            pieces |= dict.fromkeys(inside, "") | {inside.start: form + gap_after(row)}
    return Spelling("".join(pieces.values()).rstrip(" "), before, after)


def spelled_names(sentence: Sentence) -> list[tuple[Name, Spelling]]:
    names = names_of(miscs := sentence.column(MISC))
    forms = sentence.column(FORM) if names else []
    return [(name, spelling_of(name, forms, miscs, sentence.lines)) for name in names]


def names_by_word(sentence: Sentence) -> tuple[list[str | None], list[str | None]]:
    """For each word, the type of the name that it is in, and that name's text."""
    types, texts = (list[str | None]([None] * len(sentence.words)) for _ in range(2))
    for (start, end, kind), spelling in spelled_names(sentence):
        types[start:end], texts[start:end] = [kind] * (end - start), [spelling.text] * (end - start)
    return types, texts


def write_names(words: Sequence[Row], names: Iterable[Name]) -> None:
    """In place of any that the words have."""
    notes = [""] * len(words)
    for start, end, kind in names:
        notes[start:end] = [f"B-{kind}", *[f"I-{kind}"] * (end - start - 1)]
    for word, note in zip(words, notes, strict=True):
        word[MISC] = with_note(word[MISC], note)


def with_note(misc: str, note: str) -> str:
    """With that in place of any that it has. An empty one is left out."""
    if not note and NAME_NOTE not in misc:
        return misc
    others = [x for x in misc.split("|") if not (is_blank(x) or x.startswith(NAME_NOTE))]
    place = sum(other < NAME_NOTE for other in others)  # treebanks keep their keys in order
    return "|".join([*others[:place], *[NAME_NOTE + note] * bool(note), *others[place:]]) or BLANK
