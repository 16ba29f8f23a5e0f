"""The rules for a graph decoder's tree: each broken one is mended by the cheapest change."""

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.decoding.labels import Labelled, Labeller
from hbparse.decoding.rules import VIOLATION, Rules, arc_cost, crosses, intrudes
from hbparse.graph.full_score import descends
from hbparse.kernels.activations import log_softmax
from hbparse.kernels.jit import compiled

_HEADS_TRIED = _LABELS_TRIED = 8


def discounted(scores: Floats, labeller: Labeller) -> Floats:
    """Each likely arc loses what the rules take from its best label."""
    heads, words = _likely_arcs(scores, np.arange(1, len(scores)))
    free, ruled = labeller.unruled_scores(heads, words), labeller.scores(heads, words)
    with np.errstate(invalid="ignore"):
        losses = np.nan_to_num(free.max(axis=1) - ruled.max(axis=1))
    most = np.zeros(len(scores))
    np.maximum.at(most, words, losses)
    result: Floats = scores - most
    result[heads, words] = scores[heads, words] - losses
    return result


def mended(
    rules: Rules, scores: Floats, labeller: Labeller, arcs: Labelled, projective: bool
) -> Labelled:
    heads, labels, nodes = np.append(-1, arcs.heads), np.append(0, arcs.labels), labeller.nodes
    hopeless = np.zeros(len(heads), np.bool_)
    while (broken := (_costs(rules, nodes, heads, labels) >= VIOLATION) & ~hopeless).any():
        word = int(broken.argmax())
        movable = np.append(word, np.flatnonzero(heads == word))
        above, below = _likely_arcs(scores, movable)
        nearby = np.concatenate([heads[movable], movable - 1, (movable + 1) % len(heads)])
        above, below = np.append(nearby, above), np.append(np.tile(movable, 3), below)
        with np.errstate(invalid="ignore"):
            worth = scores[above, below, None] + log_softmax(labeller.unruled_scores(above, below))
            current = np.zeros(len(heads))
            current[movable] = worth[np.arange(len(movable)), labels[movable]]
            gains = np.nan_to_num(worth - current[below, None], nan=-np.inf, neginf=-np.inf)
        tried = np.ascontiguousarray(np.argsort(-gains, axis=1)[:, :_LABELS_TRIED])
        hopeless[word] = not _change(
            rules, nodes, heads, labels, above, below, tried, gains, projective
        )
    return arcs._replace(heads=heads[1:], labels=labels[1:])


def _likely_arcs(scores: Floats, words: Ints) -> tuple[Ints, Ints]:
    heads = np.argsort(-scores[:, words], axis=0, kind="stable")[:_HEADS_TRIED]
    return heads.ravel(), np.tile(words, len(heads))


@compiled
def _change(
    rules: Rules,
    nodes: Ints,
    heads: Ints,
    labels: Ints,
    above: Ints,
    below: Ints,
    tried: Ints,
    gains: Floats,
    projective: bool,
) -> bool:
    """Make the best of the changes that lower the tree's cost, if there is one."""
    before = _costs(rules, nodes, heads, labels).sum()
    best, best_arc, best_label = -np.inf, 0, 0
    for arc in range(len(above)):
        head, word = above[arc], below[arc]
        old_head, old_label = heads[word], labels[word]
        if head != old_head and (not head or not old_head or descends(heads, head, word)):
            continue
        heads[word] = head
        if not (projective and crosses(heads, head, word)):
            for label in tried[arc]:
                if gains[arc, label] + before > best:
                    labels[word] = label
                    saved = before - _costs(rules, nodes, heads, labels).sum()
                    if saved > VIOLATION / 2 and gains[arc, label] + saved > best:
                        best, best_arc, best_label = gains[arc, label] + saved, arc, label
        heads[word], labels[word] = old_head, old_label
    if best > -np.inf:
        heads[below[best_arc]], labels[below[best_arc]] = above[best_arc], best_label
    return best > -np.inf


@compiled
def _costs(rules: Rules, nodes: Ints, heads: Ints, labels: Ints) -> Floats:
    """Of each word's arc. All of several siblings that should be one are charged."""
    children, repeated = np.zeros(len(heads), np.int64), np.zeros(len(heads), np.int64)
    for word in range(1, len(heads)):
        classes = rules.labels.classes[labels[word]]
        repeated[heads[word]] |= children[heads[word]] & classes
        children[heads[word]] |= classes
    costs = np.zeros(len(heads))
    for word in range(1, len(heads)):
        head, label = heads[word], labels[word]
        is_crossed = rules.labels.placement[label] != 0 and intrudes(heads, head, word)
        family = children[word], repeated[head]
        costs[word] = arc_cost(rules, label, nodes[head], nodes[word], *family, is_crossed)
    return costs
