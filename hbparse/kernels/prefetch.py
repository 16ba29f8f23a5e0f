"""Asking for memory ahead of its use. Search scatters a batch's rows, so the processor cannot
guess them."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from hbparse.arrays import Floats
from hbparse.kernels.jit import inner_loop

LINE_FLOATS = 16


def emit_prefetch(builder: Any, address: Any) -> None:
    flag = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
    prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    read, nearest_cache, data = flag(0), flag(3), flag(1)
    builder.call(prefetch, [builder.bitcast(address, cgutils.voidptr_t), read, nearest_cache, data])


def _typed_prefetch(context: Any, table: Any, row: Any, column: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array = context.make_array(table)(context, builder, arguments[0])
        emit_prefetch(
            builder, cgutils.get_item_pointer(context, builder, table, array, arguments[1:])
        )

    return types.void(table, types.int64, types.int64), generate


_prefetch = intrinsic(_typed_prefetch)


@inner_loop
def prefetch_row(table: Floats, row: int) -> None:
    for column in range(0, table.shape[1], LINE_FLOATS):
        _prefetch(table, row, column)
    _prefetch(table, row, table.shape[1] - 1)
