"""`--keep-heads`: the input's own HEAD and DEPREL values, as constraints on a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from hbparse.arrays import Floats, Ints, Records, as_int
from hbparse.conll.layout import DEPREL
from hbparse.conll.sentence import Sentence, base_label, is_blank
from hbparse.conll.treebank import require_no_cycle
from hbparse.decoding.nodes import NO_ACTION, next_action
from hbparse.kernels.jit import compiled, inner_loop
from hbparse.transitions.actions import (
    SWAP_MOVE,
    Inventory,
    arc_action,
)
from hbparse.transitions.constraints import FREE, Constraints, steps_to_finish
from hbparse.transitions.oracle import projective_order
from hbparse.transitions.states import legal_moves, live_words, stack_word

FOREIGN = -2  # a label that the model would never give this arc; it is copied out regardless
# Checking a move takes a whole parse. So with SWAP, while more words than this are left, only the
# best action that can finish is offered.
_FEW_WORDS = 200
# Chosen on dev. Only the top word can still be waiting for dependents, so its arc is less urgent.
_LEFT_BONUS, _RIGHT_BONUS = np.float32(30), np.float32(5)
_SPARE_TRANSITIONS = 1_000  # or a network that shifts too soon could owe a swap for every pair


@dataclass
class KeptArcs:
    """An entry a word."""

    heads: list[int | None]  # as in the file
    labels: list[int]  # FREE, FOREIGN or the model's number
    may_be_root: list[bool]

    @property
    def foreign(self) -> list[int]:
        return [word for word, label in enumerate(self.labels) if label == FOREIGN]

    @property
    def is_empty(self) -> bool:
        return all(h is None for h in self.heads) and all(label == FREE for label in self.labels)

    def arc_mask(self) -> Ints:
        """Which arcs are allowed, numbered as in `hbparse.graph`."""
        allowed = np.ones((len(self.heads) + 1,) * 2, np.bool_)
        allowed[0, 1:] = self.may_be_root
        for word, head in enumerate(self.heads, 1):
            if head is not None:
                allowed[:, word] = False
                allowed[head, word] = True
        return allowed


def kept_arcs(sentence: Sentence, inventory: Inventory, multi_root: bool) -> KeptArcs:
    kept = KeptArcs([], [], [])
    for position, name in enumerate(sentence.column(DEPREL)):
        head = sentence.head(position)
        name = name if name in inventory.label_ids else base_label(name)
        on_root, on_words = name in inventory.root_labels, name in inventory.word_labels
        if head is None and on_root and not on_words:
            head = 0
        usable = on_root if head == 0 else on_words
        kept.heads.append(head)
        kept.labels.append(
            inventory.label_ids[name] if usable else FREE if is_blank(name) else FOREIGN
        )
        kept.may_be_root.append(head == 0 or (head is None and (on_root or not on_words)))
    require_no_cycle(sentence, kept.heads)
    roots = [position for position, head in enumerate(kept.heads) if head == 0]
    if len(roots) > 1 and not multi_root:
        raise sentence.error("no tree can keep the given arcs: this is a second root", roots[1])
    if not any(kept.may_be_root):
        raise sentence.error("no tree can keep the given arcs: no word is left to be the root")
    return kept


class KeptArcsFilter:
    """A `forest.Adjustment` that forbids the actions which would lose a kept arc."""

    def __init__(
        self, sentences: Sequence[KeptArcs], inventory: Inventory, steers: bool = False
    ) -> None:
        """If it `steers`, putting a kept arc off has a price, where other heads are still free."""
        heads, labels, may_be_root, rank = [FREE], [FREE], [False], [0]  # the guard's
        is_steered = [False]
        for kept in sentences:
            first, root = len(heads), len(kept.heads)
            local = [FREE if h is None else h - 1 if h else root for h in kept.heads] + [FREE]
            heads += [FREE if head == FREE else first + head for head in local]
            labels += [*kept.labels, FREE]
            may_be_root += [*kept.may_be_root, False]
            rank += projective_order(local)
            is_steered += [steers and None in kept.heads] * len(local)
        arrays = np.array(heads), np.array(may_be_root), np.array(rank)
        self._constraints = Constraints(*arrays, inventory.swap, inventory.multi_root)
        self._labels, self._moves = np.array(labels), inventory.moves
        self._words = np.empty(len(heads), np.int64)
        self._favoured = np.where(is_steered, heads, FREE)

        # By ROOT's row: the transitions that each sentence needs, or 0 if it cannot be parsed.
        self.needed, self._budgets = np.zeros((2, len(heads)), np.int64)
        for first, root in pairwise([0, *accumulate(len(kept.heads) + 1 for kept in sentences)]):
            words = np.arange(first + 1, root + 1)
            self.needed[root] = steps_to_finish(self._constraints, words, 0, 0, len(words) ** 2 + 2)
            self._budgets[root] = self.needed[root] + len(words) + _SPARE_TRANSITIONS

    def __call__(self, states: Records, scores: Floats, rows: Ints) -> None:
        tables = self._labels, self._moves, self._words, self._budgets
        _favour(states, scores, rows, self._favoured, self._labels)
        _forbid(states, scores, rows, self._constraints, *tables)


def transitions_needed(kept: KeptArcs, inventory: Inventory) -> int:
    """About as many as a derivation takes; 0 if none can keep the arcs."""
    return int(KeptArcsFilter([kept], inventory).needed[-1])


@inner_loop
def _favour(states: Records, scores: Floats, rows: Ints, heads: Ints, labels: Ints) -> None:
    """A network that disbelieves an arc would put it off, and wreck the tree around it."""
    for row in rows:
        if states[row].height < 2:
            continue
        top, second = stack_word(states, row), stack_word(states, states[row].below)
        if heads[second] == top or heads[top] == second:
            left = heads[second] == top
            label, arcs = (
                labels[second if left else top],
                scores[row, arc_action(as_int(0), left) :: 2],
            )
            best = np.float32(-np.inf)
            for other in range(len(arcs)):
                arcs[other] += _LEFT_BONUS if left else _RIGHT_BONUS
                best = max(best, arcs[other])
            if label >= 0:
                arcs[label] = best


@compiled
def _forbid(
    states: Records,
    scores: Floats,
    rows: Ints,
    constraints: Constraints,
    labels: Ints,
    moves: Ints,
    words: Ints,
    budgets: Ints,
) -> None:
    for row in rows:
        count, height = live_words(states, row, words), as_int(states[row].height)
        allowed = legal_moves(states, row, constraints.multi_root)
        if not constraints.swap:
            allowed &= ~SWAP_MOVE
        if height > 1:
            _keep_label(scores[row], labels[stack_word(states, states[row].below)], True)
            _keep_label(scores[row], labels[stack_word(states, row)], False)
        untried, allowed, budget = allowed, 0, budgets[states[row].root] - states[row].depth
        is_greedy = constraints.swap and count > _FEW_WORDS
        while untried and not (allowed and is_greedy):
            move = _best_move(scores[row], moves, untried)
            untried &= ~move
            if steps_to_finish(constraints, words[:count], height, move, budget):
                allowed |= move
        for action in range(len(moves)):
            if not moves[action] & allowed:
                scores[row, action] = -np.inf
        best = next_action(scores, row, as_int(NO_ACTION))
        bonus = max(scores[row, best], np.float32(0))  # taken from all, so that none is positive
        for action in range(len(moves)):
            scores[row, action] -= np.inf if is_greedy and action != best else bonus


@inner_loop
def _best_move(scores: Floats, moves: Ints, among: int) -> int:
    move, best = among & -among, np.float32(-np.inf)
    for action in range(len(moves)):
        if moves[action] & among and scores[action] > best:
            move, best = moves[action] & among, scores[action]
    return move


@inner_loop
def _keep_label(scores: Floats, label: int, left: bool) -> None:
    """Of the arc actions in one direction, leave the label's; for a foreign one, the best."""
    if label == FREE:
        return
    kept = arc_action(max(label, 0), left)
    actions = range(arc_action(as_int(0), left), len(scores), 2)
    for action in actions:
        if label == FOREIGN and scores[action] > scores[kept]:
            kept = action
    for action in actions:
        if action != kept:
            scores[action] = -np.inf
