"""A float32 affine layer for the small, gathered batches that search produces.

BLAS packs the weights anew on every call, needs its inputs copied together first, and rounds
differently for different batch sizes. Here the weights are packed once, rows are read where they
lie, and each output is summed in one fixed order, so a parse never depends on the rest of its
batch.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hbparse.arrays import Float32s, Int32s, Int64s, Weights
from hbparse.network.kernels.generated import FLOATS, LANES, Array, Code, Value, Variable, generated
from hbparse.network.kernels.jit import address_of, inner_loop
from hbparse.network.kernels.structs import ArrayOf, Matrix, Rows, Struct
from hbparse.network.kernels.tables import (
    COUNTING,
    Element,
    counting,
    empty_table,
    empty_table_of,
    padded_size,
)

BLOCK = 48  # rows that stay in cache while the weights pass over them
_FIRST_ROW = np.zeros(1, np.int64)


class Linear(Struct):
    """Outputs are padded with zeros to a multiple of 16 columns; inputs may be padded too."""

    inputs: int
    bias: Matrix  # (1, outputs)
    panels: Matrix  # (outputs / 16, inputs * 16), from `in_panels`
    floor: float  # lower outputs are raised to it
    product: int  # the address of its kernel, which is so compiled once for all its callers
    first_row: Rows
    counting: Rows
    # In 8 bits:
    byte_panels: Annotated[Int32s, ArrayOf(np.int32, 2)]  # like `panels`, with four bytes an entry
    scales: Matrix  # (2, outputs): each output's step, and then the sum of its weights
    codes: Annotated[Int32s, ArrayOf(np.int32, 2)]  # scratch, which the interpreter's lock guards
    ranges: Matrix  # likewise

    def __init__(self, weight: Weights, bias: Weights | None = None, relu: bool = False) -> None:
        (self.size, self.inputs), self.width = weight.shape, padded_size(len(weight))
        if self.size < self.width:
            weight = np.pad(weight, [(0, self.width - self.size), (0, 0)])
        self._kernel, self.floor = self._pack(weight), 0.0 if relu else -np.inf
        self.product, self.first_row, self.counting = address_of(self._kernel), _FIRST_ROW, COUNTING
        self.bias = np.zeros((1, self.width), np.float32)
        if bias is not None:
            self.bias[0, : self.size] = bias

    def __call__(self, table: Float32s, rows: Int64s | None = None) -> Float32s:
        """`table[rows] @ weight.T + bias`, for all rows by default."""
        rows = counting(len(table)) if rows is None else rows
        return self.onto(self.bias, _FIRST_ROW, table, rows)

    def onto(self, start: Float32s, start_rows: Int64s, table: Float32s, rows: Int64s) -> Float32s:
        """`start[start_rows] + table[rows] @ weight.T`, with no bias. The last start repeats."""
        out = empty_table(len(rows), self.width)
        self._kernel(self, out, start, start_rows, table, rows, len(rows))
        return out

    def _pack(self, weight: Weights) -> Callable[..., None]:
        """Returns the kernel that reads what it has packed."""
        self.panels = in_panels(weight, np.float32)
        return _affine


MakeLinear = Callable[..., Linear]  # it takes what `Linear` does


# For other kernels. Each reads `table[rows[:count]]` and writes `out[:count]`.
@generated
def product_onto(code: Code, layer: Any, *arguments: Array | Value) -> None:
    """As `Linear.onto`. It takes `out`, `start`, `start_rows`, `table`, `rows` and `count`."""
    code.call_kernel(layer.product, layer, *arguments)


@generated
def apply_layer(code: Code, layer: Any, out: Array, *inputs: Array | Value) -> None:
    """The product and the bias. It takes `out`, `table`, `rows` and `count`."""
    code.call_kernel(layer.product, layer, out, layer.bias, layer.first_row, *inputs)


@generated
def add_product(code: Code, layer: Any, out: Array, *inputs: Array | Value) -> None:
    """As `apply_layer`, but adding to `out`, with no bias. `count` is at most `len(COUNTING)`."""
    code.call_kernel(layer.product, layer, out, out, layer.counting, *inputs)


def side_by_side(parts: Sequence[Weights]) -> Float32s:
    """Several layers' weights, or biases, as one's. Each layer's outputs are padded."""
    joined = np.zeros((len(parts), padded_size(len(parts[0])), *parts[0].shape[1:]), np.float32)
    joined[:, : len(parts[0])] = parts
    return joined.reshape(-1, *parts[0].shape[1:])


