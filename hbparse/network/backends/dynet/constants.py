"""Handing DyNet numbers."""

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
