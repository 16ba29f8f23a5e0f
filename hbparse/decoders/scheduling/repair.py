"""The rules for a graph decoder's tree: each broken one is repaired by the cheapest change.

A change gives one word a new head, a new label or both. Each repair lowers the tree's cost by over
half a violation, so there are O(n) of them, and each weighs a bounded number of changes in O(n).
Nodes are numbered as in `hbparse.decoders.graph`.
"""

from typing import NamedTuple

import numpy as np

from hbparse.arrays import Float64s, Int64s
from hbparse.decoders.graph.intrusions import CountedTree, counted, intrudes_after, reattach
from hbparse.decoders.graph.walks import crosses, descends
from hbparse.decoders.scheduling.labels import Labelled, Labeller
from hbparse.decoders.scheduling.rules import VIOLATION, Rules, arc_cost, must_not_intrude
from hbparse.network.kernels.activations import log_softmax
from hbparse.network.kernels.jit import compiled, inner_loop

_HEADS_TRIED = _LABELS_TRIED = 8
_CHILDREN_TRIED = 32
_ANY, _REPEATED = range(2)  # see `_families`


class Changes(NamedTuple):
    """The changes that one repair chooses among."""

    heads: Int64s  # (arcs,)
    words: Int64s  # (arcs,)
    labels: Int64s  # (arcs, tried): each arc's best labels
    gains: Float64s  # (arcs, all labels): in the model's score, over the word's present arc


def with_label_costs(scores: Float64s, labeller: Labeller) -> Float64s:
    """Each likely arc loses what the rules take from its best label."""
    heads, words = _arcs_into(_likeliest_heads(scores), np.arange(1, len(scores)))
    free, ruled = labeller.scores_without_rules(heads, words), labeller.scores(heads, words)
    with np.errstate(invalid="ignore"):
        losses = np.nan_to_num(free.max(axis=1) - ruled.max(axis=1))
    most = np.zeros(len(scores))
    np.maximum.at(most, words, losses)
    result = scores - most
    result[heads, words] = scores[heads, words] - losses
    return result


def repaired(
    rules: Rules, scores: Float64s, labeller: Labeller, arcs: Labelled, projective: bool
) -> Labelled:
    """From left to right, change each word that breaks a rule, or one of its dependents."""
    heads, labels, nodes = np.append(-1, arcs.heads), np.append(0, arcs.labels), labeller.nodes
    tree, likeliest, is_beyond_repair = counted(heads), None, np.zeros(len(heads), np.bool_)
    costs = arc_costs(rules, nodes, tree, labels)
    while (broken := (costs >= VIOLATION) & ~is_beyond_repair).any():
        word = int(broken.argmax())
        likeliest = _likeliest_heads(scores) if likeliest is None else likeliest
        movable = np.append(word, _movable_children(rules, heads, labels, costs, word))
        changes = _changes(scores, labeller, likeliest, heads, labels, movable)
        is_beyond_repair[word] = not make_best_change(
            rules, nodes, tree, labels, costs, changes, projective
        )
        costs = arc_costs(rules, nodes, tree, labels)
    return arcs._replace(heads=heads[1:], labels=labels[1:])


def _movable_children(
    rules: Rules, heads: Int64s, labels: Int64s, costs: Float64s, word: int
) -> Int64s:
    """Of very many, those that the word's label forbids come first, and then the costliest."""
    children = np.flatnonzero(heads == word)
    if len(children) <= _CHILDREN_TRIED:
        return children
    barred = rules.labels.barred[labels[word]] | rules.labels.barred_if_nominal[labels[word]]
    is_allowed = rules.labels.classes[labels[children]] & barred == 0
    return np.sort(children[np.lexsort((-costs[children], is_allowed))[:_CHILDREN_TRIED]])


def _changes(
    scores: Float64s,
    labeller: Labeller,
    likeliest: Int64s,
    heads: Int64s,
    labels: Int64s,
    movable: Int64s,
) -> Changes:
    """Each movable word may keep its head, or take a neighbour or one of its likeliest heads."""
    above, below = _arcs_into(likeliest, movable)
    nearby = np.concatenate([heads[movable], movable - 1, (movable + 1) % len(heads)])
    above, below = np.append(nearby, above), np.append(np.tile(movable, 3), below)
    with np.errstate(invalid="ignore"):
        of_labels = log_softmax(labeller.scores_without_rules(above, below))
        totals, current = scores[above, below, None] + of_labels, np.zeros(len(heads))
        current[movable] = totals[np.arange(len(movable)), labels[movable]]
        gains = np.nan_to_num(totals - current[below, None], nan=-np.inf, neginf=-np.inf)
    tried = np.ascontiguousarray(np.argsort(-gains, axis=1)[:, :_LABELS_TRIED])
    return Changes(above, below, tried, gains)


def _likeliest_heads(scores: Float64s) -> Int64s:
    """(ranks, nodes), best first."""
    return np.argsort(-scores, axis=0, kind="stable")[:_HEADS_TRIED].copy()


def _arcs_into(likeliest: Int64s, words: Int64s) -> tuple[Int64s, Int64s]:
    return likeliest[:, words].ravel(), np.tile(words, len(likeliest))


