"""The network's answers, open to correction by rules that are written as regular expressions."""

import re
from functools import cached_property
from typing import cast

import numpy as np

from hbparse.arrays import Float32s, Int64s
from hbparse.network.model.splitter_model import ENDS_SENTENCE, ENDS_TOKEN, ENDS_WORD, IS_FUSED
from hbparse.pipeline.splitting.alphabet import text_of
from hbparse.pipeline.splitting.characters import LINE, NO_GAP, PARAGRAPH, SPACE, WRAP, Characters

CERTAIN = 100.0  # a logit
_LAST_WORD, _LONGEST_WORD = re.compile(r"(?<!\w)(\w+\.?)[ \n]\Z"), 24
_GAP_MARKS = {NO_GAP: "\0", WRAP: "\0", SPACE: " ", LINE: "\n", PARAGRAPH: "\f"}
_GAP_CODES = np.array([ord(_GAP_MARKS[gap]) for gap in sorted(_GAP_MARKS)], np.uint32)


class Draft:
    """`text` has one code point a cluster, in its usual spelling (every digit is 0), and one a
    gap: a space, a line feed, or a form feed at each edge of a paragraph. Methods take positions
    in it, and speak of the boundary after the last character before that position."""

    def __init__(self, characters: Characters, logits: Float32s) -> None:
        self._characters, self._logits = characters, logits
        codes = np.stack([characters.entries["code"], _GAP_CODES[characters.gaps]], axis=1).ravel()
        shown = np.flatnonzero(codes)
        self.text = "\f" + text_of(codes[shown])
        # One entry of a memory view is read and written several times as fast as one of an array.
        self._before = np.concatenate([[-1, -1], shown >> 1]).data
        self._cells = cast("memoryview[float]", logits.data)

    @cached_property
    def _positions(self) -> Int64s:
        """Of each cluster in the text."""
        return np.flatnonzero(np.diff(self._before))

    def span_of(self, first: int, end: int) -> tuple[int, int]:
        """Where a range of clusters lies in the text."""
        return int(self._positions[first]), int(self._positions[end - 1]) + 1

    def line_ends(self) -> list[int]:
        """Of the lines as they were written; a gap need not be there."""
        ends: list[int] = (self._positions[self._characters.ends_line] + 1).tolist()
        return ends

    def sentence_ends(self) -> list[int]:
        """As the logits stand."""
        ends: list[int] = (self._positions[self._logits[:, ENDS_SENTENCE] > 0] + 1).tolist()
        return ends

    def breaks_line(self, position: int) -> bool:
        return self._characters.gaps[self._before[position]] in (WRAP, LINE)

    def word_before(self, position: int) -> str:
        """With its stop, if it has one. Only a blank may lie between."""
        found = _LAST_WORD.search(self.text, max(0, position - _LONGEST_WORD), position)
        return found[1] if found else ""

    def is_inside_word(self, position: int) -> bool:
        """As a rule has decided, rather than the network."""
        last = self._before[position]
        is_joined = last >= 0 and self._cells[last, ENDS_WORD] == -CERTAIN
        return bool(is_joined and self._characters.gaps[last] < SPACE)

    def cut(self, *positions: int) -> None:
        for position in positions:
            if (last := self._before[position]) >= 0:
                self._cells[last, ENDS_WORD] = self._cells[last, ENDS_TOKEN] = CERTAIN

    def cut_word(self, position: int) -> None:
        """Inside a multiword token."""
        last = self._before[position]
        self._cells[last, ENDS_WORD], self._cells[last, ENDS_TOKEN] = CERTAIN, -CERTAIN

    def join(self, start: int, end: int) -> None:
        if end - start > 1:
            self._logits[self._before[start + 1] : self._before[end], ENDS_WORD] = -CERTAIN

    def token(self, start: int, end: int) -> None:
        self.join(start, end)
        self.cut(start, end)
        self._cells[self._before[end], IS_FUSED] = -CERTAIN

    def sentence_odds(self, start: int, end: int) -> float:
        """The best logit for a sentence's end after any character of the span."""
        span = slice(self._before[start + 1], self._before[end] + 1)
        return float(self._logits[span, ENDS_SENTENCE].max())

    def end_sentence(self, position: int, odds: float = CERTAIN) -> None:
        if (last := self._before[position]) >= 0:
            self._cells[last, ENDS_SENTENCE] = odds
            if odds > 0:
                self.cut(position)

    def end_at_stop(self, end: int) -> None:
        """The stop before that position is a token, and the last of its sentence."""
        self.token(end - 1, end)
        self.end_sentence(end)

    def continue_sentence(self, start: int, end: int) -> None:
        """After every character of the span."""
        self._logits[self._before[start + 1] : self._before[end] + 1, ENDS_SENTENCE] = -CERTAIN
