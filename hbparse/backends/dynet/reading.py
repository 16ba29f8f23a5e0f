"""`--backend dynet`: the network run one state at a time, as the paper describes it."""

import numpy as np

from hbparse.arrays import Floats, Ints, Records
from hbparse.backends.dynet.layers import LstmState, as_rows, pick
from hbparse.backends.dynet.network import Network
from hbparse.backends.dynet.runtime import Expression, dy
from hbparse.decoding.nodes import path
from hbparse.model.lexicon import Tokens
from hbparse.model.model import Model
from hbparse.transitions.actions import FIRST_ARC, SWAP
from hbparse.transitions.states import GUARD_ROW, context_words


class ReferenceNetwork:
    def __init__(self, model: Model) -> None:
        self._network = Network(model)

    def read(self, tokens: Tokens, keep_states: bool) -> "ReferenceReading":
        dy.renew_cg()  # DyNet has one graph a process, so this ends any earlier reading
        return ReferenceReading(self._network, tokens)


class ReferenceReading:
    """Implements `engine.interface.Reading`. Each dictionary is keyed by table row."""

    def __init__(self, network: Network, tokens: Tokens) -> None:
        self._network = network
        self._encoded = network.encode(tokens)
        self._contexts = network.contexts(self._encoded)
        items = network.items(self._encoded)
        self._items = {row: pick(items, [row]) for row in range(len(tokens.types))}
        self._stack: dict[int, LstmState] = {}
        self._buffer: dict[int, LstmState] = {}
        self._history: dict[int, LstmState] = {}
        self._states: dict[int, Expression] = {}
        if network.architecture.has_encoder:
            self._label_factors = network.label_factors(self._encoded)
        else:
            behind = tokens.neighbours(backwards=True)
            for row in [GUARD_ROW, *range(len(behind) - 1, 0, -1)]:
                self._enqueue(row, row, behind[row])

    def _enqueue(self, cell: int, item: int, behind: int) -> None:
        rest = self._buffer.get(behind)
        self._buffer[cell] = self._network.lstm_step("buffer", self._items[item], rest)

    def step(self, states: Records, row: int) -> Expression:
        """The action logits of one new state."""
        network, state = self._network, states[row]
        action = int(state["action"])
        if action >= FIRST_ARC:
            head, dependent = self._items[state["head"]], self._items[state["dependent"]]
            self._items[row] = network.compose(head, dependent, [action])
        top, beneath = self._items[state["top"]], self._stack.get(state["below"])
        self._stack[row] = network.lstm_step("stack", top, beneath)
        taken, earlier = network.lookup("actions", [action]), self._history.get(state["parent"])
        self._history[row] = network.lstm_step("history", taken, earlier)
        lstms = [self._stack[row], self._history[row]]
        if not network.architecture.has_encoder:
            if action == SWAP:
                self._enqueue(row, state["queued"], state["behind"])
            lstms.insert(1, self._buffer[state["front"]])
        words = context_words(states, np.array([row]))
        self._states[row] = network.state([lstm[-1][0] for lstm in lstms], self._contexts, words)
        return network.action_logits(self._states[row])

    def action_logits(self, states: Records, rows: Ints) -> Floats:
        return np.concatenate([as_rows(self.step(states, row)) for row in rows.tolist()])

    def cutoff_inputs(self, rows: Ints, scores: Floats) -> Floats:
        vectors = np.concatenate([as_rows(self._states[row]) for row in rows.tolist()])
        return np.column_stack([vectors, np.exp(scores[rows])])

    def cutoff_logits(self, states: Records, leaves: Ints, scores: Floats) -> Floats:
        return np.array([self._verdict(path(states, leaf)[:-1], scores) for leaf in leaves])

    def _verdict(self, rows: Ints, scores: Floats) -> float:
        lstm = None
        for inputs in self.cutoff_inputs(rows, scores):
            lstm = self._network.lstm_step("cutoff", dy.inputTensor(inputs), lstm)
        assert lstm
        return float(self._network.dense("cutoff.verdict", lstm[-1][0]).value())

    def tag_logits(self) -> Floats:
        return as_rows(self._network.dense("tagger", self._encoded))

    def arc_factors(self) -> tuple[Floats, Floats]:
        heads, dependents = self._network.arc_factors(self._encoded)
        return as_rows(heads), as_rows(dependents)

    def label_logits(self, heads: Ints, dependents: Ints) -> Floats:
        as_head, as_dependent = self._label_factors
        pairs = pick(as_head, heads), pick(as_dependent, dependents)
        return as_rows(self._network.label_logits(*pairs))

    def sibling_factors(self) -> Floats:
        return np.stack([as_rows(f) for f in self._network.sibling_factors(self._encoded)])
