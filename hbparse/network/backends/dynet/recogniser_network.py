"""The recogniser's network: its own inputs and the parser's, a BiLSTM, and a logit for each tag."""

from hbparse.arrays import Float32s
from hbparse.network.backends.dynet.bilstm import bilstm
from hbparse.network.backends.dynet.constants import constant
from hbparse.network.backends.dynet.layers import Layers, as_rows, pick
from hbparse.network.backends.dynet.runtime import Expression
from hbparse.network.model.recogniser import Recogniser, RecogniserInputs


class RecogniserNetwork(Layers):
    def __init__(self, recogniser: Recogniser) -> None:
        super().__init__(recogniser.weights)
        self._depth = recogniser.settings.layers

    def logits(self, inputs: RecogniserInputs) -> Expression:
        """For the words."""
        tokens, context = inputs
        parts = [
            self.summed_rows(name, values)
            if f"{name}.table" in self.parameters
            else constant(values)
            for name, values in tokens.inputs.items()
        ]
        values = pick(self.dense("word", *map(self.drop, parts)), tokens.types)
        if context is not None:
            values += self.dense("context", self.drop(constant(context)))
        return self.dense("tags", pick(bilstm(self, self._depth, values, tokens), tokens.words))

    def word_logits(self, inputs: RecogniserInputs) -> Float32s:
        return as_rows(self.logits(inputs))
