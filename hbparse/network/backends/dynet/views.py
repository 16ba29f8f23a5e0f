"""NumPy arrays over DyNet's own memory.

DyNet's methods pass every number through a Python float, which takes longer than the arithmetic
of a training step. So this reads the addresses out of its objects, whose layout is why setup.cfg
caps its version. An address is used only if the shape that is stored beside it is the right one.
"""

import ctypes
import math
import struct
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from hbparse.arrays import Float32s
from hbparse.errors import HbparseError
from hbparse.network.backends.dynet.runtime import Expression, dy

# `dynet::Tensor`: seven sizes, how many of them count, the batch's size, and the numbers' address.
_TENSOR = struct.Struct("7IIIPPi0P")
_TENSOR_IN_WRAPPER = object.__basicsize__ + struct.calcsize("P")  # after Cython's methods
_STORAGE_IN_WRAPPER = dy.Expression.__basicsize__  # the first field of a parameter's own
_NAME_BYTES = 8, 24, 32  # of a `std::string`, by library


class Views(NamedTuple):
    """Of a parameter, and valid while it lives. A matrix is transposed; a table is not."""

    values: Float32s
    gradient: Float32s  # adding to it is what a backward pass does


def node_view(node: Expression) -> Float32s:
    """(batch, size): the node's value, until the graph is renewed. What is written here is what
    the nodes after it read."""
    (sizes, batch), tensor = node.dim(), node.tensor_value()
    return _view(id(tensor) + _TENSOR_IN_WRAPPER, sizes, batch).reshape(batch, -1)


def parameter_views(parameter: Any) -> Views:
    shape = parameter.shape()
    sizes = shape[::-1] if isinstance(parameter, dy.LookupParameters) else shape
    first = _storage(parameter) + _tensors_in_storage()
    return Views(*(_view(at, sizes).reshape(sizes[::-1]) for at in (first, first + _TENSOR.size)))


def _storage(parameter: Any) -> int:
    return ctypes.c_size_t.from_address(id(parameter) + _STORAGE_IN_WRAPPER).value


@cache
def _tensors_in_storage() -> int:
    """The values and the gradient come after the class's methods, the name and the shape."""
    collection, sizes = dy.ParameterCollection(), (3, 5)
    probe = collection.add_parameters(sizes, init=0)
    for name_bytes in _NAME_BYTES:
        offset = struct.calcsize(f"P{name_bytes}x9I0P")
        if all(_numbers(_storage(probe) + offset + n * _TENSOR.size, sizes, 1) for n in (0, 1)):
            return offset
    raise _unknown_layout()


def _view(tensor: int, sizes: tuple[int, ...], batch: int = 1) -> Float32s:
    if not (address := _numbers(tensor, sizes, batch)):
        raise _unknown_layout()
    interface = {"data": (address, False), "shape": (math.prod(sizes) * batch,), "typestr": "f4"}
    return np.asarray(_Memory(interface))


class _Memory:
    def __init__(self, interface: dict[str, Any]) -> None:
        self.__array_interface__ = interface


def _numbers(tensor: int, sizes: tuple[int, ...], batch: int) -> int:
    """Their address, or 0 if no tensor of that shape lies at `tensor`."""
    *found, axes, elements, address, _, _ = _TENSOR.unpack(ctypes.string_at(tensor, _TENSOR.size))
    return int(address) if (tuple(found[:axes]), elements) == (sizes, batch) else 0


def _unknown_layout() -> HbparseError:
    return HbparseError("hbparse cannot use this build of DyNet; install dynet38 2.2 from a wheel")
