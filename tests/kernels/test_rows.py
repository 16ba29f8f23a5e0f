import numpy as np
import pytest

from hbparse.decoding.nodes import NO_ACTION, next_action
from hbparse.kernels.activations import tanh_into
from hbparse.kernels.sums import summed_rows


def test_tanh_is_accurate():
    values = np.linspace(-30, 30, 16_000, dtype=np.float32).reshape(-1, 32)
    table, rows = np.empty_like(values), np.arange(len(values))[::-1].copy()
    tanh_into(table, rows, values)
    np.testing.assert_allclose(table[rows], np.tanh(values), atol=1e-5)


def test_rows_are_summed_onto_a_start_and_rectified():
    random = np.random.default_rng(0)
    table, start = random.normal(size=(2, 9, 32)).astype("f")
    ids = random.integers(9, size=(9, 3))
    np.testing.assert_allclose(summed_rows(table, ids), table[ids].sum(axis=1), atol=1e-6)
    expected = (start + table[ids].sum(axis=1)).clip(min=0)
    np.testing.assert_allclose(summed_rows(table, ids, start, relu=True), expected, atol=1e-6)


@pytest.mark.parametrize("size", [3, 16, 17, 103])
def test_actions_come_best_first_with_ties_in_order(size):
    scores = -np.random.default_rng(size).integers(5, size=(3, size)).astype("f")
    scores[:, 1::3] = -np.inf
    found = [NO_ACTION]
    while (action := next_action(scores, 1, found[-1])) != NO_ACTION:
        found.append(action)
    assert found[1:] == [a for a in np.argsort(-scores[1], kind="stable") if a % 3 != 1]
