"""What every transition decoder promises, checked on made-up scores."""

import pytest

from hbparse.decoders.scheduling.registry import DECODERS
from hbparse.decoders.search.scorer import Settings

from support import is_tree
from toy import ToyNetwork, inventory

EVERYTHING = 10_000
SEARCHES = {name: d.function for name, d in DECODERS.items() if d.family == "transition"}
VARIANTS = [(name, "authors") for name in SEARCHES] + [("backtrack", "prose")]
each_decoder = pytest.mark.parametrize(("name", "heuristic"), VARIANTS)


@pytest.fixture(params=[(swap, seed) for swap in (False, True) for seed in range(4)])
def network(request):
    swap, seed = request.param
    return ToyNetwork(inventory(swap), seed)


def search(network, name, words, b, every_state=False, **settings):
    [found] = network.search(SEARCHES[name], Settings(b, **settings), [words], (), every_state)
    return found


@each_decoder
def test_b_of_one_is_greedy(network, name, heuristic):
    found, greedy = (
        search(network, name, 7, 1, heuristic=heuristic),
        search(network, "greedy", 7, 1),
    )
    assert (found.histories, found.predictions) == (greedy.histories, len(greedy.histories[0]))


def test_greedy_takes_the_best_action_each_time(network):
    [history] = search(network, "greedy", 6, 1).histories
    for step, action in enumerate(history):
        scores = network.scores(network.rescore(6, history[:step])[1])
        assert action == max(scores, key=scores.get)


@each_decoder
def test_results_are_trees_with_the_score_of_a_rescoring(network, name, heuristic):
    found = search(network, name, 6, 5, n_best=3, heuristic=heuristic)
    assert found.scores == sorted(found.scores, reverse=True)
    assert len(set(found.trees)) == len(found.trees)
    for score, history, tree in zip(found.scores, found.histories, found.trees, strict=True):
        total, final = network.rescore(6, history)
        assert (score, tree) == (pytest.approx(total, abs=1e-4), final.tree)
        assert is_tree(tree[0])


@each_decoder
@pytest.mark.parametrize("b", [2, 6])
def test_predictions_are_bounded_and_no_state_is_scored_twice(network, name, heuristic, b):
    found = search(network, name, 6, b, every_state=True, heuristic=heuristic)
    assert found.predictions == len(network.scored) == len(set(network.scored))
    assert found.predictions <= b * (found.deepest - 1) + 1


@each_decoder
def test_neighbours_in_a_batch_change_nothing(network, name, heuristic):
    lengths, settings = [3, 8, 1, 5], Settings(4, heuristic=heuristic)
    together = network.search(SEARCHES[name], settings, lengths)
    assert together == [search(network, name, n, 4, heuristic=heuristic) for n in lengths]


@pytest.mark.parametrize(
    ("name", "heuristic"), [v for v in VARIANTS if v[0] not in ("greedy", "selectional")]
)
def test_enough_leaves_find_the_enumerated_best_trees(network, name, heuristic):
    best, words = {}, 3 if network.actions.swap else 5
    for score, final in network.derivations(words):
        best.setdefault(final.tree, score)
    found = search(network, name, words, EVERYTHING, n_best=5, heuristic=heuristic)
    assert found.trees == list(best)[:5]
    assert found.scores == pytest.approx(list(best.values())[:5], abs=1e-4)
    assert found.proven == (name == "bounded")


@pytest.mark.parametrize(("swap", "words"), [(False, 5), (True, 3)])
def test_a_proof_is_never_wrong_and_is_not_always_claimed(swap, words):
    outcomes = set()
    for seed in range(25):
        network = ToyNetwork(inventory(swap), seed)
        optimum = network.derivations(words)[0][0]
        for b in (1, 2, 4, 16):
            found = search(network, "bounded", words, b)
            outcomes.add((found.proven, found.scores[0] == pytest.approx(optimum, abs=1e-4)))
    assert outcomes == {(True, True), (False, True), (False, False)}


def test_equal_scores_lose_no_derivation():
    network = ToyNetwork(inventory(swap=True), seed=0, spread=0)
    found = search(network, "backtrack", 3, EVERYTHING, n_best=EVERYTHING)
    assert set(found.trees) == {final.tree for _, final in network.derivations(3)}


@pytest.mark.parametrize("heuristic", ["authors", "prose"])
def test_the_first_restart_is_at_the_closest_call(network, heuristic):
    """With equation 4 as printed, it would be at the least likely action instead."""
    [greedy] = search(network, "greedy", 6, 1).histories
    calls = []
    for step in range(len(greedy)):
        scores = network.scores(network.rescore(6, greedy[:step])[1])
        if len(ranked := sorted(scores, key=scores.get, reverse=True)) > 1:
            calls.append((scores[ranked[0]] - scores[ranked[1]], (*greedy[:step], ranked[1])))
    network.scored.clear()
    search(network, "backtrack", 6, 2, every_state=True, heuristic=heuristic)
    assert network.scored[len(greedy)] == min(calls)[1]


def test_the_cutoff_sees_each_new_best_leaf_and_can_stop_at_any(network):
    asked = []
    network.verdict = lambda history: asked.append(history) or -5.0
    full = search(network, "backtrack", 6, 8)
    assert search(network, "backtrack", 6, 8, cutoff_threshold=0.5) == full
    scores = [network.rescore(6, history)[0] for history in asked]
    assert (scores, asked[-1:]) == (sorted(scores), full.histories)
    for accepted in asked:
        network.verdict = lambda history, accepted=accepted: 5.0 if history == accepted else -5.0
        stopped = search(network, "backtrack", 6, 8, cutoff_threshold=0.5)
        assert stopped.histories == [accepted]
        assert accepted != asked[0] or stopped.predictions < full.predictions


def test_prune_and_margin_narrow_the_search(network):
    greedy = search(network, "greedy", 6, 1)
    assert search(network, "dynamic-beam", 6, 8, prune=1.0) == greedy
    assert search(network, "dynamic-beam", 6, 8, prune=0.0) == search(network, "beam", 6, 8)
    assert search(network, "selectional", 6, 8, margin=0.0) == greedy
    assert search(network, "selectional", 6, 8).predictions > greedy.predictions
