"""One LSTM layer's forward and backward passes over a forest, for `CustomNodes.apply`.

All that does not depend on the step before is one large product: the inputs' part of the gates,
the inputs' gradient, and the weights' gradients. Each gate is padded like a `Linear`'s outputs.
"""

from typing import NamedTuple

import numpy as np

from hbparse.arrays import Float32s
from hbparse.network.backends.dynet.custom_nodes import Operand
from hbparse.network.backends.dynet.forest import Forest
from hbparse.network.backends.dynet.layer_passes import Passes
from hbparse.network.backends.dynet.lstm_kernels import run_backward, run_forward
from hbparse.network.backends.dynet.products import column_sums, packed, product, transposed
from hbparse.network.backends.dynet.views import Views
from hbparse.network.kernels.linear import BLOCK
from hbparse.network.kernels.tables import empty_table, padded_size


class LstmViews(NamedTuple):
    weight: Views
    recurrent: Views
    bias: Views


def lstm_passes(views: LstmViews, forest: Forest, inputs: Operand) -> Passes:
    weight, recurrent, bias = (_padded_gates(part.values) for part in views)
    count, size, width = len(inputs.values), len(recurrent), padded_size(len(recurrent))
    gates = product(inputs.values, weight, bias)
    hidden, memory = empty_table(count + 1, width), empty_table(count + 1, width)
    hidden[count] = memory[count] = 0
    run_forward(packed(recurrent), gates, hidden, memory, empty_table(BLOCK, 4 * width), *forest)

    def backward(of_outputs: Float32s) -> Float32s:
        of_hidden, of_memory = empty_table(count + 1, width), empty_table(count + 1, width)
        of_hidden[:count, :size] = of_outputs
        of_hidden[:, size:] = of_hidden[count] = of_memory[:] = 0
        tables = gates, memory, of_hidden, of_memory, empty_table(BLOCK, width), hidden[count:]
        run_backward(packed(transposed(recurrent)), *tables, *forest)

        parents = np.empty(count, np.int64)
        parents[forest.order] = forest.parents
        earlier = transposed(hidden[parents])[:size]
        sums = product(inputs.transposed, gates), product(earlier, gates), column_sums(gates)
        for part, padded in zip(views, sums, strict=True):
            part.gradient.reshape(-1, size)[:] += padded.reshape(-1, width)[:, :size]
        return product(gates, transposed(weight))

    return hidden[:count, :size], backward


def _padded_gates(values: Float32s) -> Float32s:
    """The four gates lie along the last axis."""
    *rows, size = values.shape
    if not (missing := padded_size(size // 4) - size // 4):
        return values
    return np.pad(values.reshape(-1, size // 4), [(0, 0), (0, missing)]).reshape(*rows, -1)
