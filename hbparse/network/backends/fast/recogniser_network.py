"""The recogniser's network: its own inputs and the parser's, a BiLSTM, and a logit for each tag."""

import numpy as np

from hbparse.arrays import Float32s, Int64s
from hbparse.network.backends.fast.bilstm import BiLstm, groups
from hbparse.network.backends.fast.encoder import joined_inputs
from hbparse.network.kernels.linear import MakeLinear
from hbparse.network.kernels.tables import as_padded, empty_table
from hbparse.network.model.recogniser import Recogniser, RecogniserInputs

_GUARD = np.zeros(1, np.int64)


class RecogniserNetwork:
    def __init__(self, recogniser: Recogniser, linear: MakeLinear) -> None:
        weights = recogniser.weights
        self._tables = {
            kind.name: (as_padded(weights[f"{kind.name}.table"]), kind.size)
            for kind in recogniser.learned_inputs
        }
        self._word = linear(weights["word.weight"], weights["word.bias"])
        self._context = linear(weights["context.weight"]) if "context.weight" in weights else None
        self._bilstm = BiLstm(weights, recogniser.settings.layers, linear)
        self._tags = linear(weights["tags.weight"], weights["tags.bias"])

    def word_logits(self, inputs: RecogniserInputs) -> Float32s:
        """(words, tags)."""
        tokens, context = inputs
        of_types = self._word(joined_inputs(tokens, self._tables))

        def values(rows: Int64s) -> Float32s:
            types = tokens.types.take(rows)
            if self._context is None or context is None:
                return of_types.take(types, axis=0)
            return self._context.onto(of_types, types, context, rows)

        self._bilstm.read_guard(values(_GUARD))
        logits = empty_table(len(tokens.types), self._tags.width)
        for group in groups(tokens):
            logits[group.tokens] = self._tags(self._bilstm.of_group(values(group.tokens), group))
        return logits.take(tokens.words, axis=0)[:, : self._tags.size]
