"""Nodes of DyNet's graph whose forward and backward passes are our own.

DyNet cannot call back into Python, so the graph is cut at each. Its output enters as rows of a
scratch table, in which DyNet leaves their gradient. Its input's gradient goes back through the
input's dot product with a constant, which is filled in once that gradient is known.
"""

from collections.abc import Callable
from typing import NamedTuple

from hbparse.arrays import Float32s
from hbparse.network.backends.dynet.constants import blank
from hbparse.network.backends.dynet.runtime import Expression, dy
from hbparse.network.backends.dynet.views import node_view, parameter_views

# From the outputs' gradient to the inputs'. It also adds to its weights' gradients.
Backward = Callable[[Float32s], Float32s]
Forward = Callable[[Float32s], tuple[Float32s, Backward]]  # a row a batch element


class _Cut(NamedTuple):
    backward: Backward
    output_gradient: Float32s
    input_gradient: Float32s
    product: Expression  # of the input and its gradient


class CustomNodes:
    def __init__(self) -> None:
        self._collection = dy.ParameterCollection()
        self._tables: dict[tuple[int, int], Expression] = {}  # by the cut's number and width
        self._cuts: list[_Cut] = []
        self._graph = -1

    def apply(self, forward: Forward, inputs: Expression) -> Expression:
        cuts, values = self._current_cuts(), node_view(inputs)
        factor, gradient = blank((values.size,))
        product = dy.dot_product(dy.reshape(inputs, (values.size,), batch_size=1), factor)
        outputs, backward = forward(values)
        table = self._table(*outputs.shape)
        rows, of_outputs = (view[: len(outputs)] for view in parameter_views(table))
        rows[:], of_outputs[:] = outputs, 0
        cuts.append(_Cut(backward, of_outputs, gradient.reshape(values.shape), product))
        return dy.lookup_batch(table, range(len(outputs)))

    def backward(self, loss: Expression) -> None:
        """In place of `loss.backward()`, which stops at these nodes. Once a graph."""
        loss.backward()
        cuts = self._current_cuts()
        while cuts:
            cut = cuts.pop()
            cut.input_gradient[:] = cut.backward(cut.output_gradient)
            cut.product.backward()

    def _current_cuts(self) -> list[_Cut]:
        if self._graph != dy.cg_version():
            self._graph, self._cuts = dy.cg_version(), []
        return self._cuts

    def _table(self, rows: int, width: int) -> Expression:
        """DyNet never frees a table, so one that is too small is replaced with room to spare."""
        key = len(self._cuts), width
        if key not in self._tables or self._tables[key].shape()[0] < rows:
            self._tables[key] = self._collection.add_lookup_parameters((2 * rows, width), init=0)
        return self._tables[key]
