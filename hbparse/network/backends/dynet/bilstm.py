"""A residual BiLSTM over sentences, or over any sequences laid out as `Tokens` are."""

from functools import partial

import numpy as np

from hbparse.arrays import Float32s
from hbparse.network.backends.dynet.custom_nodes import Backward
from hbparse.network.backends.dynet.dropout import draw_mask
from hbparse.network.backends.dynet.forest import Forest
from hbparse.network.backends.dynet.layers import Layers
from hbparse.network.backends.dynet.lstm_passes import LstmPass
from hbparse.network.backends.dynet.runtime import Expression, dy
from hbparse.network.model.tokens import Tokens

_DIRECTIONS = {"forwards": False, "backwards": True}


def bilstm(layers: Layers, depth: int, values: Expression, tokens: Tokens) -> Expression:
    if layers.custom_nodes:
        return layers.custom_nodes.apply(partial(_own_passes, layers, depth, tokens), values)
    for layer in range(depth):
        inputs = layers.drop(values)
        outputs = dy.concatenate(
            [
                layers.lstm_forest(f"{name}{layer}", inputs, tokens.neighbours(backwards))
                for name, backwards in _DIRECTIONS.items()
            ]
        )
        values = outputs + values if layer else outputs
    return layers.drop(values)


def _own_passes(
    layers: Layers, depth: int, tokens: Tokens, values: Float32s
) -> tuple[Float32s, Backward]:
    forests = {name: Forest.of(tokens.neighbours(back)) for name, back in _DIRECTIONS.items()}
    masks: list[Float32s] = []
    passes: list[list[LstmPass]] = []

    def drop(values: Float32s) -> Float32s:
        if not layers.dropout:
            return values
        masks.append(draw_mask(np.empty_like(values), layers.dropout))
        return values * masks[-1]

    for layer in range(depth):
        inputs = drop(values)
        passes.append(
            [LstmPass(layers.lstm_views(f"{n}{layer}")[0], inputs, f) for n, f in forests.items()]
        )
        outputs = np.hstack([direction.outputs for direction in passes[-1]])
        values = outputs + values if layer else outputs

    def through_dropout(gradient: Float32s) -> Float32s:
        return gradient * masks.pop() if masks else gradient

    def backward(gradient: Float32s) -> Float32s:
        gradient = through_dropout(gradient)
        for layer in reversed(range(depth)):
            first, second = map(LstmPass.backward, passes.pop(), np.hsplit(gradient, 2))
            of_inputs = through_dropout(first + second)
            gradient = of_inputs + gradient if layer else of_inputs
        return gradient

    return drop(values), backward
