"""`--backend fast`: the network run on batches of states from many sentences."""

from functools import cached_property

import numpy as np

from hbparse.arrays import Float32s, Float64s, Int64s, Records
from hbparse.network.backends.fast.network import Network
from hbparse.network.backends.fast.stack_lstm import StackLstmRows, score_states
from hbparse.network.kernels.bound import BoundKernel
from hbparse.network.kernels.jit import compiled
from hbparse.network.kernels.sums import summed_rows
from hbparse.network.kernels.tables import counting
from hbparse.network.model.architecture import GRANDPARENT_ROLES, SIBLING_ROLES
from hbparse.network.model.model import Model
from hbparse.network.model.tokens import Tokens

_ARCS_AT_ONCE = 1024


class FastBackend:
    def __init__(self, model: Model) -> None:
        self._network = Network(model)

    def read(self, tokens: Tokens, keep_states: bool) -> "FastReading":
        return FastReading(self._network, tokens, keep_states)


class FastReading:
    """Implements `interface.CompiledReading`."""

    def __init__(self, network: Network, tokens: Tokens, keep_states: bool) -> None:
        self._network, self._tokens, self._keep_states = network, tokens, keep_states
        self._has_started, self._rows = False, counting(len(tokens.types))  # of `_encoded`

    def take(self, tokens: Tokens, rows: Int64s) -> "FastReading":
        part = FastReading(self._network, tokens, self._keep_states)
        part._embedded, part._rows = self._embedded, self._rows[rows]
        if self._network.model.architecture.has_bilstm:
            part._encoded = self._encoded
        return part

    @cached_property
    def _embedded(self) -> Float32s:
        return self._network.encoder.embed(self._tokens)

    @cached_property
    def _encoded(self) -> Float32s:
        return self._network.encoder.bilstm(self._embedded, self._tokens)

    def _project(self, name: str) -> Float32s:
        return self._network.dense(name)(self._encoded, self._rows)

    def action_logits(self, states: Records, rows: Int64s) -> Float32s:
        return self._rows_for(states).action_logits(states, rows)

    def action_kernel(self, states: Records) -> tuple[BoundKernel, Float32s] | None:
        rows = self._rows_for(states)
        return None if self._keep_states else (BoundKernel(score_states, rows), rows.logits)

    def _rows_for(self, states: Records) -> StackLstmRows:
        if not self._has_started:
            self._start(len(states))
        elif len(self._stack_lstm.items) < len(states):
            self._stack_lstm.reserve(len(states))
        return self._stack_lstm

    def _start(self, capacity: int) -> None:
        self._has_started, weights = True, self._network.stack_lstm
        self._stack_lstm = StackLstmRows(weights, capacity, self._keep_states)
        if weights.has_buffer:
            self._stack_lstm.start_from_types(self._embedded, self._tokens)
        else:
            self._stack_lstm.start_from_encoder(
                self._project("item"), weights.contexts(self._encoded, self._rows)
            )

    def cutoff_inputs(self, rows: Int64s, scores: Float64s) -> Float32s:
        return self._stack_lstm.cutoff_inputs(rows, scores)

    def cutoff_logits(self, states: Records, leaves: Int64s, scores: Float64s) -> Float32s:
        outputs = self._stack_lstm.read_derivations(self._network.cutoff, states, leaves, scores)
        return self._network.dense("cutoff.verdict")(outputs)[:, 0]

    def encoded(self) -> Float32s:
        return self._encoded

    def tagging_vectors(self) -> Float32s:
        of_context, of_word = self._network.tagger
        return of_context.onto(
            of_word(self._embedded), self._tokens.types, self._encoded, self._rows
        )

    def arc_factors(self) -> tuple[Float32s, Float32s]:
        dependents = self._network.dense("arc.biaffine")(self._project("arc.dependent"))
        return self._project("arc.head"), dependents

    @cached_property
    def _label_factors(self) -> Float32s:
        """Two rows a token: as a head, and as a dependent."""
        return self._network.label_roles(self._encoded, self._rows).reshape(2 * len(self._rows), -1)

    def label_logits(self, heads: Int64s, dependents: Int64s) -> Float32s:
        if len(heads) > _ARCS_AT_ONCE:
            parts = [slice(low, low + _ARCS_AT_ONCE) for low in range(0, len(heads), _ARCS_AT_ONCE)]
            return np.concatenate([self.label_logits(heads[p], dependents[p]) for p in parts])
        hidden = summed_rows(self._label_factors, _role_rows(heads, dependents), relu=True)
        return self._network.dense("label.output")(hidden)

    def sibling_factors(self) -> Float32s:
        return np.stack([self._project(f"sibling{role}") for role in range(SIBLING_ROLES)])

    def grandparent_factors(self) -> Float32s:
        return np.stack([self._project(f"grandparent{role}") for role in range(GRANDPARENT_ROLES)])

    def arity_logits(self) -> Float32s:
        return self._project("arity")


@compiled
def _role_rows(heads: Int64s, dependents: Int64s) -> Int64s:
    """(arcs, 2): the rows of `_label_factors` for the tokens `heads` and `dependents`, both
    (arcs,)."""
    rows = np.empty((len(heads), 2), np.int64)
    for i in range(len(heads)):
        rows[i, 0], rows[i, 1] = 2 * heads[i], 2 * dependents[i] + 1
    return rows
