from itertools import pairwise

import numpy as np
import pytest

from hbparse.network.kernels.activations import tanh_into
from hbparse.network.kernels.jit import inner_loop
from hbparse.network.kernels.reductions import NONE, dot, next_largest, next_largest_among
from hbparse.network.kernels.sums import summed_rows
from hbparse.network.kernels.tables import padded_size


def test_tanh_is_accurate():
    values = np.linspace(-30, 30, 16_000, dtype=np.float32).reshape(-1, 32)
    table, rows = np.empty_like(values), np.arange(len(values))[::-1].copy()
    tanh_into(table, rows, values)
    np.testing.assert_allclose(table[rows], np.tanh(values), atol=1e-5)


def test_rows_are_summed_and_rectified():
    random = np.random.default_rng(0)
    table, ids = random.normal(size=(9, 32)).astype("f"), random.integers(9, size=(9, 3))
    sums = table[ids].sum(axis=1)
    np.testing.assert_allclose(summed_rows(table, ids), sums, atol=1e-6)
    np.testing.assert_allclose(summed_rows(table, ids, relu=True), sums.clip(min=0), atol=1e-6)


@inner_loop
def following(scores, after, size):
    return next_largest(scores, 1, after), next_largest_among(scores, 2, after, size)


@pytest.mark.parametrize("size", [3, 16, 17, 103])
def test_columns_come_best_first_with_ties_in_order(size):
    scores = np.full((3, padded_size(size)), -np.inf, "f")
    scores[1:, :size] = -np.random.default_rng(size).integers(5, size=size)
    scores[:, 1::3], scores[2, size:] = -np.inf, 9
    expected = [a for a in np.argsort(-scores[1, :size], kind="stable") if a % 3 != 1]
    for after, column in pairwise([NONE, *expected, NONE]):
        assert following(scores, after, size) == (column, column)


@inner_loop
def dot_of_last_rows(left, right):
    return dot(left, right, len(left) - 1, len(right) - 1)


@pytest.mark.parametrize("size", [3, 16, 50])
def test_a_dot_product_reads_only_the_left_rows_width(size):
    left, right = (np.random.default_rng(n).normal(size=(2, n)).astype("f") for n in (size, 64))
    right[:, size:] = np.nan
    assert dot_of_last_rows(left, right) == pytest.approx(left[1] @ right[1, :size], abs=1e-5)
