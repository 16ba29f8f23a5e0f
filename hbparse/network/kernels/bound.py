"""A kernel together with its first argument, which compiled code can call as Python does."""

from typing import Any

from hbparse.network.kernels.generated import Code, generated
from hbparse.network.kernels.jit import address_of
from hbparse.network.kernels.structs import Struct


class BoundKernel(Struct):
    """The kernel's arguments must be annotated as a struct's fields are. It returns nothing."""

    kernel_address: int
    owner: Struct

    def __init__(self, kernel: Any, owner: Struct) -> None:
        self._kernel, self.owner, self.kernel_address = kernel, owner, address_of(kernel)

    def __call__(self, *arguments: Any) -> None:
        self._kernel(self.owner, *arguments)


@generated
def call_bound(code: Code, bound: Any, *arguments: Any) -> None:
    """For other kernels. The arguments must have exactly the types that the kernel declares."""
    code.call_kernel(bound.kernel_address, bound.owner, *arguments)
