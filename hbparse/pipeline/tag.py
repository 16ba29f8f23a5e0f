"""The tagging stage: filling the columns of `model.columns`, around the values that are given."""

from collections.abc import Callable, Sequence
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


class Tagger:
    def __init__(self, model: Model) -> None:
        self._predicted = model.targets.columns()
        self._choosers = [
            make(model) for name, make in CHOOSERS.items() if model.targets.columns(name)
        ]

    def tag(self, batch: Batch, overwritten: Sequence[str]) -> list[dict[int, list[str]]]:
        """For each sentence, the columns that have changed, by their places."""
        words = [word for sentence in batch.sentences for word in sentence.words]
        values: Values = {
            column.place: [None] * len(words)
            if column.name in overwritten
            else [value for s in batch.sentences for value in _given(column, s)]
            for column in self._predicted
        }
        changed = [place for place, column in values.items() if None in column]
        if changed:
            for place in {FORM, *(column.place for column in COLUMNS)} - values.keys():
                values[place] = [word[place] for word in words]
            vectors = batch.reading.tagging_vectors()
            for chooser in self._choosers:
                chooser.fill(values, vectors, batch.tokens.words)
        ends = batch.tokens.lengths.cumsum().tolist()
        return [
            {place: values[place][start:end] for place in changed}  # type: ignore[misc]
            for start, end in zip([0, *ends], ends, strict=False)
        ]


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
