"""The tagging stage: filling the columns of `model.columns`, around the values that are given."""

from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

from hbparse.arrays import Float32s, Int64s
from hbparse.decoders.scheduling.encoded import EncodedBatch
from hbparse.io.conll.batch import Columns
from hbparse.io.conll.layout import BLANK, DEPREL, FORM
from hbparse.io.conll.string_column import StringColumn
from hbparse.late_imports import imported
from hbparse.network.model.columns import COLUMN_INDICES, Wanted
from hbparse.network.model.model import Model
from hbparse.pipeline.tagging.morphology import morphology_of


class Chooser(Protocol):
    def fill(self, values: Columns, wanted: Wanted, vectors: Float32s, rows: Int64s) -> None:
        """Replace its columns in `values`. `vectors[rows]` are the words' tagging vectors."""


def choosers_of(model: Model) -> dict[str, Chooser]:
    homes = {column.decoding: column.chooser for column in model.targets.columns()}
    morphology = morphology_of(model)  # shared, so that a form is looked up once
    return {
        name: imported(f"hbparse.pipeline.tagging.{home}")(model, morphology)
        for name, home in homes.items()
    }


class Tagging:
    """One batch's FORM and the columns that models predict: as `given`, and with all `values`."""

    def __init__(
        self, choosers: dict[str, Chooser], batch: EncodedBatch, overwritten: Sequence[str]
    ) -> None:
        self.choosers, self.batch, sentences = choosers, batch, batch.sentences
        self.given = {index: sentences.column(index) for index in (FORM, *COLUMN_INDICES)}
        self.wanted: Wanted = {}
        for column in batch.model.targets.columns():
            if (is_wanted := column.unknown(sentences) | (column.name in overwritten)).any():
                self.wanted[column.index] = is_wanted
                self.given[column.index] = self.given[column.index].map(lambda x: x or BLANK)

    @cached_property
    def vectors(self) -> Float32s:
        return self.batch.reading.tagging_vectors()

    @cached_property
    def values(self) -> Columns:
        return self._filled(dict(self.given), self.wanted, self.batch.tokens.words)

    def suiting(self, words: Int64s, labels: StringColumn) -> Columns:
        """Those words' values, chosen again to suit their labels."""
        given = {index: column.take(words) for index, column in self.given.items()}
        wanted = {index: is_wanted[words] for index, is_wanted in self.wanted.items()}
        return self._filled(given | {DEPREL: labels}, wanted, self.batch.tokens.words[words])

    def _filled(self, values: Columns, wanted: Wanted, rows: Int64s) -> Columns:
        for chooser in self.choosers.values() if wanted else ():
            chooser.fill(values, wanted, self.vectors, rows)
        return values
