"""The fast Stack-LSTM step: one kernel scores a batch of new states from many sentences."""

import numpy as np

from hbparse.arrays import Float32s, Float64s, Int64s, Records, as_int
from hbparse.decoders.transitions.actions import FIRST_ARC, SWAP
from hbparse.decoders.transitions.states import GUARD_ROW, States
from hbparse.network.backends.fast.bilstm import groups
from hbparse.network.kernels.activations import tanh_into, write_tanh
from hbparse.network.kernels.jit import inner_loop
from hbparse.network.kernels.linear import (
    Linear,
    MakeLinear,
    add_product,
    apply_layer,
    product_onto,
    side_by_side,
)
from hbparse.network.kernels.lstm import Lstm, LstmRows, lstm_step
from hbparse.network.kernels.structs import Matrix, Rows, RowTable, Struct
from hbparse.network.kernels.sums import write_sums
from hbparse.network.kernels.tables import counting, empty_table, enlarged
from hbparse.network.model.architecture import CONTEXT_WORDS
from hbparse.network.model.model import Model
from hbparse.network.model.tokens import Tokens

_STATES_AT_ONCE = 192
# The rows of `StackLstmRows.links`: for every state, for the reduces, and for the swaps.
_PARENT, _ACTION, _TOP, _BELOW, _FRONT = range(5)
_REDUCE, _RELATION, _HEAD, _DEPENDENT = range(5, 9)
_SWAP, _QUEUED, _BEHIND, _LINKS = range(9, 13)
_ZERO = np.float32(0)


class StackLstmWeights(Struct):
    """Layers that read a concatenation are split, so that each part is read where it lies."""

    has_buffer: int  # an LSTM, in place of the context words
    from_stack: Linear
    from_buffer: Linear
    from_history: Linear
    output: Linear
    from_head: Linear
    from_dependent: Linear
    # What depends on the action alone is computed once. These have a row an action.
    from_relation: Matrix
    from_action: Matrix

    def __init__(self, model: Model, linear: MakeLinear) -> None:
        weights, size = model.weights, model.architecture
        self.stack, self.history = (Lstm(weights, name, linear) for name in ("stack", "history"))
        # In 8 bits, this one layer would make half of all the rounding error.
        self.output = Linear(weights["output.weight"], weights["output.bias"])

        state, self.has_buffer = weights["state.weight"], not size.has_bilstm
        self.from_stack = linear(state[:, : size.stack_size], weights["state.bias"])
        self.from_history = linear(state[:, -size.history_size :])
        if self.has_buffer:
            self.buffer = Lstm(weights, "buffer", linear)
            self.from_buffer = linear(state[:, size.stack_size : -size.history_size])
        else:
            contexts = [weights[f"context{role}.weight"] for role in range(CONTEXT_WORDS)]
            self.contexts = linear(side_by_side(contexts))

        head, dependent, relation = np.split(
            weights["compose.weight"], [size.item_size, 2 * size.item_size], axis=1
        )
        self.from_head, self.from_dependent = linear(head), linear(dependent)
        relations = weights["relations.table"].astype(np.float32)
        self.from_relation = Linear(relation, weights["compose.bias"])(relations)
        self.from_action = self.history.inputs[0](weights["actions.table"].astype(np.float32))


