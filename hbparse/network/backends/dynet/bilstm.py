"""A residual BiLSTM over sentences, or over any sequences laid out as `Tokens` are."""

from hbparse.network.backends.dynet.layers import Layers
from hbparse.network.backends.dynet.runtime import Expression, dy
from hbparse.network.model.tokens import Tokens


def bilstm(layers: Layers, depth: int, values: Expression, tokens: Tokens) -> Expression:
    for layer in range(depth):
        inputs = layers.drop(values)
        outputs = dy.concatenate(
            [
                layers.lstm_forest(f"forwards{layer}", inputs, tokens.neighbours(False)),
                layers.lstm_forest(f"backwards{layer}", inputs, tokens.neighbours(True)),
            ]
        )
        values = outputs + values if layer else outputs
    return layers.drop(values)
