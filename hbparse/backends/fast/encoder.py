"""The fast version of all that is computed once a token, before any transition."""

from collections.abc import Iterator

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.kernels.activations import add_rows, relu
from hbparse.kernels.linear import Linear
from hbparse.kernels.lstm import Lstm, LstmRows
from hbparse.model.lexicon import Tokens
from hbparse.model.model import Model

_SENTENCES_AT_ONCE = 96  # few enough for the gates to stay in cache


class Encoder:
    def __init__(self, model: Model) -> None:
        weights, size = model.weights, model.architecture
        self._size = size
        self._tables = {
            name: weights[f"{name}.table"].astype(np.float32)
            for name in ("words", "tags", "spellings")
            if f"{name}.table" in weights
        }
        self._token = Linear(weights["token.weight"], weights["token.bias"])
        self._layers = [
            (Lstm(weights, f"forwards{layer}"), Lstm(weights, f"backwards{layer}"))
            for layer in range(size.encoder_layers)
        ]

    def embed(self, tokens: Tokens) -> Floats:
        """The token layer's output, a row a type."""
        parts = [self._tables["words"][tokens.words]]
        if self._size.tag_size:
            parts.append(self._tables["tags"][tokens.tags])
        if self._size.spelling_size:
            parts.append(np.zeros((len(tokens.words), self._size.spelling_size), np.float32))
            for ids in np.ascontiguousarray(tokens.spellings.T):
                add_rows(parts[-1], self._tables["spellings"], ids)
        values = self._token(np.concatenate([*parts, tokens.vectors], axis=1, dtype=np.float32))
        return values if self._size.has_encoder else relu(values)

    def encode(self, tokens: Tokens) -> Floats:
        """The BiLSTM's output, a row a token."""
        values, size = self.embed(tokens), self._size.encoder_size
        sweeps = [list(sweep(tokens, backwards)) for backwards in (False, True)]
        encoded = np.zeros((len(tokens.types), 2, size), np.float32)
        for layer, lstms in enumerate(self._layers):
            outputs = []
            for lstm, steps in zip(lstms, sweeps, strict=True):
                states = LstmRows(lstm, len(tokens.types))
                if layer == 0:
                    projected = states.project(values)
                    for parents, rows in steps:
                        states.step_projected(projected, tokens.types[rows], parents, rows)
                else:
                    for parents, rows in steps:
                        states.step(values, rows, parents, rows)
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
