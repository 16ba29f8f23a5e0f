"""Named DyNet parameters, and the layers made of them.

An expression's batch dimension runs over tokens or states, never over sentences.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hbparse.arrays import Float32s, Int64s, Weights
from hbparse.network.backends.dynet.constants import RecurringRows
from hbparse.network.backends.dynet.runtime import Expression, dy
from hbparse.network.kernels.jit import compiled

Indices = NDArray[np.int32 | np.int64]  # a state table has the narrower
LstmState = list[tuple[Expression, Expression]]  # (output, memory) of each layer


class Layers:
    def __init__(self, weights: dict[str, Weights]) -> None:
        self.collection = dy.ParameterCollection()
        self.dropout = 0.0
        self.recurring: dict[str, RecurringRows] = defaultdict(RecurringRows)
        # Parameters go into expressions as they are: `.expr()` would silently freeze them.
        self.parameters: dict[str, Any] = {}
        for name in sorted(weights):
            is_table = name.endswith(".table")
            add = (
                self.collection.add_lookup_parameters
                if is_table
                else self.collection.add_parameters
            )
            self.parameters[name] = add(weights[name].shape, init=0)
        self.set_weights(weights)

    def set_weights(self, weights: dict[str, Weights]) -> None:
        for name, parameter in self.parameters.items():
            fill = parameter.init_from_array if name.endswith(".table") else parameter.set_value
            fill(weights[name].astype(np.float32))

    def weights(self) -> dict[str, Weights]:
        return {name: np.asarray(p.as_array(), np.float32) for name, p in self.parameters.items()}

    def drop(self, values: Expression) -> Expression:
        return dy.dropout(values, self.dropout) if self.dropout else values

    def lookup(self, name: str, ids: Indices | Sequence[int]) -> Expression:
        return dy.lookup_batch(self.parameters[f"{name}.table"], np.asarray(ids).tolist())

    def weight_and_bias(self, name: str) -> tuple[Expression, Expression | None]:
        return self.parameters[f"{name}.weight"], self.parameters.get(f"{name}.bias")

    def dense(self, name: str, *inputs: Expression) -> Expression:
        weight, bias = self.weight_and_bias(name)
        joined = dy.concatenate(list(inputs)) if len(inputs) > 1 else inputs[0]
        if bias is None:
            return product(weight, joined, weight.shape()[:1])
        return dy.affine_transform([bias, weight, joined])

    def lstm_step(self, name: str, inputs: Expression, state: LstmState | None) -> LstmState:
        """Advance every layer by one input; `state` None is the zero state."""
        new_state: LstmState = []
        while (prefix := f"{name}.{len(new_state)}") + ".bias" in self.parameters:
            weight, recurrent, bias = (
                self.parameters[f"{prefix}.{part}"] for part in ("weight", "recurrent", "bias")
            )
            if state is None:
                output = memory = dy.zeros(recurrent.shape()[1], batch_size=inputs.dim()[1])
            else:
                output, memory = state[len(new_state)]
            gates = dy.vanilla_lstm_gates(inputs, output, weight, recurrent, bias)
            memory = dy.vanilla_lstm_c(memory, gates)
            inputs = dy.vanilla_lstm_h(memory, gates)
            new_state.append((inputs, memory))
        return new_state

    def lstm_forest(self, name: str, inputs: Expression, parents: Indices) -> Expression:
        """The outputs of an LSTM whose element i continues from `parents[i]`, or from zero if -1.

        Sentences, stacks and action histories are all such forests. One step serves a whole depth.
        """
        place = np.empty(len(parents), np.intp)  # within its level
        levels = by_level(forest_depths(parents))
        for level in levels:
            place[level] = np.arange(len(level))
        state, outputs, width = None, [], 0
        for level in levels:
            above = place[parents[level]].tolist()
            if state is not None and above != list(range(width)):
                state = [(pick(output, above), pick(memory, above)) for output, memory in state]
            width = len(level)
            state = self.lstm_step(name, pick(inputs, level), state)
            outputs.append(state[-1][0])
        return pick(dy.concatenate_to_batch(outputs), np.argsort(np.concatenate(levels)))


def product(left: Expression, right: Expression, shape: tuple[int, ...]) -> Expression:
    """DyNet's `*` clears its result by multiplying with zero, and so keeps any NaN that an earlier
    graph left in that memory."""
    return dy.affine_transform([dy.zeros(shape), left, right])


def pick(values: Expression, indices: Indices | Sequence[int]) -> Expression:
    return dy.pick_batch_elems(values, np.asarray(indices).tolist())


def as_rows(values: Expression) -> Float32s:
    """The value of a batch of vectors, one row each."""
    return np.ascontiguousarray(values.npvalue().reshape(-1, values.dim()[1]).T, np.float32)


def by_level(levels: Int64s) -> list[Int64s]:
    """The indices at level 0, at level 1, and so on."""
    return np.split(np.argsort(levels, kind="stable"), np.cumsum(np.bincount(levels))[:-1])


@compiled
def forest_depths(parents: Indices) -> Int64s:
    """(n,): how many ancestors each element has. `parents` (n,) has -1 for a root."""
    depths = np.empty(len(parents), np.int64)
    for i in range(len(parents)):
        depth, above = 0, parents[i]
        while above > i:
            depth, above = depth + 1, parents[above]
        depths[i] = depth if above < 0 else depth + 1 + depths[above]
    return depths
