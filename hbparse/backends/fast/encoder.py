"""All that is computed once a token, before any transition."""

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.backends.fast.bilstm import BiLstm
from hbparse.kernels.activations import add_rows, relu
from hbparse.kernels.linear import Linear
from hbparse.model.model import Model
from hbparse.model.tokens import Tokens


class Encoder:
    def __init__(self, model: Model) -> None:
        weights, self._size = model.weights, model.architecture
        self._tables = {
            kind.name: weights[f"{kind.name}.table"].astype(np.float32)
            for kind in model.reader().inputs
            if kind.table_rows
        }
        self._token = Linear(weights["token.weight"], weights["token.bias"])
        self.bilstm = BiLstm(weights, self._size.encoder_layers)

    def embed(self, tokens: Tokens) -> Floats:
        """The token layer's output, a row a type."""
        parts = [
            summed_rows(self._tables[name], values) if name in self._tables else values
            for name, values in tokens.inputs.items()
        ]
        values = self._token(np.concatenate(parts, axis=1, dtype=np.float32))
        return values if self._size.has_bilstm else relu(values)


def summed_rows(table: Floats, ids: Ints) -> Floats:
    first, *others = np.ascontiguousarray(ids.T)
    total: Floats = table.take(first, axis=0)
    for rows in others:
        add_rows(total, table, rows)
    return total