class StackLstmRows(Struct):
    """The vectors of every row of a state table."""

    weights: StackLstmWeights
    stack: LstmRows
    history: LstmRows
    buffer: LstmRows
    items: Matrix
    contexts: Matrix  # for each token, a row for each of its roles as a context word
    # Scratch, for the states of one call:
    links: RowTable
    context_rows: RowTable
    composed: Matrix
    hidden: Matrix

    def __init__(self, weights: StackLstmWeights, capacity: int, keep_states: bool) -> None:
        self.weights, self._keep_states = weights, keep_states
        self.stack = LstmRows(weights.stack, capacity)
        self.history = LstmRows(weights.history, capacity)
        self.items = empty_table(capacity, weights.from_head.width)
        self.links = np.empty((_LINKS, _STATES_AT_ONCE), np.int64)
        self.context_rows = np.empty((_STATES_AT_ONCE, CONTEXT_WORDS), np.int64)
        self.composed, self.hidden, self.logits = (
            empty_table(_STATES_AT_ONCE, layer.width)
            for layer in (weights.from_head, weights.from_stack, weights.output)
        )
        self._cutoff: LstmRows | None = None
        self._unjudged = np.empty(capacity * keep_states, np.bool_)
        self._kept_states = np.empty((capacity * keep_states, self.hidden.shape[1]), np.float32)

    def start_from_encoder(self, items: Float32s, contexts: Float32s) -> None:
        tanh_into(self.items, counting(len(items)), items)
        self.contexts = contexts.reshape(CONTEXT_WORDS * len(contexts), -1)

    def start_from_types(self, embedded: Float32s, tokens: Tokens) -> None:
        embedded.take(tokens.types, axis=0, out=self.items[: len(tokens.types)], mode="clip")
        self.buffer = LstmRows(self.weights.buffer, len(self.items))
        projected, following = self.buffer.inputs(embedded), tokens.neighbours(True).clip(min=0)
        guard = np.zeros(1, np.int64)
        steps = [step for g in groups(tokens) for step in np.split(g.tokens, g.edges[1:-1])[::-1]]
        for rows in [guard, *steps]:
            lstm_step(self.buffer, projected, True, tokens.types[rows], following[rows], rows)

    def action_logits(self, states: Records, rows: Int64s) -> Float32s:
        if len(rows) > _STATES_AT_ONCE:
            parts = np.split(rows, range(_STATES_AT_ONCE, len(rows), _STATES_AT_ONCE))
            return np.concatenate([self.action_logits(states, part).copy() for part in parts])
        score_states(self, states, self.logits, rows)
        if self._keep_states:
            self._kept_states[rows], self._unjudged[rows] = self.hidden[: len(rows)], True
        return self.logits

    def cutoff_inputs(self, rows: Int64s, scores: Float64s) -> Float32s:
        vectors = self._kept_states[rows, : self.weights.from_stack.size]
        return np.concatenate([vectors, np.exp(scores[rows, None])], axis=1, dtype=np.float32)

    def read_derivations(
        self, lstm: Lstm, states: Records, leaves: Int64s, scores: Float64s
    ) -> Float32s:
        """Run the cutoff LSTM down to each leaf, from where its path leaves the earlier ones."""
        self._cutoff = cutoff = (self._cutoff or LstmRows(lstm, len(states))).reserve(len(states))
        parent_of = states["parent"]
        last = rows = parent_of[leaves].astype(np.int64)
        steps = []
        while len(rows := rows[(rows != GUARD_ROW) & self._unjudged[rows]]):
            self._unjudged[rows] = False
            steps.append((rows, rows := parent_of[rows].astype(np.int64)))
        for rows, parents in reversed(steps):
            inputs = self.cutoff_inputs(rows, scores)
            lstm_step(cutoff, inputs, False, counting(len(rows)), parents, rows)
        return cutoff.output[last]

    def reserve(self, capacity: int) -> None:
        self.items = enlarged(self.items, capacity)
        for lstm in (self.stack, self.history, *([self.buffer] if self.weights.has_buffer else [])):
            lstm.reserve(capacity)
        if self._keep_states:
            self._kept_states = enlarged(self._kept_states, capacity)
            self._unjudged = enlarged(self._unjudged, capacity)


@inner_loop
def score_states(vectors: StackLstmRows, states: States, logits: Matrix, rows: Rows) -> None:
    """Make the vectors of the new states `rows`, and write their `logits`."""
    weights, links, context_rows = vectors.weights, vectors.links, vectors.context_rows
    count, reduces, swaps = len(rows), as_int(0), as_int(0)
    for i in range(count):
        row = rows[i]
        state = states[row]
        links[_PARENT, i], links[_ACTION, i], links[_TOP, i] = state.parent, state.action, state.top
        links[_BELOW, i], links[_FRONT, i] = state.below, state.front
        links[_REDUCE, reduces], links[_RELATION, reduces] = row, state.action
        links[_HEAD, reduces], links[_DEPENDENT, reduces] = state.head, state.dependent
        links[_SWAP, swaps], links[_QUEUED, swaps] = row, state.queued
        links[_BEHIND, swaps] = state.behind
        reduces += state.action >= FIRST_ARC
        swaps += state.action == SWAP
        second = states[state.below]
        words = state.word, second.word, states[second.below].word, state.front_word
        for role in range(CONTEXT_WORDS):  # as in `states.context_words`
            context_rows[i, role] = CONTEXT_WORDS * words[role] + role

    items, composed, hidden = vectors.items, vectors.composed, vectors.hidden
    relations = weights.from_relation
    product_onto(
        weights.from_head, composed, relations, links[_RELATION], items, links[_HEAD], reduces
    )
    add_product(weights.from_dependent, composed, items, links[_DEPENDENT], reduces)
    write_tanh(items, links[_REDUCE], composed, reduces)
    lstm_step(vectors.stack, items, False, links[_TOP], links[_BELOW], rows)
    lstm_step(vectors.history, weights.from_action, True, links[_ACTION], links[_PARENT], rows)
    apply_layer(weights.from_stack, hidden, vectors.stack.output, rows, count)
    add_product(weights.from_history, hidden, vectors.history.output, rows, count)
    terms = CONTEXT_WORDS
    if weights.has_buffer:
        terms, swapped = 0, links[_SWAP, :swaps]
        lstm_step(vectors.buffer, items, False, links[_QUEUED], links[_BEHIND], swapped)
        add_product(weights.from_buffer, hidden, vectors.buffer.output, links[_FRONT], count)
    write_sums(hidden, vectors.contexts, context_rows, count, terms, True, _ZERO)
    apply_layer(weights.output, logits, hidden, weights.output.counting, count)
