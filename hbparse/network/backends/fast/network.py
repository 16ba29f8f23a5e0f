"""The network's weights, packed for the kernels. Parts that nothing asks for are never packed."""

from functools import cached_property

import numpy as np

from hbparse.network.backends.fast.encoder import Encoder
from hbparse.network.backends.fast.stack_lstm import StackLstmWeights
from hbparse.network.kernels.linear import Linear, side_by_side
from hbparse.network.kernels.lstm import Lstm
from hbparse.network.kernels.quantised import LAYERS
from hbparse.network.model.model import Model

_RECTIFIED = "arc.head", "arc.dependent"


class Network:
    def __init__(self, model: Model) -> None:
        self.model, self._linear = model, LAYERS[model.precision]
        self.encoder = Encoder(model, self._linear)
        self._dense: dict[str, Linear] = {}

    def dense(self, name: str) -> Linear:
        if name not in self._dense:
            weights = self.model.weights
            parts = weights[f"{name}.weight"], weights.get(f"{name}.bias")
            self._dense[name] = self._linear(*parts, relu=name in _RECTIFIED)
        return self._dense[name]

    @cached_property
    def label_roles(self) -> Linear:
        """A token's label factors as a head, then as a dependent."""
        weights, bias = self.model.weights, self.model.weights["label.dependent.bias"]
        weight = side_by_side([weights[f"label.{role}.weight"] for role in ("head", "dependent")])
        return self._linear(weight, side_by_side([np.zeros_like(bias), bias]))

    @cached_property
    def stack_lstm(self) -> StackLstmWeights:
        return StackLstmWeights(self.model, self._linear)

    @cached_property
    def tagger(self) -> tuple[Linear, Linear]:
        """The parts that read the BiLSTM and the token layer; the second is run once a type."""
        weight, bias = self.model.weights["tagger.weight"], self.model.weights["tagger.bias"]
        encoded = 2 * self.model.architecture.encoder_size
        return self._linear(weight[:, :encoded], relu=True), self._linear(weight[:, encoded:], bias)

    @cached_property
    def cutoff(self) -> Lstm:
        return Lstm(self.model.weights, "cutoff", self._linear)
