import numpy as np
import pytest

from hbparse.network.kernels.bound import BoundKernel, call_bound
from hbparse.network.kernels.jit import direct, inner_loop
from hbparse.network.kernels.structs import Matrix, Rows, Struct


class Link(Struct):
    count: int
    weight: float
    values: Matrix
    following: "Link"

    def __init__(self, weight, values):
        self.weight, self.values = weight, np.array(values, np.float32)


@inner_loop
def weigh(link: Link, column: int) -> float:
    link.count += len(link.following.values)
    return link.weight * link.following.values[-1, column]


@inner_loop
def add_rows(link: Link, rows: Rows) -> None:
    for row in rows:
        link.weight += link.values[row, 0]


@inner_loop
def call_twice(bound, rows):
    call_bound(bound, rows)
    call_bound(bound, rows[1:])


@pytest.mark.parametrize("through", [lambda kernel: kernel, direct])
def test_python_and_kernels_see_each_others_changes(through):
    link = Link(0.5, [[0]])
    link.following = Link(0, [[1, 2], [3, 4]])
    assert (through(weigh)(link, 1), link.count) == (2, 2)
    link.following.values, link.weight = np.array([[5, 6, 7]], np.float32), 3
    assert (through(weigh)(link, 2), link.count) == (21, 3)


@pytest.mark.parametrize("values", [np.zeros((2, 2)), np.zeros(2, "f"), np.zeros((2, 3), "f").T])
def test_an_array_that_a_kernel_would_misread_is_refused(values):
    with pytest.raises(AssertionError):
        Link(0, [[0]]).values = values


def test_a_bound_kernel_is_called_alike_from_python_and_from_a_kernel():
    link = Link(0, [[1], [10], [100]])
    bound = BoundKernel(add_rows, link)
    bound(np.array([0]))
    call_twice(bound, np.array([1, 2]))
    assert link.weight == 211
