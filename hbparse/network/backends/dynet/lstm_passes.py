"""One LSTM layer's forward and backward passes over a forest, with the products of `kernels`.

All that does not depend on the step before is one large product: the inputs' part of the gates,
the inputs' gradient, and the weights' gradients.
"""

from typing import NamedTuple

import numpy as np

from hbparse.arrays import Float32s
from hbparse.network.backends.dynet.forest import Forest
from hbparse.network.backends.dynet.lstm_kernels import run_backward, run_forward
from hbparse.network.backends.dynet.views import Views
from hbparse.network.kernels.linear import BLOCK, Linear
from hbparse.network.kernels.tables import empty_table, padded_size


class LstmViews(NamedTuple):
    weight: Views
    recurrent: Views
    bias: Views


class LstmPass:
    """Making one is the forward pass. Each gate is padded like a `Linear`'s outputs."""

    def __init__(self, views: LstmViews, inputs: Float32s, forest: Forest) -> None:
        self._views, self._forest, self._inputs = views, forest, inputs
        self._size = len(views.recurrent.values)
        self._weight, self._recurrent, bias = (_padded_gates(part.values) for part in views)
        count, width = len(inputs), padded_size(self._size)
        self._gates = Linear(self._weight.T, bias)(inputs)
        self._hidden, self._memory = empty_table(count + 1, width), empty_table(count + 1, width)
        self._hidden[count] = self._memory[count] = 0
        recurrent, scratch = Linear(self._recurrent.T), empty_table(BLOCK, 4 * width)
        run_forward(recurrent, self._gates, self._hidden, self._memory, scratch, *forest)
        self.outputs = self._hidden[:count, : self._size]

    def backward(self, of_outputs: Float32s) -> Float32s:
        """Adds to the weights' gradients, and returns the inputs'. It can be called once."""
        size, gates, (count, input_size) = self._size, self._gates, self._inputs.shape
        of_hidden, of_memory = (empty_table(*self._hidden.shape) for _ in range(2))
        of_hidden[:] = of_memory[:] = 0
        of_hidden[:count, :size] = of_outputs
        tables = gates, self._memory, of_hidden, of_memory, empty_table(BLOCK, of_hidden.shape[1])
        run_backward(Linear(self._recurrent), *tables, *self._forest)

        read = empty_table(input_size + size + 1, count)  # by each step; the bias reads a 1
        read[:input_size], read[-1] = self._inputs.T, 1
        parents = np.empty(count, np.int64)
        parents[self._forest.order] = self._forest.parents
        read[input_size:-1] = self._hidden[parents, :size].T
        sums = Linear(gates.T)(read).reshape(len(read), 4, -1)[:, :, :size]
        for part, rows in zip(self._views, np.split(sums, [input_size, -1]), strict=True):
            part.gradient.reshape(rows.shape)[:] += rows
        return Linear(self._weight)(gates)[:, :input_size]


def _padded_gates(values: Float32s) -> Float32s:
    """The four gates lie along the last axis."""
    *rows, size = values.shape
    if not (missing := padded_size(size // 4) - size // 4):
        return values
    return np.pad(values.reshape(-1, size // 4), [(0, 0), (0, missing)]).reshape(*rows, -1)
