"""What one line break means: the end of a heading or the like, or a wrap inside a sentence."""

import re
from collections.abc import Callable

import regex

from hbparse.languages.word_lists import WordLists
from hbparse.pipeline.splitting.draft import Draft

_WIDEST = 200  # characters; no longer line was wrapped
_NARROW = 30  # nor was a shorter one, unless its neighbours are as short
_WIDE = 45
_LONGEST_HEADING = 60
_SHORT, _VERY_SHORT = 0.65, 0.45  # as shares of the neighbours' width
_FULL = 0.9, 1.5  # likewise, with the next word
_SHORT_UNSPACED = 0.75  # a line without spaces breaks anywhere, so a wrapped one is all but full
_NARROW_UNSPACED = 10
_GREETING_WORDS = 3
_AROUND = 2  # lines on each side that show the width
_FINAL_STOP = regex.compile(
    r"(?r)[\p{STerm}…](?:[\p{Pe}\p{Pf}\p{Pi}\"'*_ 😀⁰¹²³⁴-⁹†‡]|\[[^\]]{1,25}\]){0,9}"
)
_UNFINISHED = regex.compile(r"[,;،，、；\p{Pd}\p{Ps}/&=]")
_HAN_OR_KANA = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
_TWO_COLUMNS = regex.compile(r"[\p{ea=W}\p{ea=F}]")
_WORD = re.compile(r"[^\W_]+")
_OPENING = re.compile(r"[\"“'«„(\[]?([^\W_]{1,15})\S{0,15} ?(\w?)")


def end_only_at_stops(draft: Draft) -> None:
    """Not even the network ends a sentence at a line's end, unless a stop is there."""
    for end in draft.line_ends():
        if not _ends_in_stop(draft.text, end):
            draft.continue_sentence(end - 1, end)


def judge_line_breaks(draft: Draft, lists: WordLists) -> None:
    """A line ends its sentence if it stops short, or if the next one plainly starts another."""
    lines = _Lines(draft, lists)
    text, edges = draft.text, lines.edges
    for index, end in enumerate(edges[1:-1]):
        if text[end] == "\f" or text[end : end + 2].lstrip()[:1].islower():
            continue
        if not draft.breaks_line(end) or _ends_in_stop(text, end):
            continue
        if lines.is_unfinished(index):
            draft.continue_sentence(end - 1, end)
        elif lines.stands_alone(index, is_first := lines.starts_sentence(index)):
            draft.end_sentence(end)
            if is_first and lines.may_be_heading(index):
                draft.end_sentence(edges[index])


def _ends_in_stop(text: str, end: int) -> bool:
    return bool(_FINAL_STOP.match(text, max(0, end - _WIDEST), end))


def _is_short(filled: float, width: int, is_clause: bool) -> bool:
    """A clause, or a narrow text, has to be shorter."""
    if width > _WIDE:
        return filled < (_VERY_SHORT if is_clause else _SHORT)
    return width > _NARROW and filled < _VERY_SHORT and not is_clause


