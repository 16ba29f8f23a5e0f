"""A residual BiLSTM over sentences, or over any sequences laid out as `Tokens` are.

A group of sentences goes through all the layers before the next group starts, so that what lies
between the layers stays in the cache.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Float32s, Int64s, Weights
from hbparse.kernels.generated import LANES, Array, Code, Value, Variable, generated
from hbparse.kernels.jit import inner_loop
from hbparse.kernels.linear import MakeLinear
from hbparse.kernels.lstm import Lstm, LstmRows
from hbparse.kernels.tables import empty_table
from hbparse.model.tokens import Tokens

_SENTENCES_AT_ONCE = 96  # few enough for the gates to stay in cache
_SLOTS = np.arange(1, _SENTENCES_AT_ONCE + 1)  # a sentence's state stays in one; 0 is the guard's
_AHEAD = 4  # rows


class _Step(NamedTuple):
    """The n-th token of each sentence of a group that is so long."""

    slots: Int64s
    parents: tuple[Int64s, Int64s]  # the slots that it goes on from, forwards and backwards
    places: Int64s  # within the group, where they lie side by side
    tokens: Int64s


class BiLstm:
    def __init__(self, weights: dict[str, Weights], layers: int, linear: MakeLinear) -> None:
        self._layers = [
            [
                Lstm(weights, f"{direction}{layer}", linear)
                for direction in ("forwards", "backwards")
            ]
            for layer in range(layers)
        ]

    def __call__(self, values: Float32s, tokens: Tokens) -> Float32s:
        """From a row a type to a row a token."""
        count, size = len(tokens.types), self._layers[0][0].size
        slots = min(count, _SENTENCES_AT_ONCE + 1)
        layers = [[LstmRows(lstm, slots) for lstm in lstms] for lstms in self._layers]
        repeats = len(values) < count
        firsts = [states.project(values) if repeats else values for states in layers[0]]
        encoded, groups = empty_table(count, 2 * size), list(_groups(tokens))
        longest = max(int(steps[-1].places[-1]) for steps in groups) + 1
        between = [empty_table(longest, 2 * size) for _ in layers[1:3]]
        for steps in groups:
            below = values
            for layer, both in enumerate(layers):
                is_last = layer + 1 == len(layers)
                out = encoded if is_last else between[layer % 2]
                for way, states in enumerate(both):
                    advance = states.step_projected if repeats and not layer else states.step
                    read = below if layer else firsts[way]
                    for own, parents, places, rows in steps[::-1] if way else steps:
                        advance(read, places if layer else tokens.types[rows], parents[way], own)
                        _write_outputs(
                            out, way * size, rows if is_last else places, states.output, own[0],
                            below, places[0] if layer else -1,
                        )  # fmt: skip
                below = out
        return encoded


def _groups(tokens: Tokens) -> Iterator[list[_Step]]:
    """The guard comes first, as a sentence of its own."""
    guard = np.zeros(1, np.int64)
    yield [_Step(guard, (guard, guard), guard, guard)]
    longest_first = np.argsort(-tokens.lengths, kind="stable")
    for low in range(0, len(longest_first), _SENTENCES_AT_ONCE):
        group = longest_first[low : low + _SENTENCES_AT_ONCE]
        lengths, slots = tokens.lengths[group], _SLOTS[: len(group)]
        positions = np.arange(lengths[0] + 1)[:, None]
        rows, places = tokens.starts[group] + positions, np.arange((lengths + 1).sum())
        before, after = slots * (positions > 0), slots * (positions < lengths)
        edges = pairwise([0, *(positions <= lengths).sum(axis=1).cumsum().tolist()])
        yield [
            _Step(slots[: (n := b - a)], (before[at, :n], after[at, :n]), places[a:b], rows[at, :n])
            for at, (a, b) in enumerate(edges)
        ]


@generated
def _write_lanes(
    code: Code, encoded: Array, low: Value, rows: Array, outputs: Array, first_slot: Value,
    below: Array, first_below: Value,
) -> None:  # fmt: skip
    """The vector code of `_write_outputs`."""
    size = encoded.shape[1] / 2
    whole = size - size.apply("srem", LANES)
    parts = (Array.lanes, code.index(0), whole, LANES), (Array.at, whole, size, 1)
    with code.loop(0, rows.shape[0]) as place:
        row, ahead = rows.at(place), rows.at((place + _AHEAD).at_most(rows.shape[0] - 1))
        for read, start, stop, step in parts:
            with code.loop(start, stop, step) as column:
                encoded.prefetch(ahead, low + column)
                total = Variable(read(outputs, first_slot + place, column))
                with code.builder.if_then(first_below.compared(">=", 0).ir):
                    total.value += read(below, first_below + place, low + column)
                encoded.put(total.value, row, low + column)


@inner_loop
def _write_outputs(
    encoded: Float32s,
    low: int,
    rows: Int64s,
    outputs: Float32s,
    first_slot: int,
    below: Float32s,
    first_below: int,
) -> None:
    """Write one direction's outputs to `encoded[rows]`, from column `low` of 2 * size.

    They lie side by side in `outputs`, from `first_slot`. So do the rows of `below` that are added
    to them, from `first_below`, unless that is negative.
    """
    _write_lanes(encoded, low, rows, outputs, first_slot, below, first_below)


def backward_sweep(tokens: Tokens) -> Iterator[tuple[Int64s, Int64s]]:
    """(parents, rows) for each step of an LSTM that keeps every token's state."""
    following = tokens.neighbours(backwards=True).clip(min=0)
    for steps in _groups(tokens):
        for step in reversed(steps):
            yield following[step.tokens], step.tokens
