"""All that is computed once a token, before any transition."""

from typing import NamedTuple

from hbparse.network.backends.dynet.bilstm import bilstm
from hbparse.network.backends.dynet.constants import constant
from hbparse.network.backends.dynet.layers import Layers
from hbparse.network.backends.dynet.runtime import Expression, dy
from hbparse.network.model.architecture import Architecture
from hbparse.network.model.tokens import Tokens


class Encoding(NamedTuple):
    embedded: Expression  # the token layer's output
    encoded: Expression  # a BiLSTM's output over it, or else the paper's token representation


def encode(layers: Layers, size: Architecture, tokens: Tokens) -> Encoding:
    parts = [
        layers.summed_rows(name, values[tokens.types])
        if f"{name}.table" in layers.parameters
        else constant(values[tokens.types])
        for name, values in tokens.inputs.items()
    ]
    embedded = layers.dense("token", *map(layers.drop, parts))
    if not size.has_bilstm:
        return Encoding(embedded, dy.rectify(embedded))
    return Encoding(embedded, bilstm(layers, size.encoder_layers, embedded, tokens))
