import pytest
from hypothesis import given
from hypothesis import strategies as st

from hbparse.decoders.search.greedy import greedy
from hbparse.decoders.search.scorer import Settings
from hbparse.decoders.transitions.actions import SWAP
from hbparse.decoders.transitions.oracle import is_projective, oracle

from support import all_trees, has_crossing, is_tree
from toy import Configuration, ToyNetwork, inventory


def check_replay(heads, multi_root):
    labels = tuple(1 + word % 2 if head else 0 for word, head in enumerate(heads))
    actions, configuration = inventory(True, multi_root, "ab"), Configuration.first(len(heads))
    for action in oracle(heads, labels):
        assert action in configuration.legal(actions)
        configuration = configuration.after(action)
    assert configuration.tree == (tuple(heads), labels)
    assert (SWAP in configuration.history) == has_crossing(heads) != is_projective(heads)


@pytest.mark.parametrize("multi_root", [False, True])
def test_the_oracle_rebuilds_every_small_tree(multi_root):
    for words in range(1, 6):
        for heads in all_trees(words, multi_root):
            check_replay(heads, multi_root)


@given(st.permutations(range(1, 25)), st.randoms(use_true_random=False))
def test_the_oracle_rebuilds_large_trees(order, random):
    heads = [0] * len(order)
    for place, word in enumerate(order[1:], 1):
        heads[word - 1] = random.choice(order[:place])
    check_replay(heads, multi_root=False)


def test_the_oracle_swaps_lazily():
    # "A hearing is scheduled on the issue today ." takes an eager oracle six swaps.
    assert oracle([2, 3, 0, 3, 2, 7, 5, 4, 3], [0] * 9).count(SWAP) == 2


@given(st.integers(0, 10_000), st.integers(1, 14), st.booleans(), st.booleans())
def test_any_legal_sequence_ends_in_a_tree(seed, words, swap, multi_root):
    network = ToyNetwork(inventory(swap, multi_root, "ab"), seed)
    [found] = network.search(greedy, Settings(1), [words])
    [(heads, labels)] = found.trees
    assert is_tree(heads, multi_root)
    assert [label == 0 for label in labels] == [head == 0 for head in heads]
    assert swap or (found.predictions == 2 * words + 1 and not has_crossing(heads))
