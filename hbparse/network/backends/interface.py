"""What decoding needs from a network. The fast one and DyNet's both provide it."""

from typing import Protocol

from hbparse.arrays import Float32s, Float64s, Int64s, Records
from hbparse.network.kernels.bound import BoundKernel
from hbparse.network.model.tokens import Tokens


class Reading(Protocol):
    """A network's view of some sentences. Tokens and states are named by their table rows.

    Rows of logits may be padded on the right. All but the actions exist only
    where the model's `Architecture` has them.
    """

    def action_logits(self, states: Records, rows: Int64s) -> Float32s:
        """(rows or more, actions): for new states, whose parents have been scored. The next call
        may overwrite them."""

    def cutoff_inputs(self, rows: Int64s, scores: Float64s) -> Float32s:
        """(rows, state size + 1): for each state, the paper's p and then its probability. `scores`
        holds the V of every row of the state table."""

    def cutoff_logits(self, states: Records, leaves: Int64s, scores: Float64s) -> Float32s:
        """(leaves,): the log-odds that each finished derivation is correct."""

    def encoded(self) -> Float32s:
        """(tokens, size): the BiLSTM's output."""

    def tagging_vectors(self) -> Float32s:
        """(tokens, size): what the predicted columns' output layers read."""

    def arc_factors(self) -> tuple[Float32s, Float32s]:
        """As heads and as dependents, each (tokens, size). An arc's score is the dot product of a
        row of each."""

    def label_logits(self, heads: Int64s, dependents: Int64s) -> Float32s:
        """(arcs, labels), for the arcs between these tokens."""

    def sibling_factors(self) -> Float32s:
        """(roles, tokens, size), as `graph.siblings` describes."""

    def grandparent_factors(self) -> Float32s:
        """Likewise, as `graph.full_score` does."""

    def arity_logits(self) -> Float32s:
        """(tokens, numbers of dependents)."""


class CompiledReading(Reading, Protocol):
    """The fast network's. DyNet's is given one sentence at a time, and is called from Python."""

    def take(self, tokens: Tokens, rows: Int64s) -> Reading:
        """Of some whole sentences, whose `tokens` are these `rows` here."""

    def action_kernel(self, states: Records) -> tuple[BoundKernel, Float32s] | None:
        """`action_logits` for compiled code, if it can be had: a kernel that takes `states`, some
        logits to fill, and `rows`; and those logits, which bound the number of rows."""


class Backend(Protocol):
    def read(self, tokens: Tokens, keep_states: bool) -> Reading:
        """`keep_states` prepares for the cutoff."""
