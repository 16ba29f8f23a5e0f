"""The one Numba configuration that every compiled function shares."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, TypeVar, cast

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

from hbparse.network.kernels.cache import KernelCache
from hbparse.network.kernels.structs import numba_type

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile `function` on first use and keep the machine code on disk."""
    return _compile(function, fastmath=set(), counted=True)


def inner_loop(function: Function) -> Function:
    """For hot code that neither makes nor returns arrays. It skips reference counting, and may
    fuse a multiplication with an addition."""
    return _compile(function, fastmath={"contract"}, counted=False)


def inner_sum(function: Function) -> Function:
    """Like `inner_loop`, but also free to reorder, which a sum or a maximum needs to vectorise."""
    return _compile(function, fastmath={"reassoc", "contract", "nnan", "nsz"}, counted=False)


@cache
def address_of(kernel: Any) -> int:
    """Of its machine code, which `generated.Code.call_kernel` calls."""
    result = _as_annotated(kernel)
    address: int = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    assert address
    return address


def direct(kernel: Function) -> Function:
    """For a kernel that takes only structs and numbers. A call then skips Numba's search for its
    arguments' types, which would take longer than many kernels do."""
    return cast(Function, _as_annotated(kernel).entry_point)


direct = cache(direct)  # as a decorator, it would lose the types


@cache
def _as_annotated(kernel: Any) -> Any:
    """Its arguments must be annotated as a struct's fields are."""
    hints = kernel.py_func.__annotations__
    kernel.compile(kinds := tuple(numba_type(hints[name]) for name in hints if name != "return"))
    return kernel.overloads[kinds]


def _compile(function: Function, fastmath: set[str], counted: bool) -> Function:
    # NumPy's error model drops the zero-division checks that would stop loops vectorising.
    options = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    options |= {"_nrt": counted, "fastmath": fastmath or False}
    kernel = _Kernel(function, {}, options)
    kernel._cache = KernelCache(function, f"{sorted(fastmath)} {counted}")
    return cast(Function, kernel)


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """Other kernels call a copy that Python cannot call, which is far quicker to compile."""

    def _compilation_chain_init_hook(self) -> None:
        """Numba would search every installed package for extensions, which no kernel uses."""

    @cached_property
    def _callee(self) -> "_Callee":
        options = self.targetoptions | {"no_cpython_wrapper": True}
        return _Callee(self.py_func, {}, options, pipeline_class=_CalleeCompiler)

    @property
    def _numba_type_(self) -> Any:
        return self._callee._numba_type_


class _Callee(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba would compile it anew for each constant that it is given."""
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)

    def add_overload(self, result: Any) -> None:
        self.overloads[tuple(result.signature.args)] = result


class _CalleeCompiler(Compiler):  # type: ignore[misc]
    """It stops short of machine code, since each caller compiles the callee's code with its own."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        context = self.state.targetctx
        self.state.flags.no_compile = True
        self.state.library = _LinkedOnly(context.codegen(), function.__qualname__)
        result = super().compile_extra(function)._replace(entry_point=object())
        context.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


class _LinkedOnly(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """The caller's passes do."""

    def _finalize_final_module(self) -> None:
        self._finalized = True
