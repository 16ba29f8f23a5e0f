"""Sentences that a network has read together, ready for tagging and for any decoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from hbparse.arrays import Int64s
from hbparse.decoders.scheduling.arcs import ArcScores
from hbparse.decoders.scheduling.kept import KeptArcs
from hbparse.decoders.scheduling.rules import Rules
from hbparse.io.conll.batch import Batch
from hbparse.network.backends.interface import Reading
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

    @cached_property
    def arcs(self) -> ArcScores:
        return ArcScores(self.reading, self.tokens, len(self.model.inventory.labels))

    def is_fully_searchable(self, sentence: int) -> bool:
        """Kept arcs hide some derivations with SWAP (`transitions.constraints`), voiding proofs."""
        return not (self.kept and self.model.inventory.swap) or self.kept[sentence].is_empty

    def label_names(self, labels: Int64s) -> list[str]:
        return list(map(self.model.inventory.labels.__getitem__, labels.tolist()))
