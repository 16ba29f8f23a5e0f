"""The tagging stage: filling the columns of `model.columns`, around the values that are given."""

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Protocol

from hbparse.arrays import Floats, Ints
from hbparse.conll.layout import BLANK, FORM
from hbparse.conll.sentence import BLANKS, Sentence
from hbparse.decoding.batch import Batch
from hbparse.decoding.lemmas import LemmaChooser, Values
from hbparse.decoding.tags import TagChooser
from hbparse.model.columns import COLUMNS, Column
from hbparse.model.model import Model


class Chooser(Protocol):
    def fill(self, values: Values, vectors: Floats, rows: Ints) -> None:
        """Replace each None in its columns. `vectors[rows]` are the words' tagging vectors."""


# In order: a lemma depends on the tags.
CHOOSERS: dict[str, Callable[[Model], Chooser]] = {"tags": TagChooser, "lemmas": LemmaChooser}


def choosers_of(model: Model) -> dict[str, Chooser]:
    return {name: make(model) for name, make in CHOOSERS.items() if model.targets.columns(name)}


class Tagging:
    """One batch's columns. Lists have an entry for each of its words."""

    def __init__(
        self, choosers: dict[str, Chooser], batch: Batch, overwritten: Sequence[str]
    ) -> None:
        self.choosers, self.batch = choosers, batch
        self.words = [word for sentence in batch.sentences for word in sentence.words]
        self._predicted: Values = {
            column.place: [None] * len(self.words)
            if column.name in overwritten or self._is_unknown(column)
            else [value for s in batch.sentences for value in _given(column, s)]
            for column in batch.model.targets.columns()
        }
        self.changed = [place for place, column in self._predicted.items() if None in column]
        ends = batch.tokens.lengths.cumsum().tolist()
        self.spans = list(map(slice, [0, *ends], ends))

    def _is_unknown(self, column: Column) -> bool:
        """Throughout the batch, as for raw text."""
        if any(column.place in sentence.file_columns for sentence in self.batch.sentences):
            return False
        return {*map(itemgetter(column.place), self.words)} <= {*BLANKS}

    @cached_property
    def given(self) -> Values:
        """None where a value is wanted."""
        places = {FORM, *(column.place for column in COLUMNS)} - self._predicted.keys()
        return self._predicted | {place: [*map(itemgetter(place), self.words)] for place in places}

    @cached_property
    def vectors(self) -> Floats:
        return self.batch.reading.tagging_vectors()

    @cached_property
    def values(self) -> Values:
        return self.filled(self.given, self.batch.tokens.words) if self.changed else self.given

    def filled(self, given: Values, rows: Ints) -> Values:
        values = {place: list(column) for place, column in given.items()}
        for chooser in self.choosers.values():
            chooser.fill(values, self.vectors, rows)
        return values

    def columns(self, sentence: int) -> dict[int, list[str]]:
        """Those that have changed, by their places."""
        return {place: self.values[place][self.spans[sentence]] for place in self.changed}


def _given(column: Column, sentence: Sentence) -> list[str | None]:
    """None where the value is to be predicted."""
    place = column.place
    if column.blank_is_value and _is_annotated(sentence, place):
        return [word[place] or BLANK for word in sentence.words]
    return [None if word[place] in BLANKS else word[place] for word in sentence.words]


def _is_annotated(sentence: Sentence, place: int) -> bool:
    """In a file that has features, a tagged sentence such as "Yes ." may truly have none."""
    filled = sentence.file_columns
    return sentence.fills(place) or (place in filled and any(map(sentence.fills, filled)))
