"""What decoding needs from a network. The fast one and DyNet's both provide it."""

from typing import Protocol

from hbparse.arrays import Floats, Ints, Records
from hbparse.model.tokens import Tokens


class Reading(Protocol):
    """A network's view of some sentences. Tokens and states are named by their table rows.

    Rows of logits may be padded on the right. All but the actions exist only
    where the model's `Architecture` has them.
    """

    def action_logits(self, states: Records, rows: Ints) -> Floats:
        """Score new states, whose parents have been scored."""

    def cutoff_inputs(self, rows: Ints, scores: Floats) -> Floats:
        """For each state, the paper's p and then its probability. `scores` holds every row's V."""

    def cutoff_logits(self, states: Records, leaves: Ints, scores: Floats) -> Floats:
        """The log-odds that each finished derivation is correct."""

    def tagging_vectors(self) -> Floats:
        """What the predicted columns' output layers read, a row a token."""

    def arc_factors(self) -> tuple[Floats, Floats]:
        """(heads, dependents), a row a token: an arc's score is the dot product of one of each."""

    def label_logits(self, heads: Ints, dependents: Ints) -> Floats: ...

    def sibling_factors(self) -> Floats:
        """(roles, tokens, size), as `graph.siblings` describes."""

    def grandparent_factors(self) -> Floats:
        """Likewise, as `graph.full_score` does."""

    def arity_logits(self) -> Floats:
        """For each token, of each number of dependents."""


class Backend(Protocol):
    def read(self, tokens: Tokens, keep_states: bool) -> Reading:
        """`keep_states` prepares for the cutoff."""
