"""Against enumeration of all trees up to six words, with ties and forbidden arcs."""

import itertools
from functools import cache

import networkx
import numpy as np
import pytest

from hbparse.graph.eisner import eisner, eisner2
from hbparse.graph.hill_climb import hill_climb
from hbparse.graph.ilp import ilp
from hbparse.graph.inside_outside import projective_marginals
from hbparse.graph.matrix_tree import marginals
from hbparse.graph.mst import mst
from hbparse.graph.pruning import pruned

from support import all_trees, has_crossing, is_tree

KINDS = ("plain", "ties", "forbidden", "sparse", "extreme")
each_case = pytest.mark.parametrize(("words", "kind"), list(itertools.product(range(1, 7), KINDS)))


def random_scores(words, kind, seed, classes=()):
    random = np.random.default_rng([words, seed])
    scores = random.normal(size=(words + 1, words + 1, *classes)) * (
        900 if kind == "extreme" else 2
    )
    if kind in ("ties", "sparse"):
        scores = np.round(scores / 2)
    scores[random.random(scores.shape) < {"forbidden": 0.25, "sparse": 0.6}.get(kind, 0)] = -np.inf
    scores[:, 0] = scores[np.arange(words + 1), np.arange(words + 1)] = -np.inf
    return scores


def random_factors(words, seed):
    return np.random.default_rng(seed).integers(-1, 2, (4, words + 1, 3)).astype(np.float32)


@cache
def trees(words, projective):
    return np.array([t for t in all_trees(words) if not (projective and has_crossing(t))])


def first_order(scores, heads):
    return scores[heads, np.arange(1, len(scores))].sum(axis=-1)


def second_order(scores, factors, heads):
    total = first_order(scores, heads)
    for head in range(1, len(scores)):
        for side in (range(head - 1, 0, -1), range(head + 1, len(scores))):
            inner = factors[2, head]
            for word in (word for word in side if heads[word - 1] == head):
                total += (factors[0, head] * inner * factors[3, word]).sum()
                inner = factors[1, word]
    return total


@each_case
@pytest.mark.parametrize(("decoder", "projective"), [(eisner, True), (mst, False)])
def test_first_order_decoders(words, kind, decoder, projective):
    for seed in range(15):
        scores = random_scores(words, kind, seed)
        best, found = first_order(scores, trees(words, projective)).max(), decoder(scores)
        assert (found is None) == (best == -np.inf)
        if found is not None:
            assert (found[1:] == trees(words, projective)).all(axis=1).any()
            assert first_order(scores, found[1:]) == pytest.approx(best)


@each_case
@pytest.mark.parametrize(
    ("method", "projective"), [(projective_marginals, True), (marginals, False)]
)
def test_marginals(words, kind, method, projective):
    for seed in range(8):
        scores, candidates = random_scores(words, kind, seed), trees(words, projective)
        totals = first_order(scores, candidates)
        log_total, expected = np.logaddexp.reduce(totals), np.zeros(scores.shape)
        if log_total > -np.inf:
            weights = np.exp(totals - log_total)[:, None]
            np.add.at(expected, (candidates, np.arange(1, words + 1)), weights)
        found, found_total = method(scores)
        assert found_total == pytest.approx(log_total)
        np.testing.assert_allclose(found, expected, atol=1e-9)


@each_case
def test_eisner2_is_exact_and_hill_climbing_ends_on_a_peak(words, kind):
    for seed in range(3):
        scores, factors = random_scores(words, kind, seed), random_factors(words, seed)
        best = max(second_order(scores, factors, tree) for tree in trees(words, True))
        start = eisner2(scores, factors)
        assert (start is None) == (best == -np.inf)
        if start is None:
            continue
        assert is_tree(start[1:])
        assert not has_crossing(start[1:])
        assert second_order(scores, factors, start[1:]) == pytest.approx(best)
        peak = hill_climb(scores, factors, start)[1:]
        height = second_order(scores, factors, peak)
        neighbours = trees(words, False)[(trees(words, False) != peak).sum(axis=1) <= 1]
        assert is_tree(peak)
        assert height >= best - 1e-6
        assert height == pytest.approx(max(second_order(scores, factors, t) for t in neighbours))


@pytest.mark.parametrize("words", [12, 25])
@pytest.mark.parametrize("seed", range(3))
def test_mst_agrees_with_networkx_and_with_unconstrained_ilp(words, seed):
    scores, graph = random_scores(words, "forbidden", seed), networkx.DiGraph()
    for head, word in zip(*np.nonzero(np.isfinite(scores)), strict=True):
        graph.add_edge(head, word, weight=scores[head, word] - (0 if head else 1e3))  # one root
    arcs = networkx.maximum_spanning_arborescence(graph).edges
    expected = [head for head, _ in sorted(arcs, key=lambda arc: arc[1])]
    assert mst(scores)[1:].tolist() == expected
    assert ilp(scores[:, :, None], time_limit=60).heads[1:].tolist() == expected


def test_mst_needs_no_recursion_for_deeply_nested_cycles():
    places = np.arange(1501)
    scores = -np.abs(places[:, None] - places) - places[:, None] / 1e4
    scores[:, 0] = scores[places, places] = -np.inf
    assert mst(scores)[1:].tolist() == list(range(1500))


def limited_best(scores, heads):
    """The best labelling in which each head uses class 0 at most once."""
    total = 0.0
    for head in set(heads):
        options = np.array([scores[head, w] for w, h in enumerate(heads, 1) if h == head])
        with_one = (options[i, 0] + np.delete(options[:, 1], i).sum() for i in range(len(options)))
        total += max(options[:, 1].sum(), *with_one)
    return total


@pytest.mark.parametrize(("words", "kind"), [*itertools.product([2, 4, 5], KINDS[:4]), (6, "ties")])
def test_ilp_under_arity_limits(words, kind):
    for seed in range(1 if words == 6 else 3):
        scores = random_scores(words, kind, seed, classes=[2]) + np.array([2, 0])
        best, found = max(limited_best(scores, t) for t in all_trees(words)), ilp(scores, 60)
        assert (found is None) == (best == -np.inf)
        if found:
            total = scores[found.heads[1:], np.arange(1, words + 1), found.classes[1:]].sum()
            assert (total, found.optimal) == (pytest.approx(best), True)
            assert is_tree(found.heads[1:])


def test_ilp_out_of_time_still_obeys_the_limits():
    found = ilp(random_scores(15, "plain", 0, classes=[2]) + np.array([9, 0]), time_limit=0)
    limited = found.heads[1:][found.classes[1:] == 0].tolist()
    assert not found.optimal
    assert is_tree(found.heads[1:])
    assert 0 < len(limited) == len(set(limited))


def test_pruning_always_leaves_the_given_tree():
    scores = random_scores(8, "plain", 0)
    tree = eisner(scores)
    assert np.isfinite(pruned(scores, 1.0, tree)).sum() == 8
    assert mst(pruned(scores, 1.0, tree)).tolist() == tree.tolist()
