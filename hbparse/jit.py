"""The one Numba configuration that every compiled function shares."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# NumPy's error model drops the zero-division checks that would stop loops vectorising.
_OPTIONS: dict[str, Any] = {"cache": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """Compile `function` on first use and keep the machine code on disk."""
    return cast(Function, numba.njit(fastmath=False, **_OPTIONS)(function))


def compiled_sum(function: Function) -> Function:
    """Like `compiled`, but free to reorder additions, which a sum needs to vectorise."""
    return cast(Function, numba.njit(fastmath={"reassoc", "contract"}, **_OPTIONS)(function))
