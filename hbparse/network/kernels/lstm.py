"""LSTMs whose states are rows of tables, each continuing from a parent row."""

from typing import Self

import numpy as np

from hbparse.arrays import Float32s, Int64s, Weights
from hbparse.network.kernels.activations import tanh_lanes
from hbparse.network.kernels.generated import LANES, Array, Code, Value, generated
from hbparse.network.kernels.jit import inner_loop
from hbparse.network.kernels.linear import (
    BLOCK,
    Linear,
    MakeLinear,
    add_product,
    apply_layer,
    product_onto,
    side_by_side,
)
from hbparse.network.kernels.structs import Matrix, Struct
from hbparse.network.kernels.tables import empty_table, enlarged, padded_size

_AHEAD = 2  # rows


class Lstm:
    """The packed weights. Each gate, and so the output, is padded like a `Linear`'s."""

    def __init__(self, weights: dict[str, Weights], name: str, linear: MakeLinear) -> None:
        self.inputs: list[Linear] = []
        self.recurrent: list[Linear] = []
        while (prefix := f"{name}.{len(self.inputs)}") + ".bias" in weights:
            bias = weights[f"{prefix}.bias"].astype(np.float32)
            self.size = len(bias) // 4
            bias[self.size : 2 * self.size] += 1  # DyNet's forget bias
            weight, recurrent = weights[f"{prefix}.weight"], weights[f"{prefix}.recurrent"]
            self.inputs.append(linear(_padded_gates(weight), _padded_gates(bias)))
            self.recurrent.append(linear(_padded_gates(recurrent)))
        self.width = padded_size(self.size)


def _padded_gates(weight: Weights) -> Float32s:
    """The three sigmoid gates are halved, since sigmoid(x) = (1 + tanh(x / 2)) / 2."""
    gates = side_by_side(np.split(weight, 4))
    gates[: 3 * len(gates) // 4] *= 0.5
    return gates


class LstmRows(Struct):
    """The states of one layer, and through it of those above. Row 0 starts as the zero state."""

    inputs: Linear
    recurrent: Linear
    hidden: Matrix  # (capacity, width)
    memory: Matrix  # likewise
    gates: Matrix  # (BLOCK, 4 * width): scratch
    layers: int  # this one and those above
    above: "LstmRows"
    output: Matrix  # the top layer's `hidden`

    def __init__(self, lstm: Lstm, capacity: int, layer: int = 0) -> None:
        self.inputs, self.recurrent = lstm.inputs[layer], lstm.recurrent[layer]
        self.hidden, self.memory = (empty_table(capacity, lstm.width) for _ in range(2))
        self.hidden[0] = self.memory[0] = 0
        self.gates = empty_table(min(capacity, BLOCK), 4 * lstm.width)
        self.layers = len(lstm.inputs) - layer
        if self.layers > 1:
            self.above = LstmRows(lstm, capacity, layer + 1)
        self.output = self.above.output if self.layers > 1 else self.hidden

    def reserve(self, capacity: int) -> Self:
        self.hidden, self.memory = enlarged(self.hidden, capacity), enlarged(self.memory, capacity)
        self.output = self.above.reserve(capacity).output if self.layers > 1 else self.hidden
        return self


@inner_loop
def lstm_step(
    lstm: LstmRows, table: Float32s, is_projected: bool, inputs: Int64s, parents: Int64s,
    rows: Int64s,
) -> None:  # fmt: skip
    """Read `table[inputs]`, and go on from the states `parents` to the states `rows`.

    `rows` is (n,), and the other two are at least as long. `is_projected` says that the table has
    been through `lstm.inputs`, which pays where its rows are read often.
    """
    for _ in range(lstm.layers):
        gates, hidden = lstm.gates, lstm.hidden
        for low in range(0, len(rows), len(gates)):
            count, read, before = min(len(gates), len(rows) - low), inputs[low:], parents[low:]
            if is_projected:
                product_onto(lstm.recurrent, gates, table, read, hidden, before, count)
            else:
                apply_layer(lstm.inputs, gates, table, read, count)
                add_product(lstm.recurrent, gates, hidden, before, count)
            _cells(gates, lstm.memory, hidden, before, rows[low:], count)
        lstm, table, inputs, is_projected = lstm.above, hidden, rows, False


def _gate_lanes(gates: Array, row: Value, column: Value, width: Value) -> list[Value]:
    """The input, forget and output gates, and the candidate."""
    *halved, candidate = (tanh_lanes(gates.lanes(row, width * gate + column)) for gate in range(4))
    return [*(gate.times_plus(0.5, 0.5) for gate in halved), candidate]


@generated
def _cells(
    code: Code, gates: Array, memory: Array, hidden: Array, parents: Array, rows: Array,
    count: Value,
) -> None:  # fmt: skip
    """Finish a step for `count` rows, whose `gates` are before their activations."""
    width = memory.shape[1]
    with code.loop(0, count) as index:
        parent, row = parents.at(index), rows.at(index)
        ahead = (index + _AHEAD).at_most(count - 1)
        next_parent, next_row = parents.at(ahead), rows.at(ahead)
        with code.loop(0, width, LANES) as column:
            for table, wanted in [(memory, next_parent), (memory, next_row), (hidden, next_row)]:
                table.prefetch(wanted, column)
            lanes = _gate_lanes(gates, index, column, width)
            input_gate, forget_gate, output_gate, candidate = lanes
            kept = forget_gate * memory.lanes(parent, column)
            memory.put(input_gate.times_plus(candidate, kept), row, column)
            hidden.put(output_gate, row, column)
    # Apart, so as not to wait for the divisions.
    with code.loop(0, count) as index, code.loop(0, width, LANES) as column:
        row = rows.at(index)
        hidden.put(hidden.lanes(row, column) * tanh_lanes(memory.lanes(row, column)), row, column)
