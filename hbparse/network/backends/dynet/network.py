"""The equations of both presets: the Stack-LSTM of Dyer et al. (2015), and its encoder.

Each method works on a batch of any size, so training and the step-by-step reference share it.
"""

from collections.abc import Sequence

from hbparse.arrays import Int64s
from hbparse.network.backends.dynet.encoder import Encoding, encode
from hbparse.network.backends.dynet.forest import Indices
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
        hidden = self.dense("tagger", encoding.encoded, self.drop(encoding.embedded))
        return self.drop(dy.rectify(hidden))

    def items(self, encoded: Expression) -> Expression:
        """What each token puts on the stack."""
        return dy.tanh(self.dense("item", encoded)) if self.architecture.has_bilstm else encoded

    def compose(
        self, heads: Expression, dependents: Expression, actions: Indices | Sequence[int]
    ) -> Expression:
        return dy.tanh(self.dense("compose", heads, dependents, self.lookup("relations", actions)))

    def contexts(self, encoded: Expression) -> list[Expression]:
        """What each token adds to a state from each place near the stack's top."""
        places = range(CONTEXT_WORDS if self.architecture.has_bilstm else 0)
        return [self.dense(f"context{place}", encoded) for place in places]

    def state(
        self, summaries: list[Expression], contexts: list[Expression], words: Int64s
    ) -> Expression:
        """The paper's p, from the LSTMs' outputs: stack, buffer if there is one, history."""
        terms = [pick(context, words[place]) for place, context in enumerate(contexts)]
        return dy.rectify(dy.esum([self.dense("state", *summaries), *terms]))

    def action_logits(self, states: Expression) -> Expression:
        return self.dense("output", self.drop(states))

    def arc_factors(self, encoded: Expression) -> tuple[Expression, Expression]:
        """(heads, dependents): an arc's biaffine score is the dot product of one of each."""
        heads = self.drop(dy.rectify(self.dense("arc.head", encoded)))
        dependents = self.drop(dy.rectify(self.dense("arc.dependent", encoded)))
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
