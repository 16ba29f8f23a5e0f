"""One update's sentences. With gold transitions, every parser state is known in advance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hbparse.arrays import Bools, Int64s, Records
from hbparse.decoders.transitions.actions import FIRST_ARC, LEFT_MOVE, RIGHT_MOVE, ROOT_MOVE, START
from hbparse.decoders.transitions.states import apply_action, legal_moves, state_table
from hbparse.network.kernels.jit import compiled
from hbparse.network.model.tokens import Tokens

_LENGTH_JITTER = 0.25  # batches hold sentences of about one length, but not the same ones twice


@dataclass
class Minibatch:
    """A step is one gold transition. Steps and words run through all the sentences, in order."""

    tokens: Tokens
    states: Records  # (tokens + steps,): the tokens' rows, then the state before each step
    actions: Int64s  # (steps,): the gold action
    legal: Int64s  # (steps,): the legal kinds of move, as bits
    words: Int64s  # (words,): the tokens that are neither the guard nor a ROOT
    heads: Int64s  # (words,): as tokens
    labels: Int64s  # (words,)
    knows_head: Bools  # (words,): False where the model filled a blank of a partial tree
    knows_label: Bools  # (words,): likewise
    classes: dict[str, Int64s]  # by column, (words,): the gold class, or -1 if there is none
    traits: Bools  # (words, traits): the word has that feature, or that XPOS
    knows_traits: Bools  # (words, traits): its file annotates that trait's column
    origin: tuple[str, str] | None = None  # for a multilingual model: the language and treebank

    @property
    def unlabelled_moves(self) -> Int64s:
        """(steps,): if the step makes an arc whose label is not annotated, its kind of move, so
        that the loss can accept any label. Otherwise 0."""
        if self.knows_label.all():
            return np.zeros_like(self.legal)
        states, before = self.states, self.states[len(self.tokens.types) :]
        top, second = states["word"][before["top"]], states["word"][states["top"][before["below"]]]
        is_arc, is_left = self.actions >= FIRST_ARC, (self.actions - FIRST_ARC) % 2 == 0
        dependents = np.where(is_left, second, top)
        is_unlabelled = is_arc & np.isin(dependents, self.words[~self.knows_label])
        moves = self.legal & np.where(is_left, LEFT_MOVE | ROOT_MOVE, RIGHT_MOVE)
        return np.where(is_unlabelled, moves, 0)


def gold_states(
    tokens: Tokens, derivations: Sequence[Int64s], multi_root: bool
) -> tuple[Records, Int64s, Int64s]:
    """A minibatch's `states`, `actions` and `legal`, from each sentence's gold actions."""
    actions, lengths = np.concatenate(derivations), np.array(list(map(len, derivations)))
    states = state_table(tokens.lengths, len(actions))
    return states, actions, _replay(states, tokens.roots, lengths, actions, multi_root)


def shuffled_groups(lengths: Int64s, size: int, random: np.random.Generator) -> list[Int64s]:
    """Indices in groups whose lengths are alike and add up to about `size`, in random order."""
    order = np.argsort(np.log(lengths) + random.normal(0, _LENGTH_JITTER, len(lengths)))
    totals = np.cumsum(lengths[order])
    count = max(1, round(totals[-1] / size))
    groups = np.split(order, np.flatnonzero(np.diff((totals - 1) * count // totals[-1])) + 1)
    return [groups[index] for index in random.permutation(len(groups))]


@compiled
def _replay(
    states: Records, roots: Int64s, counts: Int64s, actions: Int64s, multi_root: bool
) -> Int64s:
    """Fill in the state before each gold action, and return the legal moves there, (steps,).

    `roots` and `counts`, (sentences,), are each one's ROOT token and its number of steps.
    """
    legal = np.empty(len(actions), np.int64)
    step = 0
    for sentence in range(len(roots)):
        parent, action = roots[sentence], START
        for _ in range(counts[sentence]):
            row = roots[-1] + 1 + step
            apply_action(states, parent, action, row)
            legal[step] = legal_moves(states, row, multi_root)
            parent, action = row, actions[step]
            step += 1
    return legal
