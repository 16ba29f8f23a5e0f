"""LSTMs whose states are rows of tables, each continuing from a parent row."""

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.kernels.activations import lstm_cell
from hbparse.kernels.linear import Linear


class Lstm:
    """The packed weights."""

    def __init__(self, weights: dict[str, Floats], name: str) -> None:
        self.inputs: list[Linear] = []
        self.recurrent: list[Linear] = []
        while (prefix := f"{name}.{len(self.inputs)}") + ".bias" in weights:
            bias = weights[f"{prefix}.bias"].astype(np.float32)
            self.size = len(bias) // 4
            bias[self.size : 2 * self.size] += 1  # DyNet's forget bias
            halved = np.repeat(np.array([0.5, 0.5, 0.5, 1], np.float32), self.size)  # see lstm_cell
            self.inputs.append(Linear(weights[f"{prefix}.weight"] * halved[:, None], bias * halved))
            self.recurrent.append(Linear(weights[f"{prefix}.recurrent"] * halved[:, None]))


class LstmRows:
    """The states. Row 0 is the zero state until a step writes to it."""

    def __init__(self, lstm: Lstm, capacity: int) -> None:
        self._lstm = lstm
        self._outputs = [np.empty((capacity, lstm.size), np.float32) for _ in lstm.inputs]
        self._memories = [np.empty((capacity, lstm.size), np.float32) for _ in lstm.inputs]
        for table in self._outputs + self._memories:
            table[0] = 0

    @property
    def output(self) -> Floats:
        return self._outputs[-1]

    def reserve(self, capacity: int) -> None:
        for tables in (self._outputs, self._memories):
            tables[:] = [enlarged(table, capacity) for table in tables]

    def step(self, table: Floats, inputs: Ints, parents: Ints, rows: Ints) -> None:
        """Read `table[inputs]`."""
        gates = self._lstm.inputs[0](table, inputs)
        self._lstm.recurrent[0].add_to(gates, self._outputs[0], parents)
        self._finish(gates, parents, rows)

    def project(self, table: Floats) -> Floats:
        """Apply the first input layer once, to rows that many steps will read."""
        return self._lstm.inputs[0](table)

    def step_projected(self, projected: Floats, inputs: Ints, parents: Ints, rows: Ints) -> None:
        """Like `step`, for a table that has been through `project`."""
        gates = self._lstm.recurrent[0].onto(projected, inputs, self._outputs[0], parents)
        self._finish(gates, parents, rows)

    def _finish(self, gates: Floats, parents: Ints, rows: Ints) -> None:
        for layer, output in enumerate(self._outputs):
            if layer:
                gates = self._lstm.inputs[layer](self._outputs[layer - 1], rows)
                self._lstm.recurrent[layer].add_to(gates, output, parents)
            lstm_cell(gates, self._memories[layer], output, parents, rows)


def enlarged(table: Floats, capacity: int) -> Floats:
    """`table` with at least `capacity` rows; new ones are not initialised."""
    if len(table) >= capacity:
        return table
    larger = np.empty((capacity, *table.shape[1:]), table.dtype)
    larger[: len(table)] = table
    return larger
