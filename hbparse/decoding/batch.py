"""Sentences that a network has read together, ready for either family of decoders."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from hbparse.arrays import Ints
from hbparse.backends.interface import Backend
from hbparse.conll.sentence import Sentence
from hbparse.decoding.arcs import ArcScores
from hbparse.decoding.kept import KeptArcs
from hbparse.model.model import Model


class Batch:
    def __init__(
        self,
        model: Model,
        backend: Backend,
        sentences: Sequence[Sentence],
        kept: Sequence[KeptArcs] = (),
        keep_states: bool = False,
    ) -> None:
        self.model, self.sentences, self.kept = model, sentences, kept
        self.tokens = model.lexicon.encode(sentences)
        self.reading = backend.read(self.tokens, keep_states)

    @cached_property
    def arcs(self) -> ArcScores:
        return ArcScores(self.reading, self.tokens, len(self.model.inventory.labels))

    def is_fully_searchable(self, sentence: int) -> bool:
        """Kept arcs hide some derivations with SWAP (`transitions.constraints`), voiding proofs."""
        return not (self.kept and self.model.inventory.swap) or self.kept[sentence].is_empty

    def label_names(self, labels: Ints) -> list[str]:
        return list(map(self.model.inventory.labels.__getitem__, labels.tolist()))

    def tags(self) -> Sequence[list[str] | None]:
        """Each sentence's UPOS tags, if the model predicts them."""
        names = self.model.lexicon.tags
        if not (self.model.architecture.has_encoder and names):
            return [None] * len(self.sentences)
        best = self.reading.tag_logits()[:, : len(names)].argmax(axis=1)
        tags = np.array(names, object)[best].tolist()
        spans = zip(self.tokens.starts.tolist(), self.tokens.roots.tolist(), strict=True)
        return [tags[start:root] for start, root in spans]
