import random

import pytest

from hbparse.decoders.scheduling.kept import KeptArcs, simulated_derivation
from hbparse.decoders.scheduling.kept_filter import KeptArcsFilter
from hbparse.decoders.search.backtrack import backtrack
from hbparse.decoders.search.greedy import greedy
from hbparse.decoders.search.scorer import Settings
from hbparse.decoders.transitions.constraints import FREE
from hbparse.io.conll.trees import cycles

from toy import ToyNetwork, inventory


def obeys(tree, kept):
    return all(
        wanted in (None, head) and label_wanted in (FREE, label) and (head or may_be_root)
        for head, label, wanted, label_wanted, may_be_root in zip(
            *tree, kept.heads, kept.labels, kept.may_be_root, strict=True
        )
    )


def random_constraints(words, seed):
    chance = random.Random(seed)
    while True:
        heads = [chance.randint(0, words) if chance.random() < 0.4 else None for _ in range(words)]
        labels = [1 if head != 0 and chance.random() < 0.3 else FREE for head in heads]
        may_be_root = [
            h == 0 or (h is None and x == FREE) for h, x in zip(heads, labels, strict=True)
        ]
        if not cycles(heads):
            return KeptArcs(heads, labels, may_be_root)


@pytest.mark.parametrize("multi_root", [False, True])
@pytest.mark.parametrize(("swap", "words"), [(False, 5), (True, 4)])
def test_constraints_against_enumeration(swap, words, multi_root):
    network = ToyNetwork(inventory(swap, multi_root), seed=1)
    derivations, verdicts = network.derivations(words), set()
    for seed in range(40):
        kept = random_constraints(words, seed)
        wanted = {final.tree for _, final in derivations if obeys(final.tree, kept)}
        verdicts.add(bool(wanted))
        kept.derivation = simulated_derivation(kept, network.actions)
        assert bool(kept.derivation.transitions) == bool(wanted)
        if wanted:
            adjustments = [KeptArcsFilter([kept], network.actions)]
            [found] = network.search(
                backtrack, Settings(80 if swap else 9_999, 9_999), [words], adjustments
            )
            assert set(found.trees) <= wanted
            if not swap:  # with it, a few derivations are out of reach, and no proof is claimed
                best = next(score for score, final in derivations if final.tree in wanted)
                assert set(found.trees) == wanted
                assert found.scores[0] == pytest.approx(best, abs=1e-4)
    assert verdicts == {True, False}


@pytest.mark.parametrize("seed", range(60))
def test_no_dead_end_on_longer_sentences_with_swap(seed):
    network, kept = (
        ToyNetwork(inventory(swap=True, labels="ab"), seed),
        random_constraints(12, seed),
    )
    possible = kept.heads.count(0) <= 1 and any(kept.may_be_root)
    kept.derivation = simulated_derivation(kept, network.actions)
    assert bool(kept.derivation.transitions) == possible
    if possible:
        [found] = network.search(
            greedy, Settings(1), [12], [KeptArcsFilter([kept], network.actions)]
        )
        assert obeys(found.trees[0], kept)
