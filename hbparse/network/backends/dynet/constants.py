"""Handing DyNet numbers."""

import math

import numpy as np
from numpy.typing import NDArray

from hbparse.arrays import Float32s
from hbparse.network.backends.dynet.runtime import Expression, dy
from hbparse.network.backends.dynet.views import node_view

Numbers = NDArray[np.integer | np.floating | np.bool_]


def constant(rows: Numbers) -> Expression:
    """One batch element a row."""
    node, values = blank((rows.size // len(rows),), len(rows))
    values[:] = rows.reshape(values.shape)
    return node


def blank(sizes: tuple[int, ...], batch: int = 1) -> tuple[Expression, Float32s]:
    """A constant, and its numbers, (batch, size), to be filled in."""
    node = dy.zeros(sizes, batch_size=batch)
    return node, node_view(node)


def weighted_sum(node: Expression) -> tuple[Expression, Float32s]:
    """Of all the node's numbers, and their weights, (batch, size), to be filled in."""
    sizes, batch = node.dim()
    factor, weights = blank((count := math.prod(sizes) * batch,))
    # Of two columns, this is the dot product, with a far quicker backward pass.
    total = dy.trace_of_product(dy.reshape(node, (count,), batch_size=1), factor)
    return total, weights.reshape(batch, -1)
