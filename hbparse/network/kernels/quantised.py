"""`Linear` in 8 bits: weights scaled by output, inputs by row, and exact 32-bit sums."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir

from hbparse.arrays import Float32s, Int8s, Weights
from hbparse.network.kernels.byte_products import LARGEST_HALF, LARGEST_INPUT, STEPS, best_path
from hbparse.network.kernels.generated import (
    FLOATS,
    LANES,
    WORDS,
    Array,
    Code,
    Value,
    Variable,
    generated,
)
from hbparse.network.kernels.jit import compiled
from hbparse.network.kernels.linear import BLOCK, Linear, MakeLinear, Sums, in_panels, spans
from hbparse.network.kernels.precisions import FLOAT32, INT8
from hbparse.network.kernels.structs import Matrix, Rows
from hbparse.network.kernels.tables import padded_size, padded_table

_LARGEST_WEIGHT = 127
# Of the weights of one sign that meet in a 16-bit half, before each is rounded by up to a half.
_LARGEST_GROUP = LARGEST_HALF // LARGEST_INPUT - STEPS
_TINY = 1e-30  # stands in for the scale of a row of zeros
_BYTES = ir.VectorType(ir.IntType(8), LANES)
_AHEAD = 3  # rows
_FEWEST_COLUMNS, _FEWEST_WEIGHTS = 64, 8_192


class QuantisedLinear(Linear):
    def _pack(self, weight: Weights) -> Callable[..., None]:
        integers, scales = quantised_weights(weight)
        self.byte_panels = in_panels(integers.view(np.int32), np.int32)
        self.scales = padded_table(
            np.array([scales, scales * integers.sum(1, dtype=np.int32)], "f")
        )
        self.codes = np.empty((BLOCK, integers.shape[1] // 4), np.int32)
        self.ranges = np.empty((BLOCK, 2), np.float32)
        return _affine


def is_large(weight: Weights) -> bool:
    """In a small layer, rounding the inputs takes longer than it saves."""
    return bool(min(weight.shape) >= _FEWEST_COLUMNS and weight.size >= _FEWEST_WEIGHTS)


def quantised_if_large(weight: Weights, bias: Weights | None = None, relu: bool = False) -> Linear:
    return (QuantisedLinear if is_large(weight) else Linear)(weight, bias, relu)


LAYERS: dict[str, MakeLinear] = {INT8: quantised_if_large, FLOAT32: Linear}  # by precision


def quantised_weights(weight: Weights) -> tuple[Int8s, Float32s]:
    """Bytes, padded to a multiple of 16 inputs, and what each output's must be multiplied by."""
    padded = np.zeros((len(weight), padded_size(weight.shape[1])), np.float32)
    padded[:, : weight.shape[1]] = weight
    scales = np.empty(len(weight), np.float32)
    _fit_scales(scales, padded)
    padded /= scales[:, None]
    return np.rint(padded, out=padded).astype(np.int8), scales


@compiled
def _fit_scales(scales: Float32s, weight: Float32s) -> None:
    """Write to `scales` (outputs,) the least step for each row of `weight` (outputs, inputs) with
    which its entries fit in bytes, and their sums of products in 16 bits."""
    for output in range(len(weight)):
        row, largest, largest_sum = weight[output], _TINY, _TINY
        for low in range(0, len(row), 4 * STEPS):
            for half in (low, low + 2):
                total = size = 0.0
                for k in range(half, half + 4 * STEPS, 4):
                    first, second = abs(row[k]), abs(row[k + 1])
                    total, size = total + row[k] + row[k + 1], size + first + second
                    largest = max(largest, first, second)
                largest_sum = max(largest_sum, (size + abs(total)) / 2)
        scales[output] = max(largest / _LARGEST_WEIGHT, largest_sum / _LARGEST_GROUP)


@generated
def _quantise(
    code: Code, layer: Any, table: Array, rows: Array, count: Value, low: Value, high: Value
) -> None:
    """A row becomes `lowest + step * codes`, over a range that includes zero.

    Of `table[rows[low:high]]`, write the bytes to `layer.codes` (block, inputs / 4), four to an
    entry, and each row's lowest and step to `layer.ranges` (block, 2).
    """
    codes, ranges, size = layer.codes, layer.ranges, layer.inputs
    with code.loop(low, high) as index:
        table.prefetch_row(rows.at((index + _AHEAD).at_most(count - 1)))
        least, most = (Variable(code.constant(FLOATS, bound)) for bound in (0, _TINY))
        for _, lanes in table.vectors(rows.at(index), size, 0):
            least.value, most.value = least.value.at_most(lanes), most.value.at_least(lanes)
        lowest = least.value.across_lanes(Value.at_most)
        span = most.value.across_lanes(Value.at_least) - lowest
        ranges.put(lowest.picked([0, LANES], span), index - low, 0)
    with code.loop(low, high) as index:  # apart, so as not to wait for each row's range
        lowest, span = ranges.at(index - low, 0).spread(), ranges.at(index - low, 1)
        ranges.put(span * (1 / LARGEST_INPUT), index - low, 1)
        steps_a_unit = (code.constant(span.type, LARGEST_INPUT) / span).spread()
        for column, lanes in table.vectors(rows.at(index), size, 0):
            rounded = ((lanes - lowest) * steps_a_unit + 0.5).converted("fptosi", WORDS)
            codes.put(rounded.converted("trunc", _BYTES), index - low, column.apply("lshr", 2))


@generated
def _block(
    code: Code, layer: Any, out: Array, start: Array, at: Array, low: Value, high: Value
) -> None:
    """`_affine` for the rows from `low` to `high`, which `_quantise` has read."""
    weights, scales, codes, ranges = layer.byte_panels, layer.scales, layer.codes, layer.ranges
    path = best_path(code.features)
    for span in spans(code, path.tile, low, high, weights.shape[0]):
        sources = [codes.starting_at(row - low, 0) for row in span.rows]
        panels = [weights.starting_at(span.panel + offset, 0) for offset in span.offsets]
        sums = Sums(layer, out, start, at, span, code.constant(WORDS, 0))
        with code.loop(0, codes.shape[1], path.steps) as k:
            steps, views = range(path.steps), [panel.starting_at(k * LANES) for panel in panels]
            factors = [[view.lanes(step * LANES) for step in steps] for view in views]
            for source, totals in zip(sources, sums.of_row, strict=True):
                inputs = [source.starting_at(k).at(step).spread() for step in steps]
                for total, factor in zip(totals, factors, strict=True):
                    total.value = path.add(total.value, [*zip(inputs, factor, strict=True)])
        units, weight_sums = (scales.starting_at(part, span.panel * LANES) for part in (0, 1))
        of_rows = ranges.starting_at(span.rows[0] - low, 0)
        for row, totals in enumerate(sums.of_row):
            lowest, step = of_rows.at(2 * row).spread(), of_rows.at(2 * row + 1).spread()
            results = []
            for total, column in zip(totals, sums.columns, strict=True):
                product = total.value.converted("sitofp", FLOATS) * units.lanes(column)
                results.append(product.times_plus(step, lowest * weight_sums.lanes(column)))
            sums.finish(row, results)


@compiled
def _affine(
    layer: Linear, out: Matrix, start: Matrix, at: Rows, table: Matrix, rows: Rows, count: int
) -> None:
    """As `linear._affine`."""
    for low in range(0, count, BLOCK):
        high = low + BLOCK if low + BLOCK < count else count
        _quantise(layer, table, rows, count, low, high)
        _block(layer, out, start, at, low, high)
