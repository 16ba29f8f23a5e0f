"""The prose of a marked-up document, and where each of its characters lies in the markup."""

from array import array
from bisect import bisect_right
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from hbparse.arrays import Int64s

WRAP = "\r"  # a line break of the source that its format takes for white space
_BLANK_LINE = "\n\n"
_VERBATIM = -1


class Cue(NamedTuple):
    """A subtitle. Its times are in seconds, or None where they cannot be read."""

    place: int  # where it starts in the markup
    start: float | None
    end: float | None


class Prose:
    """A format's reader adds to it, in the order of the markup. Places are in code points."""

    def __init__(self) -> None:
        self.whole_words: list[tuple[int, int]] = []  # in the prose
        self.cues: list[Cue] = []
        self.wraps_are_lines = False  # the reader sees them, though they need not end anything
        self.size = 0
        self._parts = [""]
        # For each run of prose: its start there, and its start and end in the markup.
        self._runs, self._starts, self._ends = array("q"), array("q"), array("q")

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def add(self, text: str, start: int) -> None:
        """Add text that the markup has at `start`, character for character."""
        text = text.replace("\n", WRAP)
        if not text.isspace():
            self._add_run(text, start, _VERBATIM)
        elif self._parts[-1] is not _BLANK_LINE:
            self.gap(WRAP if WRAP in text else " ")

    def add_lines(self, text: str, start: int) -> None:
        """As `add`, for text whose line breaks are shown."""
        self._add_run(text.replace("\r\n", " \n").replace("\r", "\n"), start, _VERBATIM)

    def substitute(self, text: str, start: int, end: int) -> None:
        """Add text that stands for a span as a whole, as an entity's does."""
        self._add_run(text.replace("\n", WRAP), start, end)

    def gap(self, blanks: str = " ") -> None:
        """Add white space, which no word starts or ends in, and so needs no place."""
        self._parts.append(blanks)
        self.size += len(blanks)

    def end_block(self) -> None:
        if self._parts[-1] is not _BLANK_LINE:
            self.gap(_BLANK_LINE)

    def end_word(self, start: int) -> None:
        """All that was added since the size was `start` is one word."""
        self.whole_words.append((start, self.size))

    def _add_run(self, text: str, start: int, end: int) -> None:
        self._runs.append(self.size)
        self._starts.append(start)
        self._ends.append(end)
        self._parts.append(text)
        self.size += len(text)

    def in_markup(self, spans: "Int64s") -> "Int64s":
        """(words, 2): the spans of the markup that those of the prose came from."""
        import numpy as np  # reading sentences needs none, and starts sooner without it

        runs, starts, ends = (
            np.frombuffer(x, np.int64) for x in (self._runs, self._starts, self._ends)
        )
        own = runs.searchsorted(spans - (0, 1), "right") - 1
        whole = np.column_stack([starts[own[:, 0]], ends[own[:, 1]]])
        return np.where(ends[own] == _VERBATIM, starts[own] + spans - runs[own], whole)

    def times(self, start: int, end: int) -> tuple[float, float] | None:
        """When a span of the markup appears, and when it vanishes."""
        first, last = (bisect_right(self.cues, p, key=lambda c: c.place) for p in (start, end - 1))
        if not first:
            return None
        appears, vanishes = self.cues[first - 1].start, self.cues[last - 1].end
        return None if appears is None or vanishes is None else (appears, vanishes)
