"""A float32 affine layer for the small, gathered batches that search produces.

BLAS packs the weights anew on every call, needs its inputs copied together first, and rounds
differently for different batch sizes. Here the weights are packed once, rows are read where they
lie, and each output is summed in one fixed order, so a parse never depends on its batch-mates.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from hbparse.arrays import Floats, Ints
from hbparse.kernels.jit import inner_loop
from hbparse.kernels.prefetch import LINE_FLOATS, emit_prefetch, prefetch_row

_LANES = LINE_FLOATS  # outputs a panel
_TILE = 6  # rows at once: 6 x 16 sums fill 12 of AVX2's 16 registers
_BLOCK = 8 * _TILE  # rows that stay in cache while the panels pass over them


class Linear:
    """Outputs are padded with zeros to a multiple of 16 columns; inputs may be padded too."""

    def __init__(self, weight: Floats, bias: Floats | None = None) -> None:
        self.size, inputs = weight.shape
        panels = -(-self.size // _LANES)
        self.width = panels * _LANES
        padded = np.zeros((self.width, inputs), np.float32)
        padded[: self.size] = weight
        self._panels = _aligned(self.width * inputs).reshape(panels, inputs, _LANES)
        self._panels[:] = padded.reshape(panels, _LANES, inputs).transpose(0, 2, 1)
        self._bias = np.zeros((1, self.width), np.float32)
        if bias is not None:
            self._bias[0, : self.size] = bias

    def __call__(self, table: Floats, rows: Ints | None = None) -> Floats:
        """`table[rows] @ weight.T + bias`, for all rows by default."""
        rows = np.arange(len(table)) if rows is None else rows
        return self.onto(self._bias, np.zeros(len(rows), np.int64), table, rows)

    def onto(self, start: Floats, start_rows: Ints, table: Floats, rows: Ints) -> Floats:
        """`start[start_rows] + table[rows] @ weight.T`, without the bias."""
        out = np.empty((len(rows), self.width), np.float32)
        _affine(out, start, start_rows, table, rows, self._panels)
        return out

    def add_to(self, out: Floats, table: Floats, rows: Ints) -> None:
        """`out += table[rows] @ weight.T`, without the bias."""
        _affine(out, out, np.arange(len(rows)), table, rows, self._panels)


def _aligned(size: int) -> Floats:
    """Floats that start on a cache line, so that no load straddles two."""
    spare = np.empty(size + _LANES, np.float32)
    offset = -spare.ctypes.data // spare.itemsize % _LANES
    return spare[offset : offset + size]


def _tile_kernel(height: int) -> Any:
    """`height` rows of one panel of the product, in portable LLVM vectors.

    Numba's own vectoriser does not keep the running sums in registers.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector, index = ir.VectorType(ir.FloatType(), _LANES), ir.IntType(64)
        kinds = signature.args[:6]
        arrays = [
            (kind, context.make_array(kind)(context, builder, value))
            for kind, value in zip(kinds, arguments, strict=False)
        ]
        out, start, start_rows, table, table_rows, panels = arrays
        first, panel = arguments[6:]

        def address(array: Any, *position: Any) -> Any:
            return cgutils.get_item_pointer(context, builder, *array, position)

        def lanes(array: Any, *position: Any) -> Any:
            return builder.bitcast(address(array, *position), vector.as_pointer())

        def broadcast(value: Any) -> Any:
            one = builder.insert_element(vector(ir.Undefined), value, ir.IntType(32)(0))
            return builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), _LANES)(None))

        fused = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector] * 3), f"llvm.fmuladd.v{_LANES}f32"
        )
        column = builder.mul(panel, index(_LANES))
        rows = [builder.add(first, index(offset)) for offset in range(height)]
        sources = [builder.load(address(table_rows, row)) for row in rows]
        starts = [lanes(start, builder.load(address(start_rows, row)), column) for row in rows]
        targets = [lanes(out, row, column) for row in rows]
        for line in starts + targets:  # these arrive from memory while the sums are made
            emit_prefetch(builder, line)
        sums = [cgutils.alloca_once_value(builder, vector(None)) for _ in rows]
        with cgutils.for_range(builder, builder.extract_value(panels[1].shape, 1)) as loop:
            weights = builder.load(lanes(panels, panel, loop.index, index(0)), align=4)
            for total, source in zip(sums, sources, strict=True):
                value = broadcast(builder.load(address(table, source, loop.index)))
                builder.store(builder.call(fused, [value, weights, builder.load(total)]), total)
        for total, base, target in zip(sums, starts, targets, strict=True):
            result = builder.fadd(builder.load(total), builder.load(base, align=4))
            builder.store(result, target, align=4)

    def typed(
        context: Any, out: Any, start: Any, at: Any, table: Any, rows: Any, w: Any, i: Any, j: Any
    ) -> Any:
        return types.void(out, start, at, table, rows, w, types.int64, types.int64), generate

    return intrinsic(typed)


_full_tile, _half_tile, _one_row = _tile_kernel(_TILE), _tile_kernel(_TILE // 2), _tile_kernel(1)


@inner_loop
def _affine(
    out: Floats, start: Floats, start_rows: Ints, table: Floats, rows: Ints, panels: Floats
) -> None:
    """`out = start[start_rows] + table[rows] @ W`."""
    for low in range(0, len(rows), _BLOCK):
        high = min(len(rows), low + _BLOCK)
        for panel in range(len(panels)):
            for coming in range(high + panel, min(len(rows), high + _BLOCK), len(panels)):
                prefetch_row(table, rows[coming])
            row = low
            while row + _TILE <= high:
                _full_tile(out, start, start_rows, table, rows, panels, row, panel)
                row += _TILE
            if row + _TILE // 2 <= high:
                _half_tile(out, start, start_rows, table, rows, panels, row, panel)
                row += _TILE // 2
            while row < high:
                _one_row(out, start, start_rows, table, rows, panels, row, panel)
                row += 1
