"""`--backend dynet`: the network run one state at a time."""

from functools import cached_property

import numpy as np

from hbparse.arrays import Float32s, Float64s, Int64s, Records
from hbparse.decoders.transitions.states import path
from hbparse.network.backends.dynet.layers import as_rows, pick
from hbparse.network.backends.dynet.network import Network
from hbparse.network.backends.dynet.runtime import Expression, dy
from hbparse.network.backends.dynet.stack_lstm import StackLstmRows
from hbparse.network.model.model import Model
from hbparse.network.model.tokens import Tokens


class DynetBackend:
    def __init__(self, model: Model) -> None:
        self._network = Network(model)

    def read(self, tokens: Tokens, keep_states: bool) -> "DynetReading":
        dy.renew_cg()  # DyNet has one graph a process, so this ends any earlier reading
        return DynetReading(self._network, tokens)


class DynetReading:
    """Implements `interface.Reading`."""

    def __init__(self, network: Network, tokens: Tokens) -> None:
        self._network, self._encoding = network, network.encode(tokens)
        self._encoded = self._encoding.encoded
        self.stack_lstm = StackLstmRows(network, tokens, self._encoded)

    def action_logits(self, states: Records, rows: Int64s) -> Float32s:
        return np.concatenate([as_rows(self.stack_lstm.step(states, r)) for r in rows.tolist()])

    def cutoff_inputs(self, rows: Int64s, scores: Float64s) -> Float32s:
        vectors = np.concatenate([as_rows(self.stack_lstm.states[row]) for row in rows.tolist()])
        return np.column_stack([vectors, np.exp(scores[rows])]).astype(np.float32)

    def cutoff_logits(self, states: Records, leaves: Int64s, scores: Float64s) -> Float32s:
        logits = [self._cutoff_logit(path(states, leaf)[:-1], scores) for leaf in leaves]
        return np.array(logits, np.float32)

    def _cutoff_logit(self, rows: Int64s, scores: Float64s) -> float:
        lstm = None
        for inputs in self.cutoff_inputs(rows, scores):
            lstm = self._network.lstm_step("cutoff", dy.inputTensor(inputs), lstm)
        assert lstm
        return float(self._network.dense("cutoff.verdict", lstm[-1][0]).value())

    def encoded(self) -> Float32s:
        return as_rows(self._encoded)

    def tagging_vectors(self) -> Float32s:
        return as_rows(self._network.tagging_vectors(self._encoding))

    def arc_factors(self) -> tuple[Float32s, Float32s]:
        heads, dependents = self._network.arc_factors(self._encoded)
        return as_rows(heads), as_rows(dependents)

    @cached_property
    def _label_factors(self) -> tuple[Expression, Expression]:
        return self._network.label_factors(self._encoded)

    def label_logits(self, heads: Int64s, dependents: Int64s) -> Float32s:
        as_head, as_dependent = self._label_factors
        pairs = pick(as_head, heads), pick(as_dependent, dependents)
        return as_rows(self._network.label_logits(*pairs))

    def sibling_factors(self) -> Float32s:
        return np.stack([as_rows(f) for f in self._network.sibling_factors(self._encoded)])

    def grandparent_factors(self) -> Float32s:
        return np.stack([as_rows(f) for f in self._network.grandparent_factors(self._encoded)])

    def arity_logits(self) -> Float32s:
        return as_rows(self._network.dense("arity", self._encoded))
