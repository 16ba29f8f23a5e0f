"""The one Numba configuration that every compiled function shares."""

import logging
import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys

from hbparse.errors import HbparseError

Function = TypeVar("Function", bound=Callable[..., Any])
log = logging.getLogger(__name__)
_compiled_here: list["_Cache"] = []


def compiled(function: Function) -> Function:
    """Compile `function` on first use and keep the machine code on disk."""
    return _compile(function, fastmath=False, counted=True)


def inner_loop(function: Function) -> Function:
    """For hot code that neither makes nor returns arrays. It skips reference counting, and may
    fuse a multiplication with an addition."""
    return _compile(function, fastmath={"contract"}, counted=False)


def inner_sum(function: Function) -> Function:
    """Like `inner_loop`, but also free to reorder, which a sum or a maximum needs to vectorise."""
    return _compile(function, fastmath={"reassoc", "contract", "nnan", "nsz"}, counted=False)


def had_to_compile() -> bool:
    """Whether this process has found any machine code missing from the disk."""
    return bool(_compiled_here)


def _compile(function: Function, fastmath: bool | set[str], counted: bool) -> Function:
    # NumPy's error model drops the zero-division checks that would stop loops vectorising.
    options = {"error_model": "numpy", "no_cfunc_wrapper": True, "fastmath": fastmath}
    dispatcher = numba.njit(_nrt=counted, **options)(function)
    dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's disk cache, with two changes. This is why setup.cfg caps Numba's version."""

    def __init__(self, function: Callable[..., Any]) -> None:
        try:
            super().__init__(function)
        except RuntimeError:
            cause = "there is no writable folder for compiled code; set NUMBA_CACHE_DIR to one"
            raise HbparseError(cause) from None
        # Numba watches a function's own file only, though its code includes all that it calls.
        self._cache_file._source_stamp = _source_stamp(function.__module__)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import its whole compiler, and SciPy: a third of a cold start.
        rtsys.initialize(context)
        found = self._load_overload(signature, context)
        if found is None:
            if not _compiled_here and sys.stderr.isatty():
                log.info("compiling for this machine; only the first run has to")
            _compiled_here.append(self)
        return found


@cache
def _source_stamp(module_name: str) -> int:
    """A checksum of a module and of the modules whose compiled functions it imports."""
    module = sys.modules[module_name]
    imported = {v.py_func.__module__ for v in vars(module).values() if isinstance(v, Dispatcher)}
    stamp = zlib.crc32(Path(str(module.__file__)).read_bytes())
    return stamp + sum(_source_stamp(name) for name in imported - {module_name})
