"""Objects that kernels take by address, so that a call costs the same however much they hold.

Numba unpacks a tuple's arrays on every call, and copies them into every call that follows.
"""

import ctypes
import struct
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from numba import extending, from_dtype, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numpy.typing import NDArray

from hbparse.arrays import Bools, Float32s, Float64s, Int64s
from hbparse.network.kernels.stamps import digest

_NUMBERS = {int: (types.int64, "q"), float: (types.float64, "d")}


class ArrayOf(NamedTuple):
    """Declares a field, as in `Annotated[Int32s, ArrayOf(np.int32)]`."""

    dtype: Any
    axes: int = 1


Matrix = Annotated[Float32s, ArrayOf(np.float32, 2)]
Rows = Annotated[Int64s, ArrayOf(np.int64)]
RowTable = Annotated[Int64s, ArrayOf(np.int64, 2)]
Doubles = Annotated[Float64s, ArrayOf(np.float64)]
Flags = Annotated[Bools, ArrayOf(np.bool_)]


class Struct:
    """Kernels see the annotated attributes: numbers, contiguous arrays and other structs.

    They may assign to the numbers. One that was never set is zero, or an empty array. A name in
    quotes stands for the class itself. A field of type `Struct` can only be passed on.
    """

    __slots__ = ("__dict__", "_address")
    _numba_type_: ClassVar[Any]
    _fields: ClassVar[dict[str, "_Number | _Reference"]]
    _size: ClassVar[int]
    _bytes: memoryview
    _address: int

    def __init_subclass__(cls) -> None:
        if hints := cls.__annotations__:
            cls._numba_type_, cls._fields, cls._size = StructType(cls, _layout(cls)), {}, 0
            for name, hint in hints.items():
                kind = _Number if hint in _NUMBERS else _Reference
                cls._fields[name] = kind(name, cls if isinstance(hint, str) else hint, cls._size)
                cls._size += cls._fields[name].layout.size
                setattr(cls, name, cls._fields[name])

    def __new__(cls, *arguments: Any, **named: Any) -> Any:
        self, memory = super().__new__(cls), np.zeros(cls._size, np.uint8)
        self._bytes, self._address = memory.data, _data_address(memory)
        return self

    def __init__(self, *values: Any) -> None:
        """A value for each field, in order."""
        for name, value in zip(self._fields, values, strict=True):
            setattr(self, name, value)


def _data_address(array: NDArray[Any]) -> int:
    """`array.ctypes.data`, but far sooner. NumPy's ABI has it just after Python's header."""
    return ctypes.c_ssize_t.from_address(id(array) + object.__basicsize__).value


def numba_type(hint: Any) -> Any:
    """Of a field that is declared so."""
    if hint in _NUMBERS:
        return _NUMBERS[hint][0]
    if isinstance(hint, type) and issubclass(hint, Struct):
        return types.voidptr if hint is Struct else hint._numba_type_
    dtype, axes = hint.__metadata__[0]
    return types.Array(from_dtype(np.dtype(dtype)), axes, "C")


def _layout(cls: type) -> str:
    """It goes into the type's name, so that saved code is never run on another layout."""
    hints = cls.__annotations__.items()
    fields = [(name, hint if isinstance(hint, str) else numba_type(hint)) for name, hint in hints]
    return digest(repr(fields).encode())


class _Number:
    def __init__(self, name: str, hint: type, offset: int) -> None:
        self.kind, self.offset = numba_type(hint), offset
        self.layout = struct.Struct(_NUMBERS[hint][1])

    def __get__(self, owner: Struct | None, _: type) -> Any:
        return self if owner is None else self.layout.unpack_from(owner._bytes, self.offset)[0]

    def __set__(self, owner: Struct, value: float) -> None:
        self.layout.pack_into(owner._bytes, self.offset, value)


class _Reference:
    """It has no `__get__`, so Python reads the value straight from the owner's `__dict__`."""

    def __init__(self, name: str, hint: Any, offset: int) -> None:
        self._name, self.kind, self.offset = name, numba_type(hint), offset
        self._array = hint.__metadata__[0] if isinstance(self.kind, types.Array) else None
        self.layout = struct.Struct(f"{5 + 2 * self.kind.ndim}q" if self._array else "q")

    def __set__(self, owner: Struct, value: Any) -> None:
        if self._array:  # as Numba lays out an array that it does not own
            assert (value.dtype, value.ndim) == self._array
            assert value.flags.c_contiguous
            words = 0, 0, value.size, value.itemsize, _data_address(value)
            self.layout.pack_into(owner._bytes, self.offset, *words, *value.shape, *value.strides)
        else:
            assert self.kind in (value._numba_type_, types.voidptr)
            self.layout.pack_into(owner._bytes, self.offset, value._address)
        vars(owner)[self._name] = value


class StructType(types.Type):  # type: ignore[misc]
    def __init__(self, owner: type[Struct], layout: str) -> None:
        self.owner = owner
        super().__init__(f"{owner.__name__}_{layout}")


extending.register_model(StructType)(extending.models.OpaqueModel)


@extending.infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, kind: StructType, name: str) -> Any:
        return kind.owner._fields[name].kind


def field_address(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    field = kind.owner._fields[name]
    pointer = context.get_value_type(field.kind).as_pointer()
    return builder.bitcast(cgutils.gep(builder, value, field.offset), pointer)


def _get(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    return builder.load(field_address(context, builder, kind, value, name))


def _set(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    kind, given = signature.args
    number = context.cast(builder, values[1], given, kind.owner._fields[name].kind)
    builder.store(number, field_address(context, builder, kind, values[0], name))


def _unbox(kind: Any, owner: Any, code: Any) -> Any:
    """It reads the one slot, since looking an attribute up by its name would take longer than most
    kernels do."""
    slot = cgutils.pointer_add(code.builder, owner, object.__basicsize__, owner.type.as_pointer())
    return extending.NativeValue(code.pyapi.long_as_voidptr(code.builder.load(slot)))


extending.lower_getattr_generic(StructType)(_get)
extending.lower_setattr_generic(StructType)(_set)
extending.unbox(StructType)(_unbox)
