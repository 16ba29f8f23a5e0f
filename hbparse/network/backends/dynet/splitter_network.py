"""The splitter's network: summed features, a BiLSTM, and a logit for each question."""

from hbparse.network.backends.dynet.bilstm import bilstm
from hbparse.network.backends.dynet.layers import Layers
from hbparse.network.backends.dynet.runtime import Expression
from hbparse.network.model.splitter_model import Splitter
from hbparse.network.model.tokens import Tokens


class SplitterNetwork(Layers):
    def __init__(self, splitter: Splitter) -> None:
        super().__init__(splitter.weights)
        self._depth = splitter.settings.layers

    def logits(self, windows: Tokens) -> Expression:
        """`windows` are laid out as sentences, with characters for words."""
        values = self.summed_rows("features", windows.inputs["features"][windows.types])
        return self.dense("answers", bilstm(self, self._depth, values, windows))
