"""A residual BiLSTM over sentences, or over any sequences laid out as `Tokens` are."""

from functools import partial

import numpy as np

from hbparse.arrays import Float32s
from hbparse.network.backends.dynet.custom_nodes import Forward, Operand
from hbparse.network.backends.dynet.forest import Forest
from hbparse.network.backends.dynet.layer_passes import Passes, dropout_passes, in_turn
from hbparse.network.backends.dynet.layers import Layers
from hbparse.network.backends.dynet.runtime import Expression, dy
from hbparse.network.model.tokens import Tokens

_DIRECTIONS = {"forwards": False, "backwards": True}


def bilstm(layers: Layers, depth: int, values: Expression, tokens: Tokens) -> Expression:
    if layers.custom_nodes:
        return layers.custom_nodes.apply(_own_passes(layers, depth, tokens), values)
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


def _own_passes(layers: Layers, depth: int, tokens: Tokens) -> Forward:
    forests = {name: Forest.of(tokens.neighbours(back)) for name, back in _DIRECTIONS.items()}
    drop = partial(dropout_passes, layers.dropout)

    def one_layer(layer: int, values: Operand) -> Passes:
        dropped, through_dropout = drop(values)
        inputs = Operand(dropped)
        (left, through_left), (right, through_right) = (
            layers.lstm_passes(f"{name}{layer}", forest)(inputs) for name, forest in forests.items()
        )
        outputs = np.hstack([left, right])
        if layer:
            outputs += values.values

        def backward(gradient: Float32s) -> Float32s:
            of_inputs = through_left(gradient[:, : left.shape[1]])
            of_inputs += through_right(gradient[:, left.shape[1] :])
            return through_dropout(of_inputs) + gradient if layer else through_dropout(of_inputs)

        return outputs, backward

    return partial(in_turn, [*(partial(one_layer, layer) for layer in range(depth)), drop])
