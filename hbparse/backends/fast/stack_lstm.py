"""The fast Stack-LSTM step: one call scores a batch of new states from many sentences."""

import numpy as np

from hbparse.arrays import Float32s, Float64s, Int64s, Records
from hbparse.backends.fast.bilstm import backward_sweep
from hbparse.kernels.activations import relu, tanh_into
from hbparse.kernels.jit import compiled
from hbparse.kernels.linear import Linear, MakeLinear, side_by_side
from hbparse.kernels.lstm import Lstm, LstmRows
from hbparse.kernels.sums import summed_rows
from hbparse.kernels.tables import counting, enlarged
from hbparse.model.architecture import CONTEXT_WORDS
from hbparse.model.model import Model
from hbparse.model.tokens import Tokens
from hbparse.transitions.actions import FIRST_ARC, SWAP
from hbparse.transitions.states import GUARD_ROW, context_words


class StackLstmWeights:
    """Layers that read a concatenation are split, so that each part is read where it lies."""

    def __init__(self, model: Model, linear: MakeLinear) -> None:
        weights, size = model.weights, model.architecture
        self.stack, self.history = (Lstm(weights, name, linear) for name in ("stack", "history"))
        self.buffer = None if size.has_bilstm else Lstm(weights, "buffer", linear)
        # In 8 bits, this one layer would make half of all the rounding error.
        self.output = Linear(weights["output.weight"], weights["output.bias"])

        state = weights["state.weight"]
        self.from_stack = linear(state[:, : size.stack_size], weights["state.bias"])
        self.from_buffer = self.buffer and linear(state[:, size.stack_size : -size.history_size])
        self.from_history = linear(state[:, -size.history_size :])
        places = range(CONTEXT_WORDS if size.has_bilstm else 0)
        contexts = [weights[f"context{place}.weight"] for place in places]
        self.contexts = linear(side_by_side(contexts)) if contexts else None

        head, dependent, relation = np.split(
            weights["compose.weight"], [size.item_size, 2 * size.item_size], axis=1
        )
        self.from_head, self.from_dependent = linear(head), linear(dependent)
        # What depends on the action alone is computed here, once.
        relations = weights["relations.table"].astype(np.float32)
        self.from_relation = Linear(relation, weights["compose.bias"])(relations)
        self.from_action = self.history.inputs[0](weights["actions.table"].astype(np.float32))


