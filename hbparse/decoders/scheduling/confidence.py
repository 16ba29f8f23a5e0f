"""The probability that an arc's head and label are both right.

Features from the decoder go through a logistic regression that was fitted on dev. A network's own
probabilities are too high to be shown as they are, so a model without that regression gives none.
"""

import math
from collections.abc import Sequence

import numpy as np

from hbparse.arrays import Bools, Float32s, Float64s, Int64s, Records
from hbparse.decoders.scheduling.parse import Tree
from hbparse.decoders.transitions.actions import FIRST_ARC, SHIFT, is_left_arc
from hbparse.io.conll.sentence import base_label
from hbparse.network.kernels.activations import sigmoid
from hbparse.network.kernels.jit import compiled

UNCALIBRATED = (
    "this model gives no arc probabilities, because its training was cut short before they were "
    "calibrated; finish it with `hbparse train ... --resume`"
)
_FLOOR = 1e-4  # probabilities smaller than this all count as zero
_RIDGE = 1.0
_NEWTON_STEPS = 25
TRANSITION_FEATURES = 6
_OWN_ACTION, _NEAR_WORD, _NEAR_HEAD, _WHILE_BUILT, _AVERAGE, _LENGTH = range(TRANSITION_FEATURES)


def log_odds(probabilities: Float64s) -> Float64s:
    clipped = np.clip(probabilities, 0, 1)
    odds: Float64s = np.log(clipped + _FLOOR) - np.log(1 - clipped + _FLOOR)
    return odds


def arc_probabilities(evidence: Float64s, weights: list[float]) -> Float64s:
    return sigmoid((evidence * weights[:-1]).sum(axis=1) + weights[-1])


def share_probability(ranked: Sequence[Tree]) -> None:
    """Make the probabilities of each word's rival arcs, over an n-best list, add up to 1 at most.

    Each tree's are estimated as if it were the best, and only the best one's are calibrated. So
    that one's stand, and the rivals share what is left, in proportion to their own.
    """
    columns = [tree.probabilities or [] for tree in ranked]
    for word, best in enumerate(columns[0]):
        arcs = [(tree.heads[word], base_label(tree.labels[word])) for tree in ranked]
        rivals: dict[tuple[int, str], float] = {}
        for arc, column in zip(arcs, columns, strict=True):
            if arc != arcs[0]:
                rivals.setdefault(arc, column[word])  # where it comes again, as it first was
        left, claimed = 1 - best, sum(rivals.values())
        scale = left / claimed if claimed > left else 1.0
        # Rounded down to the hundredths that pictures show, so that those add up too.
        shares = {arc: math.floor(100 * own * scale + 1e-9) / 100 for arc, own in rivals.items()}
        for arc, column in zip(arcs, columns, strict=True):
            column[word] = shares.get(arc, best)


def fit_calibration(evidence: Float64s, correct: Bools) -> list[float]:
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
def transition_features(states: Records, scores: Float32s, path: Int64s) -> Float64s:
    """(words, TRANSITION_FEATURES), for the finished derivation whose rows are `path`. The tables
    are those of `scheduling.tables`.

    Each feature is minus a logarithm: of the `_uncertainty` of the action that made the word's arc;
    of that of the kind of move, summed while the word was one of the top two on the stack; the same
    for its head; the same while its arc was being built; the same on average; and of the arc's
    length.
    """
    first, root = states[path[0]].first, states[path[0]].root
    features = np.empty((root - first, TRANSITION_FEATURES))
    nearby, total_at_shift = np.empty(root - first + 1), np.empty(root - first + 1)
    for word in range(len(nearby)):
        nearby[word] = 0
    total = 0.0
    for step in range(len(path) - 1):
        row, child = path[step], states[path[step + 1]]
        of_action, of_move = _uncertainty(scores[row], child.action)
        total += of_move
        if states[row].height > 1:
            nearby[states[row].word - first] += of_move
            nearby[states[states[row].below].word - first] += of_move
        if child.action == SHIFT:
            total_at_shift[states[child.top].word - first] = total
        elif child.action >= FIRST_ARC:
            word, head = states[child.dependent].word - first, child.word - first
            features[word, _OWN_ACTION] = of_action
            features[word, _NEAR_WORD], features[word, _NEAR_HEAD] = nearby[word], nearby[head]
            features[word, _WHILE_BUILT] = total - min(total_at_shift[word], total_at_shift[head])
            features[word, _LENGTH] = abs(word - head)
    for word in range(len(features)):
        features[word, _AVERAGE] = total / len(path)
        for feature in range(TRANSITION_FEATURES):
            features[word, feature] = -math.log(features[word, feature] + _FLOOR)
    return features


@compiled
def _uncertainty(scores: Float32s, taken: int) -> tuple[float, float]:
    """The probability of any other action than `taken`, and of any other kind of move. `scores`
    (actions,) are one state's."""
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
