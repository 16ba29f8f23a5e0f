"""One sentence's share of a batch's columns: quick to cut and to read, and free of the batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hbparse.io.conll.layout import FORM, MISC, STANDARD_NAMES
from hbparse.io.conll.sentence import Sentence

if TYPE_CHECKING:  # reading a small file needs no NumPy
    from hbparse.io.conll.batch import OtherLines


@dataclass(slots=True, eq=False)
class SentenceColumns:
    """The fields are those of a `Batch`. Each sequence has an entry for each word."""

    header: Sentence
    columns: Sequence[Sequence[str]]  # by their index in a row; ID may be empty
    other_lines: "OtherLines" = ()
    heads: Sequence[int] | None = None  # only if they are known to form trees
    starts: Sequence[int] | None = None
    ends: Sequence[int] | None = None
    probabilities: Sequence[float] | None = None

    @staticmethod
    def of(rows: Sentence) -> "SentenceColumns":
        return SentenceColumns(
            rows, [*zip(*rows.words, strict=False)] or [()] * len(STANDARD_NAMES)
        )

    @property
    def size(self) -> int:
        return len(self.columns[FORM])

    @property
    def has_offsets(self) -> bool:
        return bool(self.starts and self.starts[0] >= 0)

    @property
    def rows(self) -> Sentence:
        """Its header, which gains them when they are first asked for."""
        if not self.header.words and self.size:
            from hbparse.io.conll.batch import add_rows

            columns = [*self.columns]
            if self.starts or self.probabilities:
                columns[MISC] = self._noted_misc()
            add_rows(self.header, columns[FORM:], self.other_lines)
        return self.header

    def _noted_misc(self) -> list[str]:
        import numpy as np

        from hbparse.io.conll.batch import Batch, bounds_of
        from hbparse.io.conll.string_column import StringColumn

        spans = np.array([self.starts, self.ends]).T if self.starts else None
        probabilities = np.array(self.probabilities) if self.probabilities else None
        misc, bounds = {MISC: StringColumn.of(self.columns[MISC])}, bounds_of([self.size])
        alone = Batch([self.header], bounds, misc, [self.other_lines], spans, probabilities)
        return alone.misc_texts()
