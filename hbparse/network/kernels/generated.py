"""Writing LLVM vector code from Python, for loops whose sums Numba would not keep in registers.

A `@generated` function runs once, at compile time. Its Python loops unroll; `code.loop` is a loop
in the machine code.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from hbparse.network.kernels.processor import features_of
from hbparse.network.kernels.structs import StructType, field_address

LANES = 16  # a cache line of floats; LLVM splits it where registers are narrower
FLOATS, WORDS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)
_INDEX, _FLAG = ir.IntType(64), ir.IntType(32)
_KINDS = types.voidptr, types.int64  # of a struct, and of a number, as arguments


def generated(
    write: Callable[..., "Value | None"], returns: Any = types.void
) -> Callable[..., Any]:
    """Lets compiled code call `write` without its first argument, a `Code`."""

    def typed(typing: Any, *kinds: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            code = Code(context, builder)
            pairs = zip(kinds, cgutils.unpack_tuple(builder, arguments[0]), strict=True)
            result = write(code, *(code.argument(*pair) for pair in pairs))
            return result and result.ir

        return returns(types.StarArgTuple(kinds)), generate

    function = intrinsic(typed)
    function.__wrapped__ = write  # for `stamps`
    return cast(Callable[..., Any], function)


generated_float = partial(generated, returns=types.float32)
generated_int = partial(generated, returns=types.int64)


class Code:
    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder = context, builder
        self.features = features_of(*context.codegen().magic_tuple())

    def argument(self, kind: Any, value: Any) -> "Array | Fields | Value":
        if isinstance(kind, StructType):
            return Fields(self, kind, value)
        return Array(self, kind, value) if isinstance(kind, types.Array) else Value(self, value)

    def constant(self, kind: Any, number: Any) -> "Value":
        return Value(self, ir.Constant(kind, number))

    def index(self, number: "Value | int") -> "Value":
        return number if isinstance(number, Value) else self.constant(_INDEX, number)

    def call(self, name: str, returns: Any, *values: "Value") -> "Value":
        arguments = [value.ir for value in values]
        kind = ir.FunctionType(returns, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, kind, f"llvm.{name}")
        return Value(self, self.builder.call(function, arguments))

    def call_kernel(self, address: "Value", *values: Any) -> None:
        """The one at `jit.address_of`. It must take just these types, return nothing, and never
        fail."""
        kinds = [v.kind if isinstance(v, Array) else _KINDS[v.ir.type == _INDEX] for v in values]
        convention, arguments = self.context.call_conv, [value.ir for value in values]
        pointer = convention.get_function_type(types.none, kinds).as_pointer()
        kernel = address.converted("inttoptr", pointer).ir
        convention.call_function(self.builder, kernel, types.none, kinds, arguments)

    def lane_numbers(self, first: "Value") -> "Value":
        return first.converted("trunc", _FLAG).spread() + self.constant(WORDS, [*range(LANES)])

    @contextmanager
    def loop(self, start: "Value | int", stop: "Value", step: int = 1) -> Iterator["Value"]:
        """LLVM is told not to unroll it, which would only take longer to compile."""
        builder, first, end = self.builder, self.index(start), self.index(stop)
        entry, body, after = (
            builder.block,
            builder.append_basic_block(),
            builder.append_basic_block(),
        )
        builder.cbranch(first.compared("<", end).ir, body, after)
        builder.position_at_end(body)
        index = builder.phi(_INDEX)
        index.add_incoming(first.ir, entry)
        yield Value(self, index)
        following = Value(self, index) + step
        index.add_incoming(following.ir, builder.block)
        branch = builder.cbranch(following.compared("<", end).ir, body, after)
        module = builder.module  # a loop's metadata must start with itself
        hints = ir.values.MDValue(module, [], name=str(len(module.metadata)))
        hints.operands = hints, module.add_metadata(["llvm.loop.unroll.disable"])
        branch.set_metadata("llvm.loop", hints)
        builder.position_at_end(after)


class Value:
    """A number or a vector. A Python number in an operation takes the other side's type."""

    def __init__(self, code: Code, value: Any) -> None:
        self.code, self.ir, self.type = code, value, value.type
        self._is_float = getattr(self.type, "element", self.type) == ir.FloatType()

    def _like(self, other: "Value | float") -> "Value":
        return other if isinstance(other, Value) else self.code.constant(self.type, other)

    def apply(self, instruction: str, other: "Value | float") -> "Value":
        return Value(
            self.code, getattr(self.code.builder, instruction)(self.ir, self._like(other).ir)
        )

    def converted(self, instruction: str, kind: Any) -> "Value":
        return Value(self.code, getattr(self.code.builder, instruction)(self.ir, kind))

    def __add__(self, other: "Value | float") -> "Value":
        return self.apply("fadd" if self._is_float else "add", other)

    def __sub__(self, other: "Value | float") -> "Value":
        return self.apply("fsub" if self._is_float else "sub", other)

    def __mul__(self, other: "Value | float") -> "Value":
        return self.apply("fmul" if self._is_float else "mul", other)

    def __truediv__(self, other: "Value | float") -> "Value":
        return self.apply("fdiv" if self._is_float else "sdiv", other)

    def times_plus(self, factor: "Value | float", term: "Value | float") -> "Value":
        operands = self, self._like(factor), self._like(term)
        return self.code.call(f"fmuladd.v{LANES}f32", FLOATS, *operands)

    def compared(self, relation: str, other: "Value | float") -> "Value":
        builder = self.code.builder
        compare = builder.fcmp_ordered if self._is_float else builder.icmp_signed
        return Value(self.code, compare(relation, self.ir, self._like(other).ir))

    def at_most(self, other: "Value | float") -> "Value":
        return self.unless(self.compared(">", other), other)

    def at_least(self, other: "Value | float") -> "Value":
        return self.unless(self.compared("<", other), other)

    def unless(self, condition: "Value", other: "Value | float") -> "Value":
        chosen = self.code.builder.select(condition.ir, self._like(other).ir, self.ir)
        return Value(self.code, chosen)

    def across_lanes(self, combine: Callable[["Value", "Value"], "Value"]) -> "Value":
        """The result is in every lane."""
        for distance in (8, 4, 2, 1):
            self = combine(self, self.picked([lane ^ distance for lane in range(LANES)]))
        return self

    def first(self) -> "Value":
        return Value(self.code, self.code.builder.extract_element(self.ir, _FLAG(0)))

    def picked(self, lanes: list[int], following: "Value | None" = None) -> "Value":
        order = ir.Constant(ir.VectorType(_FLAG, len(lanes)), lanes)
        shuffled = self.code.builder.shuffle_vector(self.ir, (following or self).ir, order)
        return Value(self.code, shuffled)

    def spread(self) -> "Value":
        """The number in every lane."""
        blank = ir.VectorType(self.type, LANES)(ir.Undefined)
        first = self.code.builder.insert_element(blank, self.ir, _FLAG(0))
        return Value(self.code, first).picked([0] * LANES)