class StackLstmRows:
    """The vectors of every row of a state table."""

    def __init__(self, weights: StackLstmWeights, keep_states: bool) -> None:
        self._weights, self._keep_states = weights, keep_states
        self._stack, self._history = LstmRows(weights.stack, 1), LstmRows(weights.history, 1)
        self._buffer = LstmRows(weights.buffer, 1) if weights.buffer else None
        self._contexts = np.empty((0, 0), np.float32)  # a row for each token in each place
        self._items = np.empty((0, weights.from_head.width), np.float32)
        self._cutoff: LstmRows | None = None
        self._unjudged = np.empty(0, np.bool_)
        self._kept_states = np.empty((0, weights.from_stack.width), np.float32)

    def start_from_encoder(self, items: Float32s, encoded: Float32s) -> None:
        assert self._weights.contexts
        tanh_into(self._items, counting(len(items)), items)
        self._contexts = self._weights.contexts(encoded).reshape(CONTEXT_WORDS * len(encoded), -1)

    def start_from_types(self, embedded: Float32s, tokens: Tokens) -> None:
        assert self._buffer
        embedded.take(tokens.types, axis=0, out=self._items[: len(tokens.types)], mode="clip")
        projected = self._buffer.project(embedded)
        for parents, rows in backward_sweep(tokens):
            self._buffer.step_projected(projected, tokens.types[rows], parents, rows)

    def action_logits(self, states: Records, rows: Int64s) -> Float32s:
        weights = self._weights
        (parents, actions, tops, belows, fronts), reduces, swaps = _links(states, rows)
        if reduces.size:
            self._compose(*reduces)
        self._stack.step(self._items, tops, belows, rows)
        self._history.step_projected(weights.from_action, actions, parents, rows)
        hidden = weights.from_stack(self._stack.output, rows)
        weights.from_history.add_to(hidden, self._history.output, rows)
        if self._buffer and weights.from_buffer:
            if swaps.size:
                self._buffer.step(self._items, *swaps)
            weights.from_buffer.add_to(hidden, self._buffer.output, fronts)
            relu(hidden)
        else:
            summed_rows(self._contexts, _context_rows(states, rows), hidden, relu=True)
        if self._keep_states:
            self._kept_states[rows], self._unjudged[rows] = hidden, True
        return weights.output(hidden)

    def _compose(self, rows: Int64s, actions: Int64s, heads: Int64s, dependents: Int64s) -> None:
        weights, items = self._weights, self._items
        composed = weights.from_head.onto(weights.from_relation, actions, items, heads)
        weights.from_dependent.add_to(composed, items, dependents)
        tanh_into(items, rows, composed)

    def cutoff_inputs(self, rows: Int64s, scores: Float64s) -> Float32s:
        vectors = self._kept_states[rows, : self._weights.from_stack.size]
        return np.concatenate([vectors, np.exp(scores[rows, None])], axis=1, dtype=np.float32)

    def read_derivations(
        self, lstm: Lstm, states: Records, leaves: Int64s, scores: Float64s
    ) -> Float32s:
        """Run the cutoff LSTM down to each leaf, from where its path leaves the earlier ones."""
        self._cutoff = self._cutoff or LstmRows(lstm, len(states))
        self._cutoff.reserve(len(states))
        parent_of = states["parent"]
        last = rows = parent_of[leaves].astype(np.int64)
        steps = []
        while len(rows := rows[(rows != GUARD_ROW) & self._unjudged[rows]]):
            self._unjudged[rows] = False
            steps.append((rows, rows := parent_of[rows].astype(np.int64)))
        for rows, parents in reversed(steps):
            self._cutoff.step(self.cutoff_inputs(rows, scores), np.arange(len(rows)), parents, rows)
        return self._cutoff.output[last]

    @property
    def capacity(self) -> int:
        return len(self._items)

    def reserve(self, capacity: int) -> None:
        self._items = enlarged(self._items, capacity)
        for lstm in (self._stack, self._history, self._buffer):
            if lstm:
                lstm.reserve(capacity)
        if self._keep_states:
            self._kept_states = enlarged(self._kept_states, capacity)
            self._unjudged = enlarged(self._unjudged, capacity)


@compiled
def _links(states: Records, rows: Int64s) -> tuple[Int64s, Int64s, Int64s]:
    """Fields of the states in `rows`, with a column a state.

    First (5, rows): parent, action, top, below and front. Then (4, reduces), of those that a reduce
    led to: row, action, head and dependent. Then (3, swaps): queued, behind and row.
    """
    reduce_count = swap_count = 0
    for row in rows:
        reduce_count += states[row].action >= FIRST_ARC
        swap_count += states[row].action == SWAP
    links, reduces = np.empty((5, len(rows)), np.int64), np.empty((4, reduce_count), np.int64)
    swaps = np.empty((3, swap_count), np.int64)
    r = s = 0
    for i in range(len(rows)):
        state = states[rows[i]]
        links[0, i], links[1, i], links[2, i] = state.parent, state.action, state.top
        links[3, i], links[4, i] = state.below, state.front
        if state.action >= FIRST_ARC:
            reduces[0, r], reduces[1, r] = rows[i], state.action
            reduces[2, r], reduces[3, r] = state.head, state.dependent
            r += 1
        elif state.action == SWAP:
            swaps[0, s], swaps[1, s], swaps[2, s] = state.queued, state.behind, rows[i]
            s += 1
    return links, reduces, swaps


@compiled
def _context_rows(states: Records, rows: Int64s) -> Int64s:
    """(rows, 4 places): for each state's context words, their rows in `StackLstmRows._contexts`."""
    words, found = context_words(states, rows), np.empty((len(rows), CONTEXT_WORDS), np.int64)
    for i in range(len(rows)):
        for place in range(CONTEXT_WORDS):
            found[i, place] = CONTEXT_WORDS * words[place, i] + place
    return found
