"""Rejoining the words that a line's end has cut.

A hyphen there is dropped, or kept as in `well-known`, on the evidence of the text before it and of
the words that the model knows.
"""

import re
from collections.abc import Callable, Collection
from enum import Enum

import numpy as np
import regex

from hbparse.languages.word_lists import WordLists
from hbparse.model.spelling import normalised
from hbparse.text.alphabet import code_points
from hbparse.text.characters import LINE, NO_GAP, SOFT_HYPHEN, Characters
from hbparse.text.known_words import KnownWords

REACH = 64  # code points of a word that are read, on each side of its cut
_HYPHENS = code_points("-\u2010" + SOFT_HYPHEN)
_LETTER = r"[\p{L}\p{M}\p{N}\u00ad]"
_LEFT = regex.compile(rf"(?r)(?P<earlier>{_LETTER}[-\u2010])?(?P<part>{_LETTER}+)")
_RIGHT = regex.compile(rf"(?P<part>{_LETTER}+)(?P<later>[-\u2010]{_LETTER})?")
_WORD_START = regex.compile(r"(?<!\p{L}|-[^\S\r\n]{0,9}[\r\n]\s{0,20})")
_WORD_END = regex.compile(r"(?!\p{L}|-[^\S\r\n]{0,9}[\r\n])")
_ADDRESS = re.compile(r"(?:://|www\.|\w@)\S*\Z")
_LONGEST_ENDING = 3  # letters that inflection adds to a known word
_SHORTEST_STEM, _SHORTEST_OVERHANG = 5, 3  # letters of that word, and of its part after the cut
_PRODUCTIVE = 30  # words that an affix must make, to be taken for one
_HYPHEN_WEIGHT = 10  # a vocabulary lacks most hyphenated words, since treebanks split them


class Cut(Enum):
    INSIDE_WORD = 0  # the hyphen and the line break go
    AT_HYPHEN = 1  # the line break goes
    BETWEEN_WORDS = 2  # both stay, as in "pre- and post-war"


class Dehyphenator:
    def __init__(
        self,
        known: KnownWords,
        lists: WordLists,
        own_words: Collection[str],
        context: Callable[[int], str],
    ) -> None:
        """`context` gives what is known of a document before an offset in the characters' text."""
        self._known, self._conjunctions, self._context = known, lists.conjunctions, context
        self._own_words = frozenset(map(str.lower, own_words))
        self._before = ""  # the context of the hyphen that is being judged, in lower case

    def rejoined(self, characters: Characters) -> Characters:
        """What is dropped of their text becomes soft hyphens."""
        text, gaps = characters.text, characters.gaps
        points = code_points(text).copy()
        is_cut = (gaps == LINE) & np.isin(points[characters.ends - 1], _HYPHENS)
        is_kept = np.ones(len(gaps), np.bool_)
        for index in np.flatnonzero(is_cut & ~characters.whole).tolist():
            hyphen, resumes = int(characters.ends[index]) - 1, int(characters.starts[index + 1])
            cut = self._judged(text, hyphen, resumes)
            if cut is not Cut.BETWEEN_WORDS:
                points[hyphen + (cut is Cut.AT_HYPHEN) : resumes] = ord(SOFT_HYPHEN)
                gaps[index] = NO_GAP
            if cut is Cut.INSIDE_WORD and text[hyphen] != SOFT_HYPHEN:
                is_kept[index], characters.ends_line[index - 1] = False, True
        return characters.only(is_kept, points.tobytes().decode("utf-32-le", "surrogatepass"))

    def _judged(self, text: str, hyphen: int, resumes: int) -> Cut:
        before = _LEFT.match(text, max(0, hyphen - REACH), hyphen)
        after = _RIGHT.match(text, resumes, resumes + REACH // 2)
        if not (before and after):
            return Cut.BETWEEN_WORDS
        if text[hyphen] == SOFT_HYPHEN:
            return Cut.INSIDE_WORD
        if _ADDRESS.search(text, max(0, hyphen - REACH), hyphen):
            return Cut.AT_HYPHEN
        self._before = (
            normalised(self._context(before.start("part"))).lower().replace("\u2010", "-")
        )
        left, right = normalised(before["part"]), normalised(after["part"])
        is_known = self._is_word((left + right).lower())
        if right.lower() in self._conjunctions and not (is_known or after["later"]):
            return Cut.BETWEEN_WORDS
        in_compound = bool(before["earlier"] or after["later"])
        return Cut.AT_HYPHEN if self._has_hyphen(left, right, in_compound) else Cut.INSIDE_WORD

    def _has_hyphen(self, left: str, right: str, in_compound: bool) -> bool:
        """The strongest evidence comes first."""
        if left[-1].isdigit() or right[0].isdigit():
            return True
        changes_case = right[0].isupper() != left[-1].isupper() and len(left) > 1
        left, right, known = left.lower(), right.lower(), self._known
        solid, hyphenated = left + right, f"{left}-{right}"
        if hyphenated in self._own_words or solid in self._own_words:
            return hyphenated in self._own_words
        if more_hyphenated := self._count(hyphenated) - self._count(solid):
            return more_hyphenated > 0
        if known.rank(hyphenated) < known.rank(solid):
            return True
        if (is_listed := known.is_in_dictionary(hyphenated)) != known.is_in_dictionary(solid):
            return is_listed
        if len(left) == 1 or len(right) == 1:  # printers leave no letter alone
            return hyphenated in known or solid not in known
        if solid in known:
            return False
        takes_hyphens = known.hyphenated_prefixes[left]
        if hyphenated in known or (changes_case and (len(left) > 2 or takes_hyphens)):
            return True
        if self._has_stem(solid, len(left) + _SHORTEST_OVERHANG):
            return False
        if not (self._is_word(left) and (self._is_word(right) or self._has_stem(right, 0))):
            return False
        prefixes, suffixes = known.affixes
        solid_words = max(prefixes[left], suffixes[right])
        return in_compound or solid_words < max(_PRODUCTIVE, _HYPHEN_WEIGHT * takes_hyphens)

    def _is_word(self, word: str) -> bool:
        return word in self._known or self._count(word) > 0

    def _has_stem(self, word: str, shortest: int) -> bool:
        """It is a known word and an ending."""
        ends = range(max(shortest, len(word) - _LONGEST_ENDING, _SHORTEST_STEM), len(word))
        return any(self._is_word(word[:end]) for end in ends)

    def _count(self, word: str) -> int:
        """In the context. The parts of a word that is cut there are no words."""
        text, count, at = self._before, 0, -1
        while (at := text.find(word, at + 1)) >= 0:
            count += bool(_WORD_START.match(text, at) and _WORD_END.match(text, at + len(word)))
        return count
