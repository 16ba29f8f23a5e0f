"""A residual BiLSTM over sentences, or over any sequences laid out as `Tokens` are."""

from collections.abc import Iterator

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.kernels.lstm import Lstm, LstmRows
from hbparse.model.tokens import Tokens

_SENTENCES_AT_ONCE = 96  # few enough for the gates to stay in cache


class BiLstm:
    def __init__(self, weights: dict[str, Floats], layers: int) -> None:
        self._layers = [
            (Lstm(weights, f"forwards{layer}"), Lstm(weights, f"backwards{layer}"))
            for layer in range(layers)
        ]

    def __call__(self, values: Floats, tokens: Tokens) -> Floats:
        """From a row a type to a row a token."""
        count, size = len(tokens.types), self._layers[0][0].size
        sweeps = [list(sweep(tokens, backwards)) for backwards in (False, True)]
        encoded = np.zeros((count, 2, size), np.float32)
        for layer, lstms in enumerate(self._layers):
            outputs = []
            for lstm, steps in zip(lstms, sweeps, strict=True):
                states = LstmRows(lstm, count)
                if layer == 0 and len(values) < count:
                    projected = states.project(values)
                    for parents, rows in steps:
                        states.step_projected(projected, tokens.types[rows], parents, rows)
                else:
                    for parents, rows in steps:
                        states.step(values, rows if layer else tokens.types[rows], parents, rows)
                outputs.append(states.output)
            for direction, output in enumerate(outputs):
                encoded[:, direction] += output
            values = encoded.reshape(-1, 2 * size)
        return values


def sweep(tokens: Tokens, backwards: bool) -> Iterator[tuple[Ints, Ints]]:
    """(parents, rows) for each step of an LSTM over every sentence, the guard's step first."""
    guard = np.zeros(1, np.int64)
    yield guard, guard
    neighbours = tokens.neighbours(backwards)
    longest_first = np.argsort(-tokens.lengths, kind="stable")
    for low in range(0, len(longest_first), _SENTENCES_AT_ONCE):
        group = longest_first[low : low + _SENTENCES_AT_ONCE]
        lengths, ends = tokens.lengths[group], (tokens.roots if backwards else tokens.starts)[group]
        for step, count in enumerate(
            np.searchsorted(-lengths, -np.arange(lengths[0] + 1), "right")
        ):
            rows = ends[:count] + (-step if backwards else step)
            yield neighbours[rows], rows
