"""The fast Stack-LSTM step: one call scores a batch of new states from many sentences."""

from typing import NamedTuple

import numpy as np

from hbparse.arrays import Floats, Ints, Records
from hbparse.backends.fast.bilstm import sweep
from hbparse.kernels.activations import add_rows, relu, tanh
from hbparse.kernels.jit import compiled
from hbparse.kernels.linear import Linear
from hbparse.kernels.lstm import Lstm, LstmRows, enlarged
from hbparse.model.architecture import CONTEXT_WORDS
from hbparse.model.model import Model
from hbparse.model.tokens import Tokens
from hbparse.transitions.actions import FIRST_ARC, SWAP
from hbparse.transitions.states import GUARD_ROW, context_words


class StackLstmWeights:
    """Layers that read a concatenation are split, so that each part is read where it lies."""

    def __init__(self, model: Model) -> None:
        weights, size = model.weights, model.architecture
        self.stack, self.history = Lstm(weights, "stack"), Lstm(weights, "history")
        self.buffer = None if size.has_bilstm else Lstm(weights, "buffer")
        self.output = Linear(weights["output.weight"], weights["output.bias"])

        state = weights["state.weight"]
        self.from_stack = Linear(state[:, : size.stack_size], weights["state.bias"])
        self.from_buffer = Linear(state[:, size.stack_size : -size.history_size])
        self.from_history = Linear(state[:, -size.history_size :])
        places = range(CONTEXT_WORDS if size.has_bilstm else 0)
        self.contexts = [Linear(weights[f"context{place}.weight"]) for place in places]

        head, dependent, relation = np.split(
            weights["compose.weight"], [size.item_size, 2 * size.item_size], axis=1
        )
        self.from_head, self.from_dependent = Linear(head), Linear(dependent)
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
        self._contexts: list[Floats] = []
        self._items = np.empty((0, weights.from_head.width), np.float32)
        self._cutoff: LstmRows | None = None
        self._unjudged = np.empty(0, np.bool_)
        self._kept_states = np.empty((0, weights.from_stack.width), np.float32)

    def start_from_encoder(self, items: Floats, encoded: Floats) -> None:
        self._items[: len(items)] = items
        self._contexts = [context(encoded) for context in self._weights.contexts]

    def start_from_types(self, embedded: Floats, tokens: Tokens) -> None:
        assert self._buffer
        embedded.take(tokens.types, axis=0, out=self._items[: len(tokens.types)], mode="clip")
        projected = self._buffer.project(embedded)
        for parents, rows in sweep(tokens, backwards=True):
            self._buffer.step_projected(projected, tokens.types[rows], parents, rows)

    def action_logits(self, states: Records, rows: Ints) -> Floats:
        weights = self._weights
        links, reduces, swaps = _links(states, rows)
        if len(reduces.rows):
            items = self._items
            composed = weights.from_head.onto(
                weights.from_relation, reduces.actions, items, reduces.heads
            )
            weights.from_dependent.add_to(composed, items, reduces.dependents)
            items[reduces.rows] = tanh(composed)
        self._stack.step(self._items, links.tops, links.belows, rows)
        self._history.step_projected(weights.from_action, links.actions, links.parents, rows)
        hidden = weights.from_stack(self._stack.output, rows)
        weights.from_history.add_to(hidden, self._history.output, rows)
        if self._buffer:
            if len(swaps.rows):
                self._buffer.step(self._items, swaps.queued, swaps.behind, swaps.rows)
            weights.from_buffer.add_to(hidden, self._buffer.output, links.fronts)
        else:
            for context, words in zip(self._contexts, context_words(states, rows), strict=True):
                add_rows(hidden, context, words)
        relu(hidden)
        if self._keep_states:
            self._kept_states[rows], self._unjudged[rows] = hidden, True
        return weights.output(hidden)

    def cutoff_inputs(self, rows: Ints, scores: Floats) -> Floats:
        vectors = self._kept_states[rows, : self._weights.from_stack.size]
        return np.concatenate([vectors, np.exp(scores[rows, None])], axis=1, dtype=np.float32)

    def read_derivations(self, lstm: Lstm, states: Records, leaves: Ints, scores: Floats) -> Floats:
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


class _Links(NamedTuple):
    """Fields of `transitions.states.STATE`, gathered into arrays, as in the next two."""

    parents: Ints
    actions: Ints
    tops: Ints
    belows: Ints
    fronts: Ints


class _Reduces(NamedTuple):
    rows: Ints
    actions: Ints
    heads: Ints
    dependents: Ints


class _Swaps(NamedTuple):
    rows: Ints
    queued: Ints
    behind: Ints


@compiled
def _links(states: Records, rows: Ints) -> tuple[_Links, _Reduces, _Swaps]:
    reduce_count = swap_count = 0
    for row in rows:
        reduce_count += states[row].action >= FIRST_ARC
        swap_count += states[row].action == SWAP
    n = len(rows)
    links = _Links(_ints(n), _ints(n), _ints(n), _ints(n), _ints(n))
    n = reduce_count
    reduces = _Reduces(_ints(n), _ints(n), _ints(n), _ints(n))
    swaps = _Swaps(_ints(swap_count), _ints(swap_count), _ints(swap_count))
    r = s = 0
    for i in range(len(rows)):
        state = states[rows[i]]
        links.parents[i], links.actions[i], links.tops[i] = state.parent, state.action, state.top
        links.belows[i], links.fronts[i] = state.below, state.front
        if state.action >= FIRST_ARC:
            reduces.rows[r], reduces.actions[r] = rows[i], state.action
            reduces.heads[r], reduces.dependents[r] = state.head, state.dependent
            r += 1
        elif state.action == SWAP:
            swaps.rows[s], swaps.queued[s], swaps.behind[s] = rows[i], state.queued, state.behind
            s += 1
    return links, reduces, swaps


@compiled
def _ints(count: int) -> Ints:
    return np.empty(count, np.int64)