def in_panels(weight: Weights | Int32s, dtype: type[Element]) -> NDArray[Element]:
    """A row a panel: for each input in turn, the weights of 16 outputs."""
    count, inputs = len(weight) // LANES, weight.shape[1]
    panels = empty_table_of(np.dtype(dtype), (weight.size,), lasting=True).reshape(
        count, inputs, LANES
    )
    panels[:] = weight.reshape(count, LANES, inputs).transpose(0, 2, 1)
    return panels.reshape(count, inputs * LANES)


class Tile(NamedTuple):
    """How many sums are kept in registers at once."""

    rows: int
    panels: int


class Span(NamedTuple):
    """Where a tile lies."""

    rows: list[Value]
    panel: Value  # its first
    offsets: Sequence[Value | int]  # of all its panels, from that


def spans(code: Code, tile: Tile, low: Value, high: Value, panel_count: Value) -> Iterator[Span]:
    """Leftover panels get narrower tiles. Leftover rows get tiles of one row, which repeat the last
    panel if they run past it; so a row must read all its starts before it writes."""
    whole = high - (high - low).apply("srem", tile.rows)
    done, width = code.index(0), tile.panels
    while width:
        end = panel_count - (panel_count - done).apply("srem", width)
        with code.loop(done, end, width) as panel, code.loop(low, whole, tile.rows) as row:
            yield Span([row + offset for offset in range(tile.rows)], panel, range(width))
        done, width = end, width // 2
    if tile.rows > 1:
        width = 8 if "avx512f" in code.features else 4
        with code.loop(0, panel_count, width) as panel, code.loop(whole, high) as row:
            yield Span([row], panel, [(panel_count - panel - 1).at_most(n) for n in range(width)])


class Sums:
    """A tile's running sums, from zero until they are added to `start` and written to `out`."""

    def __init__(
        self, layer: Any, out: Array, start: Array, at: Array, span: Span, zero: Value
    ) -> None:
        self._floor = layer.floor.converted("fptrunc", FLOATS.element)
        column, last = span.panel * LANES, at.shape[0] - 1
        self.columns = [offset * LANES for offset in span.offsets]
        self._starts = [start.starting_at(at.at(row.at_most(last)), column) for row in span.rows]
        self._outs = [out.starting_at(row, column) for row in span.rows]
        for view, offset in product(self._starts + self._outs, self.columns):
            view.prefetch(offset)  # it arrives while the sums are made
        self.of_row = [[Variable(zero) for _ in span.offsets] for _ in span.rows]

    def finish(self, row: int, totals: list[Value]) -> None:
        starts = map(self._starts[row].lanes, self.columns)
        for result, column in zip(
            list(map(Value.__add__, totals, starts)), self.columns, strict=True
        ):
            self._outs[row].put(result.at_least(self._floor.spread()), column)


@generated
def _write_affine(
    code: Code, layer: Any, out: Array, start: Array, at: Array, table: Array, rows: Array,
    count: Value,
) -> None:  # fmt: skip
    """The vector code of `_affine`."""
    # 24 of AVX-512's 32 registers; 12 of AVX2's 16; 24 of NEON's 32.
    tile, weights = Tile(6, 4 if "avx512f" in code.features else 1), layer.panels
    with code.loop(0, count, BLOCK) as low:
        for span in spans(code, tile, low, count.at_most(low + BLOCK), weights.shape[0]):
            with (
                code.builder.if_then(span.panel.compared("==", 0).ir),
                code.loop(span.rows[-1] + 1, count.at_most(span.rows[-1] + tile.rows + 1)) as ahead,
            ):
                table.prefetch_row(rows.at(ahead))
            sources = [table.starting_at(rows.at(row), 0) for row in span.rows]
            panels = [weights.starting_at(span.panel + offset, 0) for offset in span.offsets]
            sums = Sums(layer, out, start, at, span, code.constant(FLOATS, 0))
            with code.loop(0, layer.inputs) as k:
                factors = [panel.lanes(k * LANES) for panel in panels]
                for source, totals in zip(sources, sums.of_row, strict=True):
                    value = source.at(k).spread()
                    for total, factor in zip(totals, factors, strict=True):
                        total.value = value.times_plus(factor, total.value)
            for row, totals in enumerate(sums.of_row):
                sums.finish(row, [total.value for total in totals])


@inner_loop
def _affine(
    layer: Linear, out: Matrix, start: Matrix, at: Rows, table: Matrix, rows: Rows, count: int
) -> None:
    """`out = start[at] + table[rows] @ weight.T`, for the first `count` rows.

    `at` picks rows of `start` (any, outputs), and its last entry repeats. `table` is
    (any, inputs or more).
    """
    _write_affine(layer, out, start, at, table, rows, count)
