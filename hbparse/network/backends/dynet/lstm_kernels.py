"""The recurrences of `lstm_passes`. The equations and the order of the gates are DyNet's.

Tables have a row an element of the forest. The states' have one more, the roots' parent.
"""

from hbparse.arrays import Float32s, Int64s
from hbparse.network.backends.dynet.products import add_rows
from hbparse.network.kernels.activations import tanh_lanes
from hbparse.network.kernels.generated import LANES, Array, Code, Value, generated
from hbparse.network.kernels.jit import inner_loop
from hbparse.network.kernels.linear import Linear, product_onto


@inner_loop
def run_forward(
    recurrent: Linear, gates: Float32s, hidden: Float32s, memory: Float32s, scratch: Float32s,
    order: Int64s, parents: Int64s, edges: Int64s,
) -> None:  # fmt: skip
    """Fills `hidden` and `memory`. `gates` (n, 4 * width) comes with the inputs' part, and is left
    with the gates' activations. `scratch` is as wide."""
    for depth in range(len(edges) - 1):
        for low in range(edges[depth], edges[depth + 1], len(scratch)):
            rows, count = order[low:], min(len(scratch), edges[depth + 1] - low)
            before = parents[low:]
            product_onto(recurrent, scratch, gates, rows, hidden, before, count)
            _cells(scratch, gates, hidden, memory, before, rows, count)


@inner_loop
def run_backward(
    transposed: Linear, gates: Float32s, memory: Float32s, of_hidden: Float32s,
    of_memory: Float32s, scratch: Float32s, zeros: Float32s, order: Int64s, parents: Int64s,
    edges: Int64s,
) -> None:  # fmt: skip
    """Replaces the activations in `gates` with the gradients of the gates' sums.

    `transposed` has the recurrent weights. `of_hidden` comes with the outputs' gradient, and
    `of_memory` with zeros. `scratch`, and the one row of `zeros`, are as wide as they are.
    """
    for depth in range(len(edges) - 2, -1, -1):
        for low in range(edges[depth], edges[depth + 1], len(scratch)):
            rows, count = order[low:], min(len(scratch), edges[depth + 1] - low)
            before = parents[low:]
            _cell_gradients(gates, memory, of_hidden, of_memory, before, rows, count)
            product_onto(transposed, scratch, zeros, transposed.first_row, gates, rows, count)
            add_rows(of_hidden, before[:count], scratch, transposed.counting)


@generated
def _cells(
    code: Code, sums: Array, gates: Array, hidden: Array, memory: Array, parents: Array,
    rows: Array, count: Value,
) -> None:  # fmt: skip
    width = memory.shape[1]
    with code.loop(0, count) as index, code.loop(0, width, LANES) as column:
        row, columns = rows.at(index), [width * gate + column for gate in range(4)]
        entering, keeping, leaving, candidate = (sums.lanes(index, at) for at in columns)
        # The forget gate's 1 is not in the stored bias.
        activations = [
            tanh_lanes(gate * 0.5).times_plus(0.5, 0.5) for gate in (entering, keeping + 1, leaving)
        ] + [tanh_lanes(candidate)]
        for activation, at in zip(activations, columns, strict=True):
            gates.put(activation, row, at)
        input_gate, forget_gate, _, candidate = activations
        kept = forget_gate * memory.lanes(parents.at(index), column)
        memory.put(input_gate.times_plus(candidate, kept), row, column)
    # Apart, so as not to wait for the divisions.
    with code.loop(0, count) as index, code.loop(0, width, LANES) as column:
        row = rows.at(index)
        output_gate = gates.lanes(row, width * 2 + column)
        hidden.put(output_gate * tanh_lanes(memory.lanes(row, column)), row, column)


@generated
def _cell_gradients(
    code: Code, gates: Array, memory: Array, of_hidden: Array, of_memory: Array, parents: Array,
    rows: Array, count: Value,
) -> None:  # fmt: skip
    width = memory.shape[1]
    with code.loop(0, count) as index, code.loop(0, width, LANES) as column:
        row, parent = rows.at(index), parents.at(index)
        columns = [width * gate + column for gate in range(4)]
        input_gate, forget_gate, output_gate, candidate = (gates.lanes(row, at) for at in columns)
        squashed = tanh_lanes(memory.lanes(row, column))
        of_squashed = of_hidden.lanes(row, column) * output_gate
        of_cell = of_memory.lanes(row, column) + of_squashed - of_squashed * squashed * squashed
        of_candidate, of_earlier = of_cell * input_gate, of_cell * forget_gate
        # Each is a gate's gradient times the gate, and lacks only the factor 1 - gate.
        products = [
            (of_candidate * candidate, input_gate),
            (of_earlier * memory.lanes(parent, column), forget_gate),
            (of_squashed * squashed, output_gate),
            (of_candidate, candidate * candidate),
        ]
        for (product, gate), at in zip(products, columns, strict=True):
            gates.put(product - product * gate, row, at)
        of_memory.put(of_memory.lanes(parent, column) + of_earlier, parent, column)
