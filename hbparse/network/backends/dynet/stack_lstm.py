"""The Stack-LSTM step, one state at a time, as the paper describes it."""

import numpy as np

from hbparse.arrays import Records
from hbparse.decoders.transitions.actions import FIRST_ARC, SWAP
from hbparse.decoders.transitions.states import GUARD_ROW, context_words
from hbparse.network.backends.dynet.layers import LstmState, pick
from hbparse.network.backends.dynet.network import Network
from hbparse.network.backends.dynet.runtime import Expression
from hbparse.network.model.tokens import Tokens


class StackLstmRows:
    """Each dictionary is keyed by the rows of a state table."""

    def __init__(self, network: Network, tokens: Tokens, encoded: Expression) -> None:
        self._network, self._contexts = network, network.contexts(encoded)
        items = network.items(encoded)
        self._items = {row: pick(items, [row]) for row in range(len(tokens.types))}
        self._stack: dict[int, LstmState] = {}
        self._buffer: dict[int, LstmState] = {}
        self._history: dict[int, LstmState] = {}
        self.states: dict[int, Expression] = {}
        if not network.architecture.has_bilstm:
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
        if not network.architecture.has_bilstm:
            if action == SWAP:
                self._enqueue(row, state["queued"], state["behind"])
            lstms.insert(1, self._buffer[state["front"]])
        words = context_words(states, np.array([row]))
        self.states[row] = network.state([lstm[-1][0] for lstm in lstms], self._contexts(words))
        return network.action_logits(self.states[row])
