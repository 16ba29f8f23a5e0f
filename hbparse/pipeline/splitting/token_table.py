"""From the tokens of a text to a batch of its words."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np

from hbparse.arrays import Bools, Int64s
from hbparse.io.conll.batch import Batch, OtherLines, bounds_of, entries_of, runs_at
from hbparse.io.conll.layout import BLANK, FORM, MISC
from hbparse.io.conll.offsets import TOKEN_RANGE
from hbparse.io.conll.sentence import NO_SPACE_AFTER, Sentence, bare_word
from hbparse.io.conll.string_column import StringColumn
from hbparse.network.kernels.strings import written

_MISC = NO_SPACE_AFTER, BLANK  # by whether a space follows


@dataclass
class TokenTable:
    """The tokens of some sentences, end to end."""

    bounds: Int64s  # (sentences + 1,)
    forms: StringColumn
    spaces: Bools  # is there one after it?
    spans: Int64s | None  # (tokens, 2): its offsets in the document, if they are to be written
    words: Mapping[int, list[str]]  # of the multiword tokens

    def texts(self) -> list[str]:
        """Of the sentences that have tokens."""
        gaps = self.spaces.astype(np.int64)
        gaps[self.bounds[1:] - 1] = 2
        text, _ = written([self.forms, StringColumn(gaps, ["", " ", "\n"])], len(gaps))
        return text.decode().split("\n")[:-1]

    def batch(self, headers: list[Sentence]) -> Batch:
        other_lines: list[OtherLines] = [()] * len(headers)
        spaces = self.spaces.astype(np.int64)
        if not self.words:
            columns = {FORM: self.forms, MISC: StringColumn(spaces, _MISC)}
            return Batch(headers, self.bounds, columns, other_lines, self.spans)
        multiword, sizes = sorted(self.words), np.ones(len(spaces), np.int64)
        sizes[multiword] = [len(self.words[token]) for token in multiword]
        firsts, tokens = bounds_of(sizes), np.arange(len(sizes)).repeat(sizes)
        bounds, owners = firsts[self.bounds], runs_at(self.bounds, multiword)
        befores = (firsts[multiword] - bounds[owners]).tolist()
        for token, owner, before in zip(multiword, owners.tolist(), befores, strict=True):
            other_lines[owner] = [*other_lines[owner], (before, self._range(token, before))]
        spaces[multiword] = 1  # its range has its MISC
        forms = StringColumn(self.forms.codes[tokens], self.forms.table).with_values(
            entries_of(firsts, multiword)[0],
            chain.from_iterable(map(self.words.__getitem__, multiword)),
        )
        columns = {FORM: forms, MISC: StringColumn(spaces[tokens], _MISC)}
        spans = None if self.spans is None else self.spans[tokens]
        return Batch(headers, bounds, columns, other_lines, spans)

    def _range(self, token: int, before: int) -> str:
        notes = [] if self.spaces[token] else [NO_SPACE_AFTER]
        if self.spans is not None:
            notes.append("{}{}:{}".format(TOKEN_RANGE, *self.spans[token].tolist()))
        ids, form = (
            f"{before + 1}-{before + len(self.words[token])}",
            self.forms.table[self.forms.codes[token]],
        )
        return "\t".join(bare_word(ids, form, "|".join(notes) or BLANK))
