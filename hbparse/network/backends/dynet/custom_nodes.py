"""Nodes of DyNet's graph whose forward and backward passes are our own.

DyNet cannot call back into Python, so the graph is cut around each. Its output enters as rows of a
scratch table, in which DyNet leaves their gradient. Its input's gradient goes back through a
weighted sum of the input, whose weights are filled in once that gradient is known. That takes one
more of DyNet's backward passes, unless the input is another custom node's input or output.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from hbparse.arrays import Float32s
from hbparse.network.backends.dynet.constants import weighted_sum
from hbparse.network.backends.dynet.products import transposed
from hbparse.network.backends.dynet.runtime import Expression, dy
from hbparse.network.backends.dynet.views import Views, node_view, parameter_views

# In multiplications that DyNet makes in the same time; the second is for each number.
_COST_OF_A_NODE, _COST_OF_CLEARING = 2_000_000, 15


@dataclass
class Operand:
    """A row a batch element."""

    values: Float32s

    @cached_property
    def transposed(self) -> Float32s:
        return transposed(self.values)


# From the outputs' gradient to the inputs'. It also adds to its weights' gradients.
Backward = Callable[[Float32s], Float32s]
Forward = Callable[[Operand], tuple[Float32s, Backward]]


class CustomNodes:
    def __init__(self) -> None:
        self._collection = dy.ParameterCollection()
        self._tables: dict[tuple[int, int], tuple[Expression, Views]] = {}  # by width and number
        self._start_graph()

    def _start_graph(self) -> None:
        self._graph = dy.cg_version()
        self._cuts: dict[Expression, tuple[Operand, Float32s]] = {}  # each with its gradient
        self._widths: list[int] = []  # of the tables in use
        self._backward_steps: list[Callable[[], None]] = []

    def is_cut_at(self, *nodes: Expression) -> bool:
        return all(node in self._current_cuts() for node in nodes)

    def repays(self, multiplications: int, *inputs: Expression) -> bool:
        """Whether a node that takes so many from DyNet saves time. A further backward pass would
        have to clear the gradients of all the graph so far."""
        saved = multiplications - _COST_OF_A_NODE
        if saved < 0 or self.is_cut_at(*inputs):
            return saved >= 0
        return saved >= _COST_OF_CLEARING * sum(numbers.size for _, numbers in self._cuts.values())

    @np.errstate(all="ignore")  # the optimiser reports what is not finite
    def apply(self, forward: Forward, *inputs: Expression) -> Expression:
        """Several inputs are joined into one operand."""
        cuts = [self._current_cuts().get(node) or self._cut_at(node) for node in inputs]
        joined = Operand(np.hstack([part.values for part, _ in cuts])) if cuts[1:] else cuts[0][0]
        outputs, backward = forward(joined)
        table, views = self._table(*outputs.shape)
        rows, of_outputs = (view[: len(outputs)] for view in views)
        rows[:], of_outputs[:] = outputs, 0

        def step() -> None:
            gradient = backward(of_outputs)
            for _, of_part in cuts:
                of_part += gradient[:, : of_part.shape[1]]
                gradient = gradient[:, of_part.shape[1] :]

        self._backward_steps.append(step)
        node = dy.lookup_batch(table, _numbers_below(len(outputs)))
        self._cuts[node] = Operand(rows), of_outputs
        return node

    @np.errstate(all="ignore")
    def backward(self, loss: Expression) -> None:
        """In place of `loss.backward()`, which stops at these nodes. Once a graph."""
        loss.backward()
        if self._current_cuts():
            for step in reversed(self._backward_steps):
                step()
        self._start_graph()

    def _cut_at(self, node: Expression) -> tuple[Operand, Float32s]:
        total, gradient = weighted_sum(node)
        self._backward_steps.append(total.backward)
        self._cuts[node] = Operand(node_view(node)), gradient
        return self._cuts[node]

    def _current_cuts(self) -> dict[Expression, tuple[Operand, Float32s]]:
        if self._graph != dy.cg_version():
            self._start_graph()
        return self._cuts

    def _table(self, rows: int, width: int) -> tuple[Expression, Views]:
        """DyNet never frees a table, so one that is too small is replaced with room to spare."""
        key = width, self._widths.count(width)
        self._widths.append(width)
        if key not in self._tables or len(self._tables[key][1].values) < rows:
            table = self._collection.add_lookup_parameters((2 * rows, width), init=0)
            self._tables[key] = table, parameter_views(table)
        return self._tables[key]


@lru_cache(maxsize=4)
def _numbers_below(count: int) -> list[int]:
    return list(range(count))
