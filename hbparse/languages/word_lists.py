"""The lists of words in a language's profile, which drive the splitter's rules."""

import re
from functools import cached_property
from pathlib import Path

import msgspec

_FOLDER = Path(__file__).parent / "profiles"


class Words(frozenset[str]):
    """Written in a profile as one string, with blanks between its words."""

    @cached_property
    def folded(self) -> frozenset[str]:
        return frozenset(word.lower() for word in self)

    @cached_property
    def pattern(self) -> str:
        """A regular expression for any of them, which tries the longest first."""
        return "|".join(map(re.escape, sorted(self, key=lambda word: (-len(word), word))))


_NONE = Words()


class WordLists(msgspec.Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """Each may be left out. Abbreviations are written without their last stop."""

    common_words: str | None = None  # a file from scripts/common_words.py, beside the profile
    titles: Words = _NONE  # abbreviations that never end a sentence, as "Dr"
    before_numbers: Words = _NONE  # in lower case: they are abbreviations before a number
    abbreviations: Words = _NONE  # they end a sentence before a starter or a common word
    final_abbreviations: Words = _NONE  # they may end one before a name too, as "etc"
    doubtful_abbreviations: Words = _NONE  # the network decides, as for "Sat" and "max"
    labels: Words = _NONE  # in lower case: a letter after them is no initial, as in "plan B"
    starters: Words = _NONE  # with a capital, they start sentences far more often than names
    subjects: Words = _NONE  # in lower case: the starters that need no capital to show it
    clause_words: Words = _NONE  # in lower case: they are rare in headings
    connectives: Words = _NONE  # in lower case: neither a heading nor a sentence ends in them
    conjunctions: Words = _NONE  # a hyphen may hang before them, as in "pre- and post-war"

    @cached_property
    def common(self) -> frozenset[str]:
        """Words that have a capital only at the start of a sentence, in lower case."""
        listed = (_FOLDER / self.common_words).read_text("utf-8") if self.common_words else ""
        return frozenset(listed.split())

    def opens_sentence(self, word: str) -> bool:
        """Whether its capital shows that it does."""
        return word in self.starters or (word.istitle() and word.lower() in self.common)
