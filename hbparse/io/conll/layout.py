"""Files with other columns than CoNLL-U's ten: CoNLL-U Plus, and CoNLL-X without its last two.

In memory a word always has the ten standard columns, and then its file's own.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

STANDARD_NAMES = tuple("ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split())  # noqa: SIM905
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(len(STANDARD_NAMES))
BLANK = "_"
HEADER_KEY = "global.columns"


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]  # of the file's columns, in its order

    @cached_property
    def own_names(self) -> tuple[str, ...]:
        return tuple(name for name in self.names if name not in STANDARD_NAMES)

    @cached_property
    def indices(self) -> list[int]:
        """Where each of the file's columns is in memory."""
        return [(STANDARD_NAMES + self.own_names).index(name) for name in self.names]

    def read(self, columns: list[str]) -> list[str]:
        row = [BLANK] * (len(STANDARD_NAMES) + len(self.own_names))
        for index, value in zip(self.indices, columns, strict=True):
            row[index] = value
        return row

    def write(self, row: list[str]) -> list[str]:
        return [row[index] for index in self.indices]

    def including(self, indices: Iterable[int]) -> "Layout":
        if self is CONLL_U:
            return self
        missing = tuple(STANDARD_NAMES[index] for index in indices if index not in self.indices)
        if missing and self is SHORT_CONLL_X:  # it has no header that could name nine columns
            return CONLL_U
        return Layout(self.names + missing) if missing else self


CONLL_U = Layout(STANDARD_NAMES)
SHORT_CONLL_X = Layout(STANDARD_NAMES[:DEPS])


def named_layout(header: str) -> Layout:
    """From the value of a `# global.columns` comment. A ValueError says what is wrong with it."""
    names = tuple(header.upper().split())
    if not {"ID", "FORM"} <= set(names):
        raise ValueError(f"{HEADER_KEY} must include ID and FORM")
    if len(set(names)) < len(names):
        raise ValueError(f"{HEADER_KEY} names a column twice")
    return CONLL_U if names == STANDARD_NAMES else Layout(names)
