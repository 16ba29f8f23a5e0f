"""Checksums of all that goes into a kernel's machine code, so that no other edit recompiles it.

Numba compiles a function's bytecode, freezes the globals that it reads, and links in the kernels
and the vector code that it calls. The plain Python that vector code calls is in this folder.
"""

import hashlib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic
from numba.core.types.containers import BaseNamedTuple

_CONSTANTS = (int, float, str, bytes, tuple, np.generic, np.dtype, type(None))


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


@cache
def folder_stamp() -> str:
    """Of this folder's source, which every kernel depends on."""
    paths = sorted(Path(__file__).parent.glob("*.py"))
    return digest(b"".join(path.read_bytes() for path in paths))


@cache
def kernel_stamp(function: Callable[..., Any], flavour: str) -> str:
    """Of the function's bytecode, and of each global that it reads. Line numbers do not count.

    `flavour` names the compiler options that it has.
    """
    code, scope = function.__code__, function.__globals__
    names = sorted(set(_names_in(code)))
    values = [(name, _described(scope[name], names)) for name in names if name in scope]
    return digest(repr((flavour, _bytecode(code), function.__defaults__, values)).encode())


def signature_stamp(kind: Any) -> str:
    """Numba's own text for a named tuple leaves out its fields, whose order matters."""
    if isinstance(kind, BaseNamedTuple):
        return _described(kind.instance_class, []) + signature_stamp(kind.types)
    return f"({','.join(map(signature_stamp, kind))})" if isinstance(kind, tuple) else repr(kind)


def _names_in(code: CodeType) -> Iterator[str]:
    """Globals and attributes alike."""
    yield from code.co_names
    for constant in code.co_consts:
        yield from _names_in(constant) if isinstance(constant, CodeType) else ()


def _bytecode(code: CodeType) -> tuple[Any, ...]:
    constants = [_bytecode(c) if isinstance(c, CodeType) else c for c in code.co_consts]
    return code.co_code, code.co_names, code.co_varnames, constants


def _described(value: Any, attributes: list[str]) -> str:
    if isinstance(value, Dispatcher):
        return kernel_stamp(value.py_func, vars(value)["_cache"].flavour)
    if isinstance(value, _Intrinsic):
        write = vars(value)["__wrapped__"]
        is_here = write.__module__.startswith(f"{__package__}.")
        return write.__name__ if is_here else kernel_stamp(write, "generated")
    if isinstance(value, _CONSTANTS):
        return repr(value)
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{digest(value.tobytes())}"
    if isinstance(value, ModuleType):
        ours = vars(value) if value.__name__.startswith("hbparse") else {}
        found = [_described(ours[name], []) for name in attributes if name in ours]
        return f"{value.__name__}{found}"
    name = getattr(value, "__name__", type(value).__name__)
    return f"{getattr(value, '__module__', '')}.{name}{getattr(value, '_fields', '')}"
