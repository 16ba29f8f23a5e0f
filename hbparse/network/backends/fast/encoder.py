"""All that is computed once a token, before any transition."""

import numpy as np

from hbparse.arrays import Float32s
from hbparse.network.backends.fast.bilstm import BiLstm
from hbparse.network.kernels.linear import Linear, MakeLinear
from hbparse.network.kernels.sums import summed_rows
from hbparse.network.kernels.tables import as_padded, empty_table
from hbparse.network.model.model import Model
from hbparse.network.model.tokens import Tokens


class Encoder:
    def __init__(self, model: Model, linear: MakeLinear) -> None:
        weights, size = model.weights, model.architecture
        self._tables = {
            kind.name: (as_padded(weights[f"{kind.name}.table"]), kind.size)
            for kind in model.input_encoder().inputs
            if kind.table_rows
        }
        # Its inputs are of many scales, which suits 8 bits badly, and it runs once a type.
        self._token = Linear(
            weights["token.weight"], weights["token.bias"], relu=not size.has_bilstm
        )
        self.bilstm = BiLstm(weights, size.encoder_layers, linear)

    def embed(self, tokens: Tokens) -> Float32s:
        """The token layer's output, a row a type."""
        return self._token(joined_inputs(tokens, self._tables))


def joined_inputs(tokens: Tokens, tables: dict[str, tuple[Float32s, int]]) -> Float32s:
    """A row a type. Each learned input has a padded table, and its size."""
    parts = dict(tokens.inputs)
    for name, (table, size) in tables.items():
        parts[name] = summed_rows(table, np.ascontiguousarray(parts[name]))[:, :size]
    blocks = list(parts.values())
    joined = empty_table(len(blocks[0]), sum(block.shape[1] for block in blocks))
    return np.concatenate(blocks, axis=1, out=joined)
