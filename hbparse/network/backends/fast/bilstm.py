"""A residual BiLSTM over sentences, or over any sequences laid out as `Tokens` are.

A group of sentences goes through all the layers before the next group starts, so that what lies
between the layers stays in the cache.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Float32s, Int64s, Weights
from hbparse.network.kernels.generated import LANES, Array, Code, Value, Variable, generated
from hbparse.network.kernels.jit import inner_loop
from hbparse.network.kernels.linear import BLOCK, MakeLinear
from hbparse.network.kernels.lstm import Lstm, LstmRows, lstm_step
from hbparse.network.kernels.tables import counting, empty_table
from hbparse.network.model.tokens import Tokens

_FEW_SENTENCES = 6  # their steps are too small for the inputs' product, so it is made beforehand
_ZERO_STATE, _GUARD_STATE = range(2)  # the LSTMs' first rows; then each sentence has one
_NOTHING = np.empty((0, 0), np.float32)
_AHEAD = 4  # rows


class Group(NamedTuple):
    """Some sentences of like lengths, longest first, in the order in which they are read."""

    tokens: Int64s  # each one's first, then each one's second, and so on
    edges: Int64s  # (steps + 1,): where each step's `tokens` start


_GUARD = Group(np.array([0]), np.array([0, 1]))


def groups(tokens: Tokens) -> Iterator[Group]:
    longest_first = (-tokens.lengths).argsort(kind="stable")
    for low in range(0, len(longest_first), BLOCK):
        chosen = longest_first[low : low + BLOCK]
        lengths = tokens.lengths[chosen]
        positions = counting(lengths[0] + 1)[:, None]
        is_read, edges = positions <= lengths, np.zeros(len(positions) + 1, np.int64)
        is_read.sum(axis=1).cumsum(out=edges[1:])
        yield Group((tokens.starts[chosen] + positions)[is_read], edges)


class BiLstm:
    """Every sentence goes on from the states that the guard leaves, which are the same in every
    batch. A sweep is one call and changes no others, so threads can share the LSTMs' rows."""

    def __init__(self, weights: dict[str, Weights], layers: int, linear: MakeLinear) -> None:
        ways = "forwards", "backwards"
        lstms = [[Lstm(weights, f"{way}{n}", linear) for way in ways] for n in range(layers)]
        self._layers = [[LstmRows(lstm, 2 + BLOCK) for lstm in both] for both in lstms]
        self._size, self._guard = 2 * lstms[0][0].size if layers else 0, _NOTHING

    def __call__(self, values: Float32s, tokens: Tokens) -> Float32s:
        """From a row a type to a row a token."""
        encoded = empty_table(len(tokens.types), self._size)  # first, so the rest leaves no gap
        projected = [states.inputs(values) for states in self._layers[0]]
        encoded[:1] = self.read_guard(values[tokens.types[0], None])
        for group in groups(tokens):
            self._encode(group, projected, True, tokens.types[group.tokens], encoded, group.tokens)
        return encoded

    def read_guard(self, values: Float32s) -> Float32s:
        """Before any group. `values` and the result have one row."""
        if self._guard is _NOTHING:
            self._guard = self.of_group(values, _GUARD)
        return self._guard

    def of_group(self, values: Float32s, group: Group) -> Float32s:
        """`values` and the result have a row for each of the group's tokens."""
        encoded, rows = empty_table(len(values), self._size), counting(len(values))
        self._encode(group, [values, values], False, rows, encoded, rows)
        return encoded

    def _encode(
        self, group: Group, tables: Sequence[Float32s], is_projected: bool, inputs: Int64s,
        encoded: Float32s, rows: Int64s,
    ) -> None:  # fmt: skip
        """Read `inputs` from each direction's table, and write `encoded[rows]`."""
        own_rows, below = counting(len(rows)), _NOTHING
        start = _ZERO_STATE if group is _GUARD else _GUARD_STATE
        for both in self._layers:
            if below is not _NOTHING:
                inputs, is_projected = own_rows, bool(group.edges[1] < _FEW_SENTENCES)
                tables = [states.inputs(below) if is_projected else below for states in both]
            is_last = both is self._layers[-1]
            out = encoded if is_last else empty_table(len(rows), self._size)
            for way, (states, table) in enumerate(zip(both, tables, strict=True)):
                written = out, rows if is_last else own_rows, below
                _sweep(states, start, way, group.edges, table, is_projected, inputs, *written)
            below = out


@inner_loop
def _sweep(
    states: LstmRows, start: int, backwards: int, edges: Int64s, table: Float32s,
    is_projected: bool, inputs: Int64s, out: Float32s, rows: Int64s, below: Float32s,
) -> None:  # fmt: skip
    """Run one direction over a group, and write its half of `out[rows]`.

    Its tokens read `table[inputs]`, as in `lstm_step`. `below`, unless it is empty, has a row for
    each of them, which is added to its output. A sentence's state begins as row `start`, and
    stays in one of the rows after that.
    """
    _repeat_state(states.hidden, states.memory, start, edges[1])
    for passed in range(len(edges) - 1):
        step = len(edges) - 2 - passed if backwards else passed
        low, high = edges[step], edges[step + 1]
        own = states.inputs.counting[start + 1 : start + 1 + high - low]
        lstm_step(states, table, is_projected, inputs[low:], own, own)
        _write_outputs(out, backwards, rows, low, high, states.hidden, start + 1, below)


@generated
def _repeat_state(code: Code, hidden: Array, memory: Array, start: Value, count: Value) -> None:
    with code.loop(1, count + 1) as row, code.loop(0, hidden.shape[1], LANES) as column:
        for table in (hidden, memory):
            table.put(table.lanes(start, column), start + row, column)


@generated
def _write_outputs(
    code: Code, out: Array, half: Value, rows: Array, low: Value, high: Value, hidden: Array,
    first_state: Value, below: Array,
) -> None:  # fmt: skip
    """For the group's tokens from `low` to `high`, whose states lie side by side in `hidden`."""
    size = out.shape[1] / 2
    first, whole = half * size, size - size.apply("srem", LANES)
    parts = (Array.lanes, code.index(0), whole, LANES), (Array.at, whole, size, 1)
    with code.loop(low, high) as index:
        row, ahead = rows.at(index), rows.at((index + _AHEAD).at_most(rows.shape[0] - 1))
        for read, start, stop, step in parts:
            with code.loop(start, stop, step) as column:
                out.prefetch(ahead, first + column)
                total = Variable(read(hidden, first_state + index - low, column))
                with code.builder.if_then(below.shape[0].compared(">", 0).ir):
                    total.value += read(below, index, first + column)
                out.put(total.value, row, first + column)
