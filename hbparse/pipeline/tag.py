"""The tagging stage: filling the columns of `model.columns`, around the values that are given."""

from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter
from pkgutil import resolve_name
from typing import Protocol

from hbparse.arrays import Float32s, Int64s
from hbparse.conll.layout import FORM, UPOS
from hbparse.conll.sentence import BLANKS
from hbparse.decoding.encoded import EncodedBatch
from hbparse.decoding.lemmas import Values
from hbparse.languages.table import language_named
from hbparse.model.columns import COLUMN_PLACES, Column
from hbparse.model.model import Model


class Chooser(Protocol):
    def fill(self, values: Values, vectors: Float32s, rows: Int64s) -> None:
        """Replace each None in its columns. `vectors[rows]` are the words' tagging vectors."""


def choosers_of(model: Model) -> dict[str, Chooser]:
    homes = {column.decoding: column.chooser for column in model.targets.columns()}
    return {name: resolve_name(f"hbparse.decoding.{home}")(model) for name, home in homes.items()}


class Tagging:
    """One batch's columns. Lists have an entry for each of its words."""

    def __init__(
        self, choosers: dict[str, Chooser], batch: EncodedBatch, overwritten: Sequence[str]
    ) -> None:
        self.choosers, self.batch = choosers, batch
        self.words = [word for sentence in batch.sentences for word in sentence.words]
        self._predicted: Values = {
            column.place: [None] * len(self.words)
            if column.name in overwritten or self._is_unknown(column)
            else [value for s in batch.sentences for value in column.given(s)]
            for column in batch.model.targets.columns()
        }
        self.changed = [place for place, column in self._predicted.items() if None in column]
        self._tag_hyphen_clitics()
        ends = batch.tokens.lengths.cumsum().tolist()
        self.spans = list(map(slice, [0, *ends], ends))

    def _is_unknown(self, column: Column) -> bool:
        """Throughout the batch, as for raw text."""
        if any(column.place in s.file_columns or s.unknown for s in self.batch.sentences):
            return False
        return {*map(itemgetter(column.place), self.words)} <= {*BLANKS}

    def _tag_hyphen_clitics(self) -> None:
        model = self.batch.model
        clitics = language_named(model.language).hyphen_clitics
        if clitics and "PRON" in model.targets.classes.get("upos", ()):
            tags = self._predicted[UPOS]
            for index, word in enumerate(self.words):
                if tags[index] is None and word[FORM].lower() in clitics:
                    tags[index] = "PRON"

    @cached_property
    def given(self) -> Values:
        """None where a value is wanted."""
        places = {FORM, *COLUMN_PLACES} - self._predicted.keys()
        return self._predicted | {place: [*map(itemgetter(place), self.words)] for place in places}

    @cached_property
    def vectors(self) -> Float32s:
        return self.batch.reading.tagging_vectors()

    @cached_property
    def values(self) -> Values:
        return self.filled(self.given, self.batch.tokens.words) if self.changed else self.given

    def filled(self, given: Values, rows: Int64s) -> Values:
        values = {place: list(column) for place, column in given.items()}
        for chooser in self.choosers.values():
            chooser.fill(values, self.vectors, rows)
        return values

    def columns(self, sentence: int) -> dict[int, list[str]]:
        """Those that have changed, by their places."""
        return {place: self.values[place][self.spans[sentence]] for place in self.changed}