@compiled
def arc_costs(rules: Rules, nodes: Int64s, tree: CountedTree, labels: Int64s) -> Float64s:
    """(nodes,): the cost of each word's arc. Siblings that should be one all have a cost.

    `nodes` (nodes,) gives each node's token, and `labels` (nodes,) its label.
    """
    heads, families = tree.heads, _families(rules, tree.heads, labels)
    costs = np.zeros(len(heads))
    for word in range(1, len(heads)):
        head, label = heads[word], labels[word]
        is_crossed = must_not_intrude(rules, label) and intrudes_after(tree, word, word, head)
        costs[word] = _cost(rules, nodes, families, head, word, label, is_crossed)
    return costs


@compiled
def make_best_change(
    rules: Rules,
    nodes: Int64s,
    tree: CountedTree,
    labels: Int64s,
    costs: Float64s,
    changes: Changes,
    projective: bool,
) -> bool:
    """Of the changes that lower the tree's cost, make the best in place. Was there one?

    The arrays are those that `arc_costs` takes and returns.
    """
    heads, families = tree.heads, _families(rules, tree.heads, labels)
    affected = np.empty((len(heads), 2), np.int64)
    best, best_arc, best_label = -np.inf, 0, 0
    for arc in range(len(changes.heads)):
        head, word = changes.heads[arc], changes.words[arc]
        old_head = heads[word]
        if head != old_head and (not head or not old_head or descends(heads, head, word)):
            continue
        if projective and crosses(heads, head, word):
            continue
        count = _list_affected(affected, rules, tree, labels, head, word)
        _leave_family(families, rules, heads, labels, word)
        family = families[head, _ANY], families[head, _REPEATED]
        for label in changes.labels[arc]:
            _join_family(families, head, rules.labels.classes[label])
            is_crossed = must_not_intrude(rules, label) and intrudes_after(tree, word, word, head)
            saved = costs[word] - _cost(rules, nodes, families, head, word, label, is_crossed)
            for i in range(count):
                other, is_crossed = affected[i, 0], affected[i, 1] > 0
                cost = _cost(rules, nodes, families, heads[other], other, labels[other], is_crossed)
                saved += costs[other] - cost
            if saved > VIOLATION / 2 and changes.gains[arc, label] + saved > best:
                best, best_arc, best_label = changes.gains[arc, label] + saved, arc, label
            families[head, _ANY], families[head, _REPEATED] = family
        _join_family(families, old_head, rules.labels.classes[labels[word]])
    if best > -np.inf:
        reattach(tree, changes.words[best_arc], changes.heads[best_arc])
        labels[changes.words[best_arc]] = best_label
    return best > -np.inf


@inner_loop
def _list_affected(
    affected: Int64s, rules: Rules, tree: CountedTree, labels: Int64s, head: int, word: int
) -> int:
    """Count the other words whose cost may change if `word` is attached to `head`. Each gets a row
    of `affected` (nodes, 2): the word, and whether its arc would then break the crossing rule."""
    heads, old_head, count = tree.heads, tree.heads[word], 0
    for other in range(1, len(heads)):
        above, label = heads[other], labels[other]
        is_sibling = ((above == head) | (above == old_head)) & (rules.labels.once[label] != 0)
        is_affected, is_crossed = is_sibling | (other == head) | (other == old_head), False
        if other != word and must_not_intrude(rules, label):
            is_crossed = intrudes_after(tree, other, word, head)
            is_affected |= is_crossed != intrudes_after(tree, other, other, above)
        if other != word and is_affected:
            affected[count, 0], affected[count, 1] = other, is_crossed
            count += 1
    return count


@compiled
def _families(rules: Rules, heads: Int64s, labels: Int64s) -> Int64s:
    """(nodes, 2): as bits, the label classes that any dependent of a node has, and that several
    have. `heads` and `labels` are (nodes,)."""
    families = np.zeros((len(heads), 2), np.int64)
    for word in range(1, len(heads)):
        _join_family(families, heads[word], rules.labels.classes[labels[word]])
    return families


@inner_loop
def _join_family(families: Int64s, head: int, classes: int) -> None:
    """Add a dependent to the head's row of `_families`."""
    families[head, _REPEATED] |= families[head, _ANY] & classes
    families[head, _ANY] |= classes


@inner_loop
def _leave_family(families: Int64s, rules: Rules, heads: Int64s, labels: Int64s, word: int) -> None:
    """Take the word out of its head's row of `_families`."""
    head = heads[word]
    families[head, _ANY] = families[head, _REPEATED] = 0
    for other in range(1, len(heads)):
        if heads[other] == head and other != word:
            _join_family(families, head, rules.labels.classes[labels[other]])


@inner_loop
def _cost(
    rules: Rules, nodes: Int64s, families: Int64s, head: int, word: int, label: int,
    is_crossed: bool,
) -> np.float32:  # fmt: skip
    """`arc_cost` of an arc between nodes, given `_families`."""
    children, siblings = families[word, _ANY], families[head, _REPEATED]
    return arc_cost(rules, label, nodes[head], nodes[word], children, siblings, is_crossed)
