"""Sentences that a network has read together, ready for tagging and for any decoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from hbparse.arrays import Int64s
from hbparse.decoders.scheduling.arcs import ArcScores
from hbparse.decoders.scheduling.kept import KeptArcs
from hbparse.decoders.scheduling.parse import Parse
from hbparse.decoders.scheduling.rules import Rules
from hbparse.decoders.transitions.states import GUARD_ROW
from hbparse.io.conll.batch import Batch, entries_of
from hbparse.network.backends.interface import CompiledReading, Reading
from hbparse.network.model.model import Model
from hbparse.network.model.tokens import Tokens


@dataclass
class EncodedBatch:
    model: Model
    sentences: Batch  # decoders read one only to name it in an error
    tokens: Tokens
    reading: Reading
    kept: Sequence[KeptArcs] = ()  # for every sentence, or for none
    rules: Rules | None = None
    chosen: Int64s | None = None  # which of `sentences` these are, if not all

    def take(self, chosen: Int64s) -> "EncodedBatch":
        """Some of the sentences, as a batch that shares the encoder's work."""
        rows = np.append(GUARD_ROW, entries_of(np.append(0, self.tokens.roots) + 1, chosen)[0])
        tokens = Tokens(self.tokens.lengths[chosen], self.tokens.types[rows], self.tokens.inputs)
        reading = cast(CompiledReading, self.reading).take(tokens, rows)
        kept = [self.kept[sentence] for sentence in chosen] if self.kept else ()
        rules = self.rules and self.rules.take(rows)
        return EncodedBatch(self.model, self.sentences, tokens, reading, kept, rules, chosen)

    def failure(self, sentence: int, cause: str) -> Parse:
        number = sentence if self.chosen is None else self.chosen.item(sentence)
        return Parse([], problem=str(self.sentences[number].error(cause)))

    @cached_property
    def arcs(self) -> ArcScores:
        return ArcScores(self.reading, self.tokens, len(self.model.inventory.labels))

    def is_fully_searchable(self, sentence: int) -> bool:
        """Kept arcs hide some derivations with SWAP (`transitions.constraints`), voiding proofs."""
        return not (self.kept and self.model.inventory.swap) or self.kept[sentence].is_empty

    def label_names(self, labels: Int64s) -> list[str]:
        return list(map(self.model.inventory.labels.__getitem__, labels.tolist()))
