"""How a language addresses people: its profile's `[speech]` table."""

from typing import Literal

import msgspec

from hbparse.languages.word_lists import Words

Speaker = Literal["1s", "2s", "3s", "1p", "2p", "3p"]  # a person and a number
_NUMBERS = {"s": "Sing", "p": "Plur"}


class Speech(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    subjects: dict[Speaker, Words]  # pronouns
    objects: dict[Speaker, Words]  # of the first and second person, which are reflexive too
    orders: list[Speaker]  # the imperatives in use; a common one is repeated
    reflexives: Words = Words()  # of the third person
    objects_of_orders: dict[Speaker, Words] = {}  # where they differ
    negation: str = ""  # the word before a verb, if an order can have it too
    drops_subjects: bool = False
    inverts_questions: bool = False  # the verb comes before its subject
    question_opener: str = ""


def agreement(speaker: str) -> dict[str, str]:
    """The features of a `Speaker`, or of a part of one."""
    return {"Person" if x.isdigit() else "Number": _NUMBERS.get(x, x) for x in speaker}
