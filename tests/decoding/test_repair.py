"""The incremental repair of a tree, against costing each whole tree afresh."""

from types import SimpleNamespace

import numpy as np
import pytest

from hbparse.decoders.graph.intrusions import counted, intrudes_after, reattach
from hbparse.decoders.graph.walks import closes_cycle, crosses, intrudes
from hbparse.decoders.scheduling import repair
from hbparse.decoders.scheduling.labels import Labelled
from hbparse.decoders.scheduling.repair import Changes, arc_costs, make_best_change
from hbparse.decoders.scheduling.rules import VIOLATION, Rules, arc_cost, label_rules

LABELS = ["punct", "nsubj", "csubj", "obj", "obl", "case", "cop", "conj", "goeswith", "dep"]


def random_tree(random, words):
    order, heads = random.permutation(words) + 1, np.full(words + 1, -1)
    for place, word in enumerate(order):
        heads[word] = random.choice(order[max(0, place - 4) : place]) if place else 0
    return heads


def ancestors(heads, word):
    return [word, *ancestors(heads, heads[word])] if word >= 0 else []


def changed(array, place, value):
    array = array.copy()
    array[place] = value
    return array


def allowed_arcs(heads):
    """Those that keep the tree a tree with the same root; its own are among them."""
    words = range(1, len(heads))
    return [(heads[w], w) for w in words] + [
        (h, w) for w in words for h in words if heads[w] and w not in ancestors(heads, h)
    ]


def plain_costs(rules, heads, labels):
    def bits(head, at_least):
        classes = rules.labels.classes[labels[heads == head]].tolist()
        return sum(1 << b for b in range(16) if sum(c >> b & 1 for c in classes) >= at_least)

    return [
        float(arc_cost(rules, labels[w], h, w, bits(w, 1), bits(h, 2), intrudes(heads, h, w)))
        for w, h in enumerate(heads[1:], 1)
    ]


def test_a_cycle_closes_under_a_descendant():
    heads, words = random_tree(np.random.default_rng(0), 9), np.arange(1, 10)
    closes = closes_cycle(heads, words, np.tile(np.arange(10), (9, 1)))
    assert closes.tolist() == [[w in ancestors(heads, h) for h in range(10)] for w in words]


@pytest.mark.parametrize("seed", range(5))
def test_counts_say_what_walking_the_changed_tree_says(seed):
    random = np.random.default_rng(seed)
    tree, answers = counted(random_tree(random, 8)), set()
    for _ in range(10):
        arcs = allowed_arcs(tree.heads)
        for head, moved in arcs:
            after = changed(tree.heads, moved, head)
            for word in range(1, len(after)):
                answers.add(truth := intrudes(after, after[word], word))
                assert intrudes_after(tree, word, moved, head) == truth
        head, moved = arcs[random.integers(len(arcs))]
        reattach(tree, moved, head)
    assert answers == {True, False}


@pytest.mark.parametrize("projective", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_each_change_is_the_best_by_the_whole_trees_cost(seed, projective):
    random, size = np.random.default_rng(seed), 11
    own_costs = random.random((2, size, len(LABELS)), np.float32)
    marks = random.random((3, size)) < [[0.5], [0.1], [0]]
    rules = Rules(label_rules(tuple(LABELS), True, ("obl",)), *own_costs, *marks)
    tree, nodes = counted(random_tree(random, size - 1)), np.arange(size)
    labels = random.integers(-4, len(LABELS), size).clip(0)  # much punctuation
    repairs = 0
    for _ in range(6):
        heads, costs = tree.heads, arc_costs(rules, nodes, tree, labels)
        assert costs[1:].tolist() == plain_costs(rules, heads, labels)
        arcs = random.permutation(allowed_arcs(heads))[:12]
        tried = random.integers(len(LABELS), size=(len(arcs), 3))
        gains = random.normal(size=(len(arcs), len(LABELS)))
        best, wanted = -np.inf, (heads.tolist(), labels.tolist())
        for arc, (head, word) in enumerate(arcs):
            for label in () if projective and crosses(heads, head, word) else tried[arc]:
                after = changed(heads, word, head), changed(labels, word, label)
                saved = costs.sum() - sum(plain_costs(rules, *after))
                if saved > VIOLATION / 2 and saved + gains[arc, label] > best:
                    best, wanted = saved + gains[arc, label], tuple(a.tolist() for a in after)
        changes = Changes(*arcs.T.copy(), tried, gains)
        is_made = make_best_change(rules, nodes, tree, labels, costs, changes, projective)
        assert (is_made, tree.heads.tolist(), labels.tolist()) == (best > -np.inf, *wanted)
        repairs += is_made
    assert repairs


def test_the_changes_weighed_grow_with_the_length_even_under_one_head(monkeypatch):
    """Word 2 breaks a rule whatever is done, and each of its many dependents needs a repair."""
    weighed = []

    def counting(*arguments):
        weighed[-1] += len(arguments[-2].heads)
        return make_best_change(*arguments)

    monkeypatch.setattr(repair, "make_best_change", counting)
    for size in (100, 400):
        weighed.append(0)
        costs, marks = np.zeros((2, size, len(LABELS)), np.float32), np.zeros((3, size), np.bool_)
        rules = Rules(label_rules(tuple(LABELS), True, ()), *costs, *marks)
        rules.as_dependent[2] = VIOLATION
        labeller = SimpleNamespace(
            nodes=np.arange(size),
            scores_without_rules=lambda heads, words: np.zeros((len(heads), len(LABELS))),
        )
        names = ["dep", "punct", *["goeswith"] * (size - 3)]
        given = Labelled(np.arange(size - 1).clip(max=2), np.array([*map(LABELS.index, names)]))
        heads, labels, *_ = repair.repaired(rules, np.zeros((size, size)), labeller, given, False)
        assert sum(plain_costs(rules, np.append(-1, heads), np.append(0, labels))) == VIOLATION
    assert weighed[1] < 6 * weighed[0]