class Variable:
    """What a loop carries from one pass to the next."""

    def __init__(self, initial: Value) -> None:
        self._code = initial.code
        self._slot = cgutils.alloca_once_value(initial.code.builder, initial.ir)

    @property
    def value(self) -> Value:
        return Value(self._code, self._code.builder.load(self._slot))

    @value.setter
    def value(self, value: Value) -> None:
        self._code.builder.store(value.ir, self._slot)


class Fields:
    """A `structs.Struct`."""

    def __init__(self, code: Code, kind: Any, value: Any) -> None:
        self._code, self._kind, self.ir = code, kind, value

    def __getattr__(self, name: str) -> Any:
        code, kind = self._code, self._kind
        value = code.builder.load(field_address(code.context, code.builder, kind, self.ir, name))
        return code.argument(kind.owner._fields[name].kind, value)


class Array:
    """The last axis must be contiguous wherever lanes are read or written."""

    def __init__(self, code: Code, kind: Any, value: Any) -> None:
        self._code, self.kind, self.ir = code, kind, value
        array = code.context.make_array(kind)(code.context, code.builder, value)
        self.shape, self._strides = (
            [Value(code, number) for number in cgutils.unpack_tuple(code.builder, numbers)]
            for numbers in (array.shape, array.strides)
        )
        self._data = array.data

    def address(self, *position: Value | int) -> Value:
        code, (*outer, last) = self._code, position
        found = self._data
        for index, stride in zip(outer, self._strides, strict=False):
            as_bytes = code.builder.bitcast(found, cgutils.voidptr_t)
            moved = code.builder.gep(as_bytes, [(stride * index).ir], inbounds=True)
            found = code.builder.bitcast(moved, self._data.type)
        return Value(code, code.builder.gep(found, [code.index(last).ir], inbounds=True))

    def starting_at(self, *position: Value | int) -> "Array":
        """A view. A constant position in it costs no arithmetic at run time."""
        view = copy(self)
        view._data = self.address(*position).ir
        return view

    def at(self, *position: Value | int) -> Value:
        return Value(self._code, self._code.builder.load(self.address(*position).ir))

    def lanes(self, *position: Value | int) -> Value:
        kind = ir.VectorType(self._code.context.get_data_type(self.kind.dtype), LANES)
        address = self.address(*position).converted("bitcast", kind.as_pointer())
        return Value(self._code, self._code.builder.load(address.ir, align=1))

    def vectors(self, row: Value, size: Value, fill: float) -> Iterator[tuple[Value, Value]]:
        """(column, lanes) along a row of floats. Past `size` it reads nothing, and has `fill`."""
        code, whole = self._code, size - size.apply("srem", LANES)
        with code.loop(0, whole, LANES) as column:
            yield column, self.lanes(row, column)
        with code.builder.if_then(whole.compared("<", size).ir):
            yield whole, self.lanes_within(row, whole, size, fill)

    def lanes_within(self, row: Value, column: Value, size: Value, fill: float) -> Value:
        code = self._code
        wanted = code.lane_numbers(column - size).compared("<", 0)
        operands = code.constant(_FLAG, 4), wanted, code.constant(FLOATS, fill)
        return code.call(
            f"masked.load.v{LANES}f32.p0", FLOATS, self.address(row, column), *operands
        )

    def padded_vectors(self, row: Value) -> Iterator[tuple[Value, Value]]:
        with self._code.loop(0, self.shape[1], LANES) as column:
            yield column, self.lanes(row, column)

    def put(self, value: Value, *position: Value | int) -> None:
        address = self.address(*position).converted("bitcast", value.type.as_pointer())
        self._code.builder.store(value.ir, address.ir, align=1)

    def prefetch(self, *position: Value | int) -> None:
        """Ask for memory ahead of its use. Search scatters a batch's rows, so the processor
        cannot guess them."""
        read, nearest_cache, data = (self._code.constant(_FLAG, flag) for flag in (0, 3, 1))
        address = self.address(*position).converted("bitcast", cgutils.voidptr_t)
        self._code.call("prefetch.p0", ir.VoidType(), address, read, nearest_cache, data)

    def prefetch_row(self, row: Value) -> None:
        with self._code.loop(0, self.shape[1], LANES) as column:
            self.prefetch(row, column)


@generated
def prefetch_row(code: Code, table: Array, row: Value) -> None:
    """Start to load one row of `table` (rows, width) into the cache."""
    table.prefetch_row(row)


@generated
def fill_row(code: Code, table: Array, row: Value, number: Value) -> None:
    """`table[row] = number`, in a padded table."""
    with code.loop(0, table.shape[1], LANES) as column:
        table.put(number.spread(), row, column)
