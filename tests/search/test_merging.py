"""`--merge`, against enumeration. It is exact only where scores depend on the signature alone."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import hbparse
from hbparse.decoders.search.backtrack import backtrack
from hbparse.decoders.search.beam import beam
from hbparse.decoders.search.greedy import greedy
from hbparse.decoders.search.scorer import Settings
from hbparse.decoders.transitions.actions import START
from hbparse.decoders.transitions.signatures import arcs_hash, signature
from hbparse.decoders.transitions.states import apply_action, state_table
from hbparse.errors import HbparseError
from hbparse.network.model.file import load_model, save_model
from hbparse.network.model.stored_search import StoredSearch

from support import TEST, random_model, read_token_lists
from toy import Configuration, ToyNetwork, inventory

EVERYTHING = 10_000
each_search = pytest.mark.parametrize("decoder", [beam, backtrack])


class ForgetfulNetwork(ToyNetwork):
    def __init__(self, swap, seed):
        super().__init__(inventory(swap, labels=("a", "b")), seed)
        self.words = 4 if swap else 5

    def signature(self, history):
        configuration = Configuration.first(self.words)
        for action in history:
            configuration = configuration.after(action)
        return *configuration.stack, 99, *configuration.buffer

    def logits(self, history):
        return super().logits(self.signature(history))

    def best_trees(self, count):
        """By dynamic programming over signatures, each with its best sets of arcs."""
        chart, finished = {(): {frozenset(): (0.0, Configuration.first(self.words))}}, {}
        while chart:
            following = {}
            for entries in chart.values():
                for total, old in sorted(entries.values(), key=lambda entry: -entry[0])[:count]:
                    if not (scores := self.scores(old)):
                        finished[old.tree] = max(total, finished.get(old.tree, -np.inf))
                    for action, score in scores.items():
                        new = old.after(action)
                        rivals = following.setdefault((new.stack, new.buffer), {})
                        if total + score > rivals.get(new.arcs, (-np.inf,))[0]:
                            rivals[new.arcs] = total + score, new
            chart = following
        return sorted(finished.items(), key=lambda item: -item[1])[:count]


@pytest.fixture(params=[(swap, seed) for swap in (False, True) for seed in range(3)])
def network(request):
    return ForgetfulNetwork(*request.param)


def search(network, decoder, b, **settings):
    [found] = network.search(decoder, Settings(b, **{"merge": True} | settings), [network.words])
    return found


def test_hashes_are_equal_just_where_signatures_and_arcs_are():
    actions, states = inventory(swap=True), state_table(np.array([3]), 5_000)
    apply_action(states, 4, START, 5)
    agenda, row, keys, arcs = [(5, Configuration.first(3))], 5, set(), set()
    while agenda:
        parent, old = agenda.pop()
        for action in old.legal(actions):
            new = old.after(action)
            apply_action(states, parent, action, row := row + 1)
            keys.add((signature(states, row)[0], (new.stack, new.buffer)))
            arcs.add((arcs_hash(states, row), new.arcs))
            agenda.append((row, new))
    for pairs in (keys, arcs):
        assert 10 < len(pairs) == len(dict(pairs)) == len({value for _, value in pairs})


@each_search
@pytest.mark.parametrize("count", [1, 4])
def test_without_history_it_finds_the_best_trees(network, decoder, count):
    found, (trees, scores) = (
        search(network, decoder, EVERYTHING, n_best=count),
        zip(*network.best_trees(count), strict=True),
    )
    assert (found.trees, found.scores) == (list(trees), pytest.approx(scores, abs=1e-4))
    assert not found.proven


def test_a_beam_holds_each_signature_once_a_step(network):
    search(network, beam, 8)
    visits = [(len(history), network.signature(history)) for history in network.scored]
    assert len(set(visits)) == len(visits)


def test_backtracking_comes_back_to_a_signature_only_with_a_better_score(network):
    network.words = 7
    search(network, backtrack, 50)
    by_signature = {}
    for history in network.scored:
        score = network.rescore(network.words, history)[0]
        by_signature.setdefault(network.signature(history), []).append(score)
    assert all(a < b + 1e-5 for scores in by_signature.values() for a, b in pairwise(scores))


@each_search
def test_the_narrowest_is_greedy_and_a_batch_changes_nothing(decoder):
    network = ToyNetwork(inventory(swap=False), seed=3)
    lengths, settings = [3, 8, 1, 5], Settings(6, merge=True, prune=0.05)
    alone = [network.search(decoder, settings, [n])[0] for n in lengths]
    assert network.search(decoder, settings, lengths) == alone
    plain = network.search(greedy, Settings(1), lengths)
    assert plain != alone
    for change in ({"b": 1}, {"prune": 1.0}):
        assert network.search(decoder, replace(settings, **change), lengths) == plain


@pytest.mark.parametrize("decoder", ["beam", "backtrack"])
def test_kept_arcs_and_limits_hold(decoder):
    parser, sentences = hbparse.Parser(random_model("default")[0]), read_token_lists(TEST)
    for word in (word for sentence in sentences for word in sentence[1::2]):
        word["head"] = word["deprel"] = None
    options = {"merge": True, "keep_heads": True, "at_most_one": ["nsubj"], "n_best": 3}
    given = {sentence.metadata["sent_id"]: sentence for sentence in sentences}
    for tree in parser.parse(sentences, decoder, **options):
        kept = given[tree.metadata["sent_id"].partition("-rank")[0]][::2]
        assert [word["head"] for word in tree[::2]] == [word["head"] for word in kept]
        heads = [word["head"] for word in tree if word["deprel"] == "nsubj"]
        assert len(set(heads)) == len(heads)


def test_a_model_keeps_its_own_search_until_a_decoder_is_named(tmp_path):
    model = random_model("default")[0]
    model.tuning = replace(model.tuning, search=StoredSearch("beam", 3, 0.001))
    save_model(model, tmp_path / "m")
    assert load_model(tmp_path / "m").tuning.search == model.tuning.search
    parser, sentences = hbparse.load(tmp_path / "m"), read_token_lists(TEST)

    def scores(*arguments, **options):
        return [tree.score for tree in parser.parse(sentences, *arguments, scores=True, **options)]

    assert scores() == scores("beam", 3, merge=True, prune=0.001) != scores("bounded")
    assert scores(b=20) == scores("beam", 20, merge=True, prune=0.001) != scores()
    assert scores(merge=False) == scores("bounded")
    assert scores(n_best=2) == scores("bounded", n_best=2)
    with pytest.raises(HbparseError, match="--merge does not apply to the bounded"):
        scores("bounded", merge=True)
