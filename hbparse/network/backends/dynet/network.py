"""The equations of both presets: the Stack-LSTM of Dyer et al. (2015), and its encoder.

Each method works on a batch of any size, so training and the step-by-step reference share it.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from hbparse.arrays import Int64s
from hbparse.network.backends.dynet.encoder import Encoding, encode
from hbparse.network.backends.dynet.forest import Indices
from hbparse.network.backends.dynet.layer_passes import in_turn, sum_passes
from hbparse.network.backends.dynet.layers import Layers, pick
from hbparse.network.backends.dynet.runtime import Expression, dy
from hbparse.network.model.architecture import CONTEXT_WORDS, GRANDPARENT_ROLES, SIBLING_ROLES
from hbparse.network.model.model import Model
from hbparse.network.model.tokens import Tokens


class Network(Layers):
    def __init__(self, model: Model) -> None:
        super().__init__(model.weights)
        self.architecture = model.architecture

    def encode(self, tokens: Tokens) -> Encoding:
        return encode(self, self.architecture, tokens)

    def tagging_vectors(self, encoding: Encoding) -> Expression:
        return self.hidden_layer("tagger", encoding.encoded, self.drop(encoding.embedded))

    def items(self, encoded: Expression) -> Expression:
        """What each token puts on the stack."""
        return dy.tanh(self.dense("item", encoded)) if self.architecture.has_bilstm else encoded

    def compose(
        self, heads: Expression, dependents: Expression, actions: Indices | Sequence[int]
    ) -> Expression:
        return dy.tanh(self.dense("compose", heads, dependents, self.lookup("relations", actions)))

    def contexts(self, encoded: Expression) -> Callable[[Int64s], list[Expression]]:
        """From the tokens at each place near the stack's top, (places, states), to the terms that
        they add to the states."""
        names = [f"context{place}" for place in range(CONTEXT_WORDS * self.architecture.has_bilstm)]
        if names and (nodes := self.custom_nodes) and (dense := self.dense_passes(names, encoded)):

            def as_one_term(words: Int64s) -> list[Expression]:
                ids = words.T.astype(np.int64) * len(names) + np.arange(len(names))
                summed = partial(sum_passes, ids, self.architecture.state_size)
                return [nodes.apply(partial(in_turn, [dense, summed]), encoded)]

            return as_one_term
        by_place = [self.dense(name, encoded) for name in names]
        return lambda words: list(map(pick, by_place, words))

    def state(self, summaries: list[Expression], contexts: list[Expression]) -> Expression:
        """The paper's p, from the LSTMs' outputs: stack, buffer if there is one, history."""
        return dy.rectify(dy.esum([self.dense("state", *summaries), *contexts]))

    def action_logits(self, states: Expression) -> Expression:
        return self.dense("output", self.drop(states))

    def arc_factors(self, encoded: Expression) -> tuple[Expression, Expression]:
        """(heads, dependents): an arc's biaffine score is the dot product of one of each."""
        heads = self.hidden_layer("arc.head", encoded)
        dependents = self.hidden_layer("arc.dependent", encoded)
        return heads, self.dense("arc.biaffine", dependents)

    def label_factors(self, encoded: Expression) -> tuple[Expression, Expression]:
        return self.dense("label.head", encoded), self.dense("label.dependent", encoded)

    def label_logits(self, heads: Expression, dependents: Expression) -> Expression:
        return self.dense("label.output", self.drop(dy.rectify(heads + dependents)))

    def sibling_factors(self, encoded: Expression) -> list[Expression]:
        """A sibling score sums the product of a head's, a sibling's and a dependent's factor."""
        return [self.dense(f"sibling{role}", encoded) for role in range(SIBLING_ROLES)]

    def grandparent_factors(self, encoded: Expression) -> list[Expression]:
        return [self.dense(f"grandparent{role}", encoded) for role in range(GRANDPARENT_ROLES)]
