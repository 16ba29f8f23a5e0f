"""The higher-order scores of a batch, weighted, and cut down to those that a decoder uses."""

from functools import cached_property

import numpy as np

from hbparse.arrays import Int64s
from hbparse.decoders.graph.full_score import ABOVE, Factors, siblings_alone
from hbparse.decoders.graph.siblings import HEAD
from hbparse.decoders.scheduling.decoder_options import DecodingOptions
from hbparse.decoders.scheduling.encoded import EncodedBatch
from hbparse.decoders.scheduling.registry import GraphDecoder
from hbparse.network.kernels.activations import log_softmax
from hbparse.network.model.architecture import SIBLING_ROLES


class BatchFactors:
    def __init__(self, batch: EncodedBatch, options: DecodingOptions) -> None:
        self._batch, self._options = batch, options

    def of(self, nodes: Int64s) -> Factors:
        siblings, grandparents, arities = self._of_all
        return Factors(siblings.take(nodes, 1), grandparents.take(nodes, 1), arities[nodes])

    @cached_property
    def _of_all(self) -> Factors:
        reading, model, method = self._batch.reading, self._batch.model, self._options.method
        assert isinstance(method, GraphDecoder)
        is_full = method.has_full_score and model.architecture.grandparent_size > 0
        of_grandparents, of_arities = (
            self._weight(name) * is_full for name in ("grandparent_weight", "arity_weight")
        )
        siblings = np.zeros((SIBLING_ROLES, len(self._batch.tokens.types), 0), np.float32)
        if method.needs_siblings or of_grandparents or of_arities:
            siblings = reading.sibling_factors()
            siblings[HEAD] *= model.tuning.sibling_weight
        _, grandparents, arities = siblings_alone(siblings)
        if of_grandparents:
            grandparents = reading.grandparent_factors()
            grandparents[ABOVE] *= of_grandparents
        if of_arities:
            logits = reading.arity_logits()[:, : model.architecture.arity_size]
            arities = np.float32(of_arities) * log_softmax(logits)
        return Factors(siblings, grandparents, arities)

    def _weight(self, name: str) -> float:
        asked = getattr(self._options, name)
        return float(getattr(self._batch.model.tuning, name) if asked is None else asked)
