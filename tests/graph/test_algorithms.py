"""Against enumeration of all trees up to six words, with ties and forbidden arcs."""

import itertools
from collections import Counter
from functools import cache

import networkx
import numpy as np
import pytest

from hbparse.decoders.graph import anneal, gap1, tree_classes
from hbparse.decoders.graph.eisner import eisner, eisner2
from hbparse.decoders.graph.full_score import Factors, siblings_alone, tree_score
from hbparse.decoders.graph.hill_climb import hill_climb
from hbparse.decoders.graph.ilp import ilp
from hbparse.decoders.graph.inside_outside import projective_marginals
from hbparse.decoders.graph.matrix_tree import marginals
from hbparse.decoders.graph.mst import mst
from hbparse.decoders.graph.problem import Problem, Schedule, TooMuchWorkError
from hbparse.decoders.graph.pruning import pruned

from support import all_trees, ancestors, full_score, has_crossing, is_tree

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
    random, shapes = (
        np.random.default_rng(seed),
        [(4, words + 1, 3), (3, words + 1, 2), (words + 1, 3)],
    )
    return Factors(*(random.integers(-1, 2, shape).astype(np.float32) for shape in shapes))


@cache
def trees(words, projective):
    return np.array([t for t in all_trees(words) if not (projective and has_crossing(t))])


def first_order(scores, heads):
    return scores[heads, np.arange(1, len(scores))].sum(axis=-1)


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
        siblings = siblings_alone(factors.siblings)
        best = max(full_score(scores, siblings, tree) for tree in trees(words, True))
        start = eisner2(scores, factors.siblings)
        assert (start is None) == (best == -np.inf)
        if start is None:
            continue
        assert is_tree(start[1:])
        assert not has_crossing(start[1:])
        assert full_score(scores, siblings, start[1:]) == pytest.approx(best)
        peak = hill_climb(scores, factors, start)[1:]
        height = full_score(scores, factors, peak)
        neighbours = trees(words, False)[(trees(words, False) != peak).sum(axis=1) <= 1]
        assert is_tree(peak)
        assert height >= full_score(scores, factors, start[1:]) - 1e-6
        assert height == pytest.approx(max(full_score(scores, factors, t) for t in neighbours))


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


def problem(scores, factors=None, sweeps=200, cooling=0.99, seed=0, max_work=10**9):
    return Problem(scores, lambda: factors, 0.0, Schedule(sweeps, cooling, seed), max_work)


@pytest.mark.parametrize(("words", "kind"), list(itertools.product([1, 3, 5], KINDS[:4])))
def test_ilp_is_exact_under_the_full_score(words, kind):
    for seed in range(3):
        scores, factors = random_scores(words, kind, seed) / 4, random_factors(words, seed)
        factors.siblings[2] *= 3  # so that it matters which child is the first
        best = max(full_score(scores, factors, tree) for tree in trees(words, False))
        found = ilp(scores[:, :, None], 60, factors)
        assert (found is None) == (best == -np.inf)
        if found:
            assert full_score(scores, factors, found.heads[1:]) == pytest.approx(best)
            assert tree_score(scores, factors, found.heads) == pytest.approx(best)


def test_annealing_escapes_the_peaks_that_stop_hill_climbing():
    climbed = annealed = 0
    for seed in range(40):
        scores = random_scores(5, "plain", seed) / 2
        factors = Factors(*(part * np.float32(0.7) for part in random_factors(5, seed)))
        best = max(full_score(scores, factors, tree) for tree in trees(5, False))
        peak = hill_climb(scores, factors, eisner2(scores, factors.siblings))
        low, high = (
            full_score(scores, factors, t[1:])
            for t in (peak, anneal.decode(problem(scores, factors)))
        )
        assert high >= low
        climbed, annealed = climbed + (low > best - 1e-6), annealed + (high > best - 1e-6)
    assert climbed < 32 < 38 <= annealed


@pytest.mark.parametrize("kind", ["plain", "forbidden"])
def test_without_cooling_trees_come_up_as_often_as_they_are_probable(kind):
    scores, factors = random_scores(4, kind, 1) / 3, random_factors(4, 1)
    exact = np.exp([full_score(scores, factors, tree) for tree in trees(4, False)])
    samples = itertools.islice(anneal.chain(scores, factors, mst(scores), 1.0, 0), 30_000)
    counts = Counter(tuple(tree[1:]) for _, tree in samples)
    found = np.array([counts[tuple(tree)] for tree in trees(4, False)]) / 30_000
    assert np.abs(found - exact / exact.sum()).sum() < 0.06
    drawn = [
        anneal.decode(problem(scores, factors, 20, 1.0, seed)).tobytes() for seed in [0, *range(9)]
    ]
    assert (drawn[0] == drawn[1], len(set(drawn)) > 2) == (True, True)


def gap_degree_and_nesting(heads):
    """By the definitions of Bodirsky, Kuhlmann and Möhl (2005)."""
    words = range(1, len(heads) + 1)
    yields = [{w for w in words if top in (w, *ancestors(heads, w))} for top in words]
    degree = max(sum(w + 1 not in found for w in found) - 1 for found in yields)
    disjoint = [(a, b) for a, b in itertools.permutations(yields, 2) if not a & b]
    ill_nested = any(
        {p, r} <= a and {q, s} <= b
        for a, b in disjoint
        for p, q, r, s in itertools.combinations(words, 4)
    )
    return degree, not ill_nested


@cache
def classified(words):
    return np.array(list(map(gap_degree_and_nesting, all_trees(words))))


def test_tree_classes():
    for heads, expected in zip(all_trees(6), classified(6).tolist(), strict=True):
        tree = [-1, *heads]
        assert [tree_classes.gap_degree(tree), tree_classes.is_well_nested(tree)] == expected
        assert (expected[0] > 0) == has_crossing(heads)


@each_case
def test_gap1_is_exact(words, kind):
    degrees, nested = classified(words).T
    allowed = trees(words, False)[(degrees <= 1) & (nested > 0)]
    for seed in range(15):
        scores = random_scores(words, kind, seed)
        best = first_order(scores, allowed).max()
        for found in [
            gap1.decode(problem(scores)),
            *[gap1.gap1(scores, np.inf, None)] * int(best > -np.inf),
        ]:
            assert (found is None) == (best == -np.inf)
            if found is not None:
                assert (found[1:] == allowed).all(axis=1).any()
                assert first_order(scores, found[1:]) == pytest.approx(best)


def test_gap1_can_build_every_tree_of_its_class_and_no_other():
    for heads, (degree, nested) in zip(all_trees(6), classified(6), strict=True):
        scores = np.full((7, 7), -np.inf)
        scores[heads, range(1, 7)] = 0
        assert (gap1.gap1(scores, np.inf, None) is not None) == (degree <= 1 and nested)


def test_gap1_falls_back_past_its_work():
    scores = random_scores(25, "plain", 0)
    with pytest.raises(TooMuchWorkError) as raised:
        gap1.decode(problem(scores, max_work=1000))
    assert raised.value.fallback.tolist() == eisner(scores).tolist()
