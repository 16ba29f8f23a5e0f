"""Products whose factors are rounded to bfloat16, which keeps 8 bits of each. Sums stay in float32.

A 32-bit lane holds two factors: those at `k` and at `k + depth` along the axis that is summed.
"""

from functools import cache

from numba.core.registry import cpu_target

from hbparse.arrays import Float32s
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
from hbparse.network.kernels.jit import inner_loop
from hbparse.network.kernels.linear import BLOCK, Tile, spans
from hbparse.network.kernels.processor import features_of
from hbparse.network.kernels.tables import empty_table, padded_size


@cache
def bfloat_is_quicker() -> bool:
    """It doubles the rate of AMD's processors, which alone have SSE4a."""
    features = features_of(*cpu_target.target_context.codegen().magic_tuple())
    return {"avx512bf16", "sse4a"} <= features


def bfloat_product(left: Float32s, right: Float32s, start: Float32s) -> Float32s:
    """`start + left @ right`. `start` is one padded row, and the result is as wide."""
    depth, width = padded_size(-(-len(right) // 2)), start.shape[1]
    out, pairs = empty_table(len(left), width), empty_table(BLOCK, depth)
    panels = empty_table(width // LANES, depth * LANES)
    _multiply(out, start, left, right, pairs, panels)
    return out


@inner_loop
def _multiply(
    out: Float32s, start: Float32s, left: Float32s, right: Float32s, pairs: Float32s,
    panels: Float32s,
) -> None:  # fmt: skip
    """`pairs` and `panels` are scratch, for some rows of `left` and for all of `right`."""
    _pair_in_panels(panels, right)
    for low in range(0, len(left), len(pairs)):
        count = min(len(pairs), len(left) - low)
        _pair_in_rows(pairs, left[low:], count)
        _sum_products(out[low:], start, pairs, panels, count)


def _paired(first: Value, second: Value) -> Value:
    low, high = (part.converted("bitcast", WORDS) + 0x8000 for part in (first, second))
    return low.apply("lshr", 16).apply("or_", high.apply("and_", -(1 << 16)))


@generated
def _pair_in_rows(code: Code, pairs: Array, left: Array, count: Value) -> None:
    depth, size = pairs.shape[1], left.shape[1]
    with code.loop(0, count) as row, code.loop(0, depth, LANES) as k:
        pairs.put(_paired(*(left.lanes_within(row, at, size, 0) for at in (k, k + depth))), row, k)


@generated
def _pair_in_panels(code: Code, panels: Array, right: Array) -> None:
    (size, width), depth = right.shape, panels.shape[1] / LANES
    with (
        code.loop(0, depth, LANES // 2) as low,
        code.loop(0, panels.shape[0]) as panel,
        code.loop(low, low + LANES // 2) as k,
    ):
        halves = [
            right.lanes_within(
                row.at_most(size - 1), panel * LANES, width.unless(row.compared(">=", size), 0), 0
            )
            for row in (k, k + depth)
        ]
        panels.put(_paired(*halves), panel, k * LANES)


@generated
def _sum_products(
    code: Code, out: Array, start: Array, pairs: Array, panels: Array, count: Value
) -> None:
    for span in spans(code, Tile(6, 4), code.index(0), count, panels.shape[0]):
        columns = [(span.panel + offset) * LANES for offset in span.offsets]
        sources = [pairs.starting_at(row, 0) for row in span.rows]
        weights = [panels.starting_at(span.panel + offset, 0) for offset in span.offsets]
        sums = [[Variable(start.lanes(0, column)) for column in columns] for _ in span.rows]
        with code.loop(0, pairs.shape[1]) as k:
            factors = [panel.lanes(k * LANES).converted("bitcast", WORDS) for panel in weights]
            for source, totals in zip(sources, sums, strict=True):
                pair = source.at(k).spread().converted("bitcast", WORDS)
                for total, factor in zip(totals, factors, strict=True):
                    operands = total.value, pair, factor
                    total.value = code.call("x86.avx512bf16.dpbf16ps.512", FLOATS, *operands)
        for row, totals in zip(span.rows, sums, strict=True):
            for column, total in zip(columns, totals, strict=True):
                out.put(total.value, row, column)
