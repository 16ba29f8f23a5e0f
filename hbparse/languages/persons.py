"""The words of a language that show a person and a number: its `[persons]` table."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Literal

import msgspec

from hbparse.languages.word_lists import Words

Agreement = tuple[str, str]  # Number and Person
_Key = Literal["1s", "2s", "3s", "1p", "2p", "3p"]
_NUMBERS = {"s": "Sing", "p": "Plur"}


class Persons(msgspec.Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """Words are in lower case, under keys such as `1s` and `2p`."""

    subjects: dict[_Key, Words] = {}  # pronouns that a finite verb agrees with
    pronouns: dict[_Key, Words] = {}  # the others
    verbs: dict[_Key, Words] = {}  # finite forms, or their endings after a hyphen

    @cached_property
    def of_subjects(self) -> dict[str, Agreement]:
        return _by_word(self.subjects)

    @cached_property
    def of_pronouns(self) -> dict[str, Agreement]:
        return _by_word(self.pronouns) | self.of_subjects

    @cached_property
    def of_verb(self) -> Callable[[str], Agreement | None]:
        """By the whole form, or else by its longest listed ending."""
        listed = _by_word(self.verbs)
        reach = max(map(len, listed), default=1)

        @lru_cache(maxsize=10_000)
        def found(form: str) -> Agreement | None:
            keys = (form, *("-" + form[start:] for start in range(1, len(form))[-reach:]))
            return next((listed[key] for key in keys if key in listed), None)

        return found


def _by_word(table: dict[_Key, Words]) -> dict[str, Agreement]:
    return {word: (_NUMBERS[key[1]], key[0]) for key, words in table.items() for word in words}
