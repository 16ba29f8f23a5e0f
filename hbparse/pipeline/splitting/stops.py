"""Whether a full stop ends a sentence or belongs to an abbreviation, by a language's lists.

Where the lists say nothing, the network's answer stands.
"""

import re
from typing import NamedTuple

from hbparse.languages.word_lists import WordLists
from hbparse.pipeline.splitting.draft import Draft

_REACH = 24  # characters of the word before a stop
_CASE_REACH = 80  # characters without a capital show a writer who uses none
_AFTER = (
    r"(?=(\s?(?:[\"“„'(\[¿¡]|[«–—] ?|»(?=\w))?)(\w{0,20})(\.?)(?:'\w{1,2})?(?:,?\s(\w{0,20}))?)"
)
_STOP = re.compile(rf"\.(?<=[^\W_]\.)(?![.0]){_AFTER}")
_ANY_STOP = re.compile(rf"\.{_AFTER}")
_STOP_AFTER_SIGN = re.compile(rf"\.(?:(?<=[)\]%²³]\.)|(?<=°[CF]\.)|(?<=0[.,:]00\.)){_AFTER}")
_MARK = re.compile(rf"[!?](?<=[^\W_].)[!?]{{0,5}}{_AFTER}")
_WORD_BEFORE = re.compile(r"(?<![\w./@])(?:[^\W0_]{1,2}\.){0,4}[^\W_]+\Z")
_INITIALS = re.compile(r"(?:[^\W0_]\.)+[^\W0_]")
_NUMBER = re.compile(r"[A-Z]?0|[IVX]{2,}\Z")
_CITATION = re.compile(r"[ \n]?[(\[][^()\[\]\f]{1,40}[)\]](?=[ \n][a-z])")


class _After(NamedTuple):
    """What follows a stop."""

    end: int  # of the stop
    gap: str  # with any opening mark
    word: str
    has_stop: bool  # of its own
    next_word: str
    is_apart: bool  # a blank follows it, as none would in `os.Exit(1)`

    @classmethod
    def of(cls, stop: re.Match[str]) -> "_After":
        gap, word, own_stop, next_word = stop.groups()
        return cls(stop.end(), gap, word, bool(own_stop), next_word or "", next_word is not None)

    @property
    def is_initial(self) -> bool:
        return len(self.word) == 1 and self.has_stop


def read_stops(draft: Draft, lists: WordLists) -> None:
    text, reader = draft.text, _StopReader(draft, lists)
    for pattern, read in ((_STOP, reader.stop), (_MARK, reader.mark)):
        for stop in pattern.finditer(text):
            if before := _WORD_BEFORE.search(text, max(0, stop.start() - _REACH), stop.start()):
                read(before, _After.of(stop))
    for stop in _STOP_AFTER_SIGN.finditer(text):
        after = _After.of(stop)
        if lists.opens_sentence(after.word) and after.is_apart and not after.is_initial:
            draft.end_at_stop(after.end)


def read_abbreviation(draft: Draft, start: int, end: int, lists: WordLists) -> None:
    """One of the user's. It keeps its stops, even where the last also ends the sentence."""
    for part in re.compile(r"\S+").finditer(draft.text, start, end):
        draft.token(*part.span())
    draft.continue_sentence(start, end)
    stop = _ANY_STOP.match(draft.text, end - 1)
    if stop and _StopReader(draft, lists).is_starter(_After.of(stop)):
        draft.end_sentence(end)


