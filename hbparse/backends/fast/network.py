"""The network's weights, packed for the kernels. Parts that nothing asks for are never packed."""

from functools import cached_property

from hbparse.backends.fast.encoder import Encoder
from hbparse.backends.fast.stack_lstm import StackLstmWeights
from hbparse.kernels.linear import Linear
from hbparse.kernels.lstm import Lstm
from hbparse.model.model import Model


class Network:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.encoder = Encoder(model)
        self._dense: dict[str, Linear] = {}

    def dense(self, name: str) -> Linear:
        if name not in self._dense:
            weights = self.model.weights
            self._dense[name] = Linear(weights[f"{name}.weight"], weights.get(f"{name}.bias"))
        return self._dense[name]

    @cached_property
    def stack_lstm(self) -> StackLstmWeights:
        return StackLstmWeights(self.model)

    @cached_property
    def tagger(self) -> tuple[Linear, Linear]:
        """The parts that read the BiLSTM and the token layer; the second is run once a type."""
        weight, bias = self.model.weights["tagger.weight"], self.model.weights["tagger.bias"]
        encoded = 2 * self.model.architecture.encoder_size
        return Linear(weight[:, :encoded]), Linear(weight[:, encoded:], bias)

    @cached_property
    def cutoff(self) -> Lstm:
        return Lstm(self.model.weights, "cutoff")
