"""The probability that an arc's head and label are both right.

Clues from the decoder go through a logistic regression that was fitted on dev. A network's own
probabilities are too sure of themselves to be shown as they are.
"""

import math

import numpy as np

from hbparse.arrays import Floats, Ints, Records
from hbparse.kernels.activations import sigmoid
from hbparse.kernels.jit import compiled
from hbparse.transitions.actions import FIRST_ARC, SHIFT, is_left_arc
from hbparse.transitions.states import stack_word

_FLOOR = 1e-4  # doubts smaller than this all mean "none"
_RIDGE = 1.0
_NEWTON_STEPS = 25
TRANSITION_CLUES = 6
_OWN_ACTION, _NEAR_WORD, _NEAR_HEAD, _WHILE_BUILT, _AVERAGE, _LENGTH = range(TRANSITION_CLUES)


def log_odds(probabilities: Floats) -> Floats:
    clipped = np.clip(probabilities, 0, 1)
    odds: Floats = np.log(clipped + _FLOOR) - np.log(1 - clipped + _FLOOR)
    return odds


def arc_probabilities(evidence: Floats, weights: list[float] | None) -> Floats:
    """Without weights, as in a model whose training was cut short, trust the first clue."""
    if weights is None or len(weights) != evidence.shape[1] + 1:
        return sigmoid(evidence[:, 0])
    return sigmoid((evidence * weights[:-1]).sum(axis=1) + weights[-1])


def fit_calibration(evidence: Floats, correct: Ints) -> list[float]:
    """Newton's method. The ridge keeps the weights finite on a tiny dev set."""
    inputs = np.column_stack([evidence, np.ones(len(evidence))])
    weights = np.zeros(inputs.shape[1])
    for _ in range(_NEWTON_STEPS):
        predicted = sigmoid(inputs @ weights)
        gradient = inputs.T @ (predicted - correct) + _RIDGE * weights
        hessian = (inputs.T * (predicted * (1 - predicted))) @ inputs
        weights -= np.linalg.solve(hessian + _RIDGE * np.eye(len(weights)), gradient)
    return [round(float(weight), 6) for weight in weights]


@compiled
def transition_clues(states: Records, scores: Floats, path: Ints) -> Floats:
    """For each word of a finished derivation, minus the log of: the doubt about its own arc's
    action; about the kind of move whenever it, or its head, was one of the top two stack words;
    about those made while its arc was being built; about the average move; the arc's length."""
    first, root = states[path[0]].first, states[path[0]].root
    clues = np.empty((root - first, TRANSITION_CLUES))
    nearby, doubt_at_shift = np.empty(root - first + 1), np.empty(root - first + 1)
    for word in range(len(nearby)):
        nearby[word] = 0
    total = 0.0
    for step in range(len(path) - 1):
        row, child = path[step], states[path[step + 1]]
        of_action, of_move = _doubts(scores[row], child.action)
        total += of_move
        if states[row].height > 1:
            nearby[stack_word(states, row) - first] += of_move
            nearby[stack_word(states, states[row].below) - first] += of_move
        if child.action == SHIFT:
            doubt_at_shift[states[child.top].word - first] = total
        elif child.action >= FIRST_ARC:
            word, head = states[child.dependent].word - first, child.word - first
            clues[word, _OWN_ACTION] = of_action
            clues[word, _NEAR_WORD], clues[word, _NEAR_HEAD] = nearby[word], nearby[head]
            clues[word, _WHILE_BUILT] = total - min(doubt_at_shift[word], doubt_at_shift[head])
            clues[word, _LENGTH] = abs(word - head)
    for word in range(len(clues)):
        clues[word, _AVERAGE] = total / len(path)
        for clue in range(TRANSITION_CLUES):
            clues[word, clue] = -math.log(clues[word, clue] + _FLOOR)
    return clues


@compiled
def _doubts(scores: Floats, taken: int) -> tuple[float, float]:
    """The probability of any other action, and of any other kind of move."""
    total = other_actions = other_moves = 0.0
    for action in range(len(scores)):
        weight = math.exp(min(np.float64(scores[action] - scores[taken]), 100.0))
        total += weight
        if action != taken:
            other_actions += weight
            both_arcs = action >= FIRST_ARC and taken >= FIRST_ARC
            if not both_arcs or is_left_arc(action) != is_left_arc(taken):
                other_moves += weight
    return other_actions / total, other_moves / total