class _StopReader:
    def __init__(self, draft: Draft, lists: WordLists) -> None:
        self._draft, self._lists = draft, lists

    def is_starter(self, after: _After) -> bool:
        return after.word in self._lists.starters and not after.is_initial

    def stop(self, before: re.Match[str], after: _After) -> None:
        word, lists = before[0], self._lists
        is_last = after.gap.startswith("\f")
        if len(word) == 1 and word.isupper() and self._is_label(before, after):
            self._draft.end_at_stop(after.end)
        elif is_last:
            return
        elif len(word) == 1 and word.islower() and self._draft.text[before.start() - 1] in "'-":
            if self.is_starter(after) and after.gap:  # the ending of a word, and no abbreviation
                self._draft.end_at_stop(after.end)
        elif not after.word:
            goes_on = self._draft.text.startswith((",", ";", ":"), after.end)
            if goes_on and self._is_abbreviation(before, after):
                self._keep(before, after)
        elif not after.gap:
            if self._lacks_space(word, after) and not self._is_title(word, after):
                self._draft.end_at_stop(after.end)
        elif self._is_title(word, after) or (
            word.lower() in lists.before_numbers and _NUMBER.match(after.word)
        ):
            self._keep(before, after)
        elif self._is_abbreviation(before, after):
            self._after_abbreviation(before, after)
        elif self._ends_after_word(before, after):
            self._draft.end_at_stop(after.end)

    def mark(self, before: re.Match[str], after: _After) -> None:
        """A mark of exclamation or question."""
        word = before[0]
        if after.gap in (" ", "\n"):
            ends = after.word.isalpha() and (word.islower() or after.word.isupper())
            ends = ends and (after.word[0].isupper() or self._uses_no_capitals(after.end))
        else:
            ends = not after.gap and after.word.istitle() and after.is_apart
        if ends:
            self._draft.cut(before.end())
            self._draft.end_sentence(after.end)

    def _is_label(self, letter: re.Match[str], after: _After) -> bool:
        """As in "vitamin C", and at the end of a sentence."""
        is_end = after.gap.startswith("\f") or (after.gap and after.word[:1].isupper())
        is_label = self._draft.word_before(letter.start()).lower() in self._lists.labels
        return bool(is_end and is_label and not after.is_initial)

    def _is_title(self, word: str, after: _After) -> bool:
        if word in self._lists.titles:
            return True
        is_caseless = _share_a_case(word, after.word) and word.lower() in self._lists.titles.folded
        return is_caseless and not self._is_subject(after) and not self._is_common(word)

    def _is_abbreviation(self, before: re.Match[str], after: _After) -> bool:
        word, lists = before[0], self._lists
        if word in lists.abbreviations or word in lists.final_abbreviations:
            return True
        if len(word) == 1:
            return word.isupper() and self._draft.text[before.start() - 1] != "'"
        folded = word.lower()
        is_listed = folded in lists.abbreviations.folded or folded in lists.final_abbreviations
        is_caseless = is_listed and _share_a_case(word, after.word) and not self._is_common(word)
        return is_caseless or ("." in word and bool(_INITIALS.fullmatch(word)))

    def _after_abbreviation(self, before: re.Match[str], after: _After) -> None:
        word, lists = before[0], self._lists
        is_caseless = after.word.isupper() or self._uses_no_capitals(after.end)
        if (
            self.is_starter(after)
            or (is_caseless and self._is_subject(after))
            or (self._opens_with_common_word(after) and not self._is_in_name(before))
        ):
            self._draft.end_at_stop(after.end)
        elif word not in lists.final_abbreviations or not after.word[0].isupper():
            self._keep(before, after)
        elif len(word) == 1:  # a word of its own, as "I"
            self._draft.end_at_stop(after.end)

    def _ends_after_word(self, before: re.Match[str], after: _After) -> bool:
        """One that is not known for an abbreviation."""
        word, lists = before[0], self._lists
        if self.is_starter(after):
            return not word.isdigit() or self._is_in_a_phrase(before)
        if word in lists.doubtful_abbreviations or not after.word[0].isalpha():
            return False
        if after.word[0].isupper() and word.islower() and len(word) > 1:
            return True
        if word.isdigit():  # unless it numbers an item, or is an ordinal
            is_end = self._is_subject(after) or lists.opens_sentence(after.word)
            return is_end and self._is_in_a_phrase(before)
        if after.word[0].isupper():  # "ROAD CLOSED. USE", "in Oslo. Prices"
            is_word = self._is_common(word) and word.title() not in lists.doubtful_abbreviations
            return is_word or (len(word) > 4 and self._is_common(after.word))
        # "it was cold. never again"
        is_word = self._is_common(word) or (len(word) > 4 and word.islower())
        return (is_word and self._uses_no_capitals(after.end)) or (
            len(word) > 1 and self._is_subject(after)
        )

    def _lacks_space(self, word: str, after: _After) -> bool:
        """As opposed to a name such as "Node.js", "System.Text" or "os.Exit"."""
        lists, is_lower = self._lists, word.islower() and len(word) > 1
        if is_lower and self.is_starter(after) and not after.has_stop:
            return True
        if not after.is_apart or after.is_initial or "." in word:
            return False
        if _share_a_case(word, after.word):  # "good.the staff"
            return self._is_common(word) and len(after.word) > 2 and self._is_subject(after)
        if word.isdigit():  # "in 2004.Sales"
            return len(word) > 2 and after.word.istitle() and len(after.word) > 1
        if word.lower() in lists.abbreviations.folded or len(word) < 2:
            return False
        if is_lower:  # "add salt.Simmer"
            is_known = self._is_common(word) or self._is_common(after.word)
            return after.word.istitle() and is_known and not after.has_stop
        return self.is_starter(after) or (
            lists.opens_sentence(after.word) and len(word) > 3 and not self._is_common(word)
        )

    def _keep(self, before: re.Match[str], after: _After) -> None:
        citation = _CITATION.match(self._draft.text, after.end)
        self._draft.token(before.start(), after.end)
        self._draft.continue_sentence(before.start(), citation.end() if citation else after.end)

    def _is_common(self, word: str) -> bool:
        return word.lower() in self._lists.common

    def _is_subject(self, after: _After) -> bool:
        return after.word.lower() in self._lists.subjects and not after.is_initial

    def _opens_with_common_word(self, after: _After) -> bool:
        """Not as in "U.S. Stocks Fall" or "U.S. Agency for"."""
        is_alone = after.next_word.islower() and after.next_word not in self._lists.connectives
        is_alone = is_alone and not after.has_stop
        return is_alone and self._lists.opens_sentence(after.word)

    def _is_in_name(self, before: re.Match[str]) -> bool:
        """A letter is, unless it follows an ordinary word, or is a numeral as in "Henry V"."""
        letter, earlier = before[0], self._draft.word_before(before.start())
        is_free = earlier.isalnum() and (not earlier[0].isupper() or letter in "IVX")
        return len(letter) == 1 and not is_free

    def _is_in_a_phrase(self, number: re.Match[str]) -> bool:
        """As in "in 1990" and "see fig. 3", but not in a list, or in the caption "Fig. 3"."""
        earlier = self._draft.word_before(number.start())
        return earlier.isalpha() or earlier[:-1] in self._lists.before_numbers

    def _uses_no_capitals(self, end: int) -> bool:
        passage = self._draft.text[max(0, end - _CASE_REACH) : end].rpartition("\f")[2]
        return passage.islower()


def _share_a_case(word: str, other: str) -> bool:
    return (word.islower() and other.islower()) or (word.isupper() and other.isupper())