class _Lines:
    """Line i lies between `edges[i]` and `edges[i + 1]` of the draft's text."""

    def __init__(self, draft: Draft, lists: WordLists) -> None:
        self._text, self._lists = draft.text, lists
        self.edges = [0, *draft.line_ends()]
        if self.edges[-1] < len(self._text) - 1:
            self.edges.append(len(self._text))

    def is_unfinished(self, index: int) -> bool:
        """It ends in a word such as "of". So can a heading, but then a subject follows."""
        last, following = self._tail(index).rpartition(" ")[2], self._head(index + 1)
        has_own_case = last.islower() or following.isupper()
        is_connective = has_own_case and last.lower() in self._lists.connectives
        return is_connective and not self._opens_with_subject(following)

    def starts_sentence(self, index: int) -> bool:
        start = self.edges[index]
        if self._text[start] == "\f" or _ends_in_stop(self._text, start):
            return True
        return not self.is_unfinished(index - 1) and self.stands_alone(index - 1, True)

    def may_be_heading(self, index: int) -> bool:
        line = self._tail(index)
        return len(line) < _LONGEST_HEADING and line[0].isupper()

    def stands_alone(self, index: int, starts_sentence: bool) -> bool:
        line, following = self._tail(index), self._head(index + 1)
        if _HAN_OR_KANA.search(line[-3:]) and _HAN_OR_KANA.search(following):
            return not _UNFINISHED.match(line[-1]) and self._was_not_wrapped(index)
        opening, words = _OPENING.match(following), _WORD.findall(line)
        if not (opening and words) or opening[1][0].islower():
            return False
        if _UNFINISHED.match(line[-1]):
            is_greeting = starts_sentence and line[-1] == "," and len(words) <= _GREETING_WORDS
            return is_greeting and self._lists.opens_sentence(opening[1]) and opening[1] != "I"
        width = self._width(index, self._length)
        filled = (len(line) + 1 + len(opening[1])) / width  # had the next word been on it
        is_clause = any(word.lower() in self._lists.clause_words for word in words)
        if self._length(index) > _WIDEST or _is_short(filled, width, is_clause):
            return True
        if self._opens_with_subject(following):
            return starts_sentence or filled < 1
        is_full = min(len(line), width) > _NARROW and _FULL[0] < filled < _FULL[1]
        if is_full or not starts_sentence or len(line) > _LONGEST_HEADING:
            return False
        if not following.isupper():
            if line.isupper() and len(line) > 3:
                return True
            if opening[1] != "I" and self._lists.opens_sentence(opening[1]):
                return not is_clause or (opening[2].islower() and not words[-1].istitle())
        is_column = width <= _NARROW and not _ends_in_stop(self._text, self.edges[index + 2])
        return len(line) < _NARROW and not (is_clause or is_column) and self._is_title(words)

    def _was_not_wrapped(self, index: int) -> bool:
        """For Chinese and Japanese, which may be wrapped by characters or by columns."""
        if self._columns(index) > _WIDEST:
            return True
        return self._width(index, self._length) > _NARROW_UNSPACED and all(
            length(index) < _SHORT_UNSPACED * self._width(index, length)
            for length in (self._length, self._columns)
        )

    def _is_title(self, words: list[str]) -> bool:
        """As "Career" and "Chapter 3" are, even before a name."""
        first, last, lists = words[0], words[-1], self._lists
        if not first.istitle() or first in lists.starters:
            return False
        has_capitals = all(len(word) < 4 or not word[0].islower() for word in words)
        return len(words) == 1 or (has_capitals and (last.isdigit() or lists.opens_sentence(last)))

    def _opens_with_subject(self, line: str) -> bool:
        """With a capital that it would not have inside a sentence, or in "The Times"."""
        opening = _OPENING.match(line)
        if not opening or len(opening[1]) == 1 or not opening[1].istitle():
            return False
        return opening[1].lower() in self._lists.subjects and opening[2].islower()

    def _width(self, index: int, length: Callable[[int], int]) -> int:
        """Of the widest line near it in its paragraph."""
        width, edges = 1, self.edges
        for step in (1, -1):
            for other in range(index + step, index + step * (_AROUND + 1), step):
                if not 0 <= other < len(edges) - 1 or self._text[edges[other + (step < 0)]] == "\f":
                    break
                if (width := max(width, length(other))) > _WIDEST:
                    return _WIDEST
        return width

    def _length(self, index: int) -> int:
        return self.edges[index + 1] - self.edges[index] - 1

    def _columns(self, index: int) -> int:
        return len(line := self._head(index)) + len(_TWO_COLUMNS.findall(line))

    def _head(self, index: int) -> str:
        start, end = self.edges[index : index + 2]
        return self._text[start : min(end, start + _WIDEST)].strip()

    def _tail(self, index: int) -> str:
        start, end = self.edges[index : index + 2]
        return self._text[max(start, end - _WIDEST) : end].strip()
