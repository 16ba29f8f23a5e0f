"""Compiled kernels on disk. A missing, damaged or unwritable cache costs a recompile, no more.

Numba's own cache watches only a function's file, though the code includes all that it calls; it
also trusts what it reads, and needs a writable folder even to read. This stands in for it, which
is why setup.cfg caps Numba's version. `kernels.stamps` says when saved code is out of date.
"""

import logging
import os
import pickle
import shutil
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
from llvmlite import binding as llvm
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import _nrt_python
from numba.core.serialize import dumps
from numba.misc.appdirs import user_cache_dir

from hbparse.errors import HbparseError
from hbparse.io.writing import write_whole
from hbparse.network.kernels.stamps import digest, folder_stamp, kernel_stamp, signature_stamp

log = logging.getLogger(__name__)
_PACKAGE = Path(__file__).parents[2]
_CHECKSUM_BYTES = 4
compiled_here: dict[str, Path | None] = {}  # by file name: the folder that took it, if any did


class KernelCache(NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], flavour: str) -> None:
        self.flavour = flavour
        self._function, self._name = function, f"{function.__module__}.{function.__qualname__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        _name_runtime_functions()
        name = self._file_name(signature, context.codegen())
        for folder in _folders():
            with suppress(OSError):
                stored = (folder / name).read_bytes()
                code, checksum = stored[:-_CHECKSUM_BYTES], stored[-_CHECKSUM_BYTES:]
                if code and checksum == _checksum(code):
                    return CompileResult._rebuild(context, *pickle.loads(code))
        if not compiled_here:
            log.info("compiling what this command needs for this processor; later runs will not")
        compiled_here[name] = None
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        code = _pickled(result)
        name = self._file_name(signature, result.codegen)
        for folder in _folders():
            with suppress(OSError, HbparseError):
                _make_fresh(folder)
                with write_whole(folder / name) as stream:
                    stream.write(code + _checksum(code))
                compiled_here[name] = folder
                self._remove_outdated(folder)
                return
        _warn_unsaved()

    def _file_name(self, signature: Any, codegen: Any) -> str:
        """`magic_tuple` names the processor and the features that the code may use."""
        tools = numba.__version__, llvmlite.__version__, sys.implementation.cache_tag
        variant = repr((signature_stamp(signature), codegen.magic_tuple(), tools))
        return self._stamped_name() + digest(variant.encode())

    def _stamped_name(self) -> str:
        return f"{self._name}-{kernel_stamp(self._function, self.flavour)}-"

    def _remove_outdated(self, folder: Path) -> None:
        for path in folder.glob(f"{self._name}-*"):
            if not path.name.startswith(self._stamped_name()):
                path.unlink(missing_ok=True)


def _pickled(result: CompileResult) -> bytes:
    """Only what it takes to call the kernel from Python: other kernels link to its `_Callee`."""
    (name, kind, (machine_code, _)), *parts, environments = result._replace(
        type_annotation=None
    )._reduce()
    # In place of its bitcode, which Numba would read through only to find these names.
    names = result.fndesc.llvm_cpython_wrapper_name, result.fndesc.llvm_func_name
    outline = "\n".join(f'define void @"{name}"() {{ ret void }}' for name in names)
    library = name, kind, (machine_code, llvm.parse_assembly(outline).as_bitcode())
    # An empty one is never read, and to load it Numba would import much of its compiler.
    return bytes(dumps((library, *parts, tuple(each for each in environments if each.consts))))


@cache
def _name_runtime_functions() -> None:
    """Those in C. Each kernel has its own copy of the rest, which Numba would compile again."""
    for name, address in _nrt_python.c_helpers.items():
        llvm.add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


@cache
def _folders() -> list[Path]:
    """All are read; the first that can be written takes new code."""
    installation = f"hbparse-{digest(os.fsencode(_PACKAGE))}"
    if numba.config.CACHE_DIR:
        homes = [Path(numba.config.CACHE_DIR, installation)]
    else:
        homes = [_PACKAGE / "__pycache__" / "kernels", Path(user_cache_dir("numba"), installation)]
    return [home / folder_stamp() for home in homes]


def _make_fresh(folder: Path) -> None:
    """Make the folder, and remove those of this installation's earlier sources."""
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        for stale in set(folder.parent.iterdir()) - {folder}:
            shutil.rmtree(stale, ignore_errors=True)


@cache
def _warn_unsaved() -> None:
    log.warning(
        "cannot save compiled code, so the next run will compile again; "
        "set NUMBA_CACHE_DIR to a writable folder with some room"
    )


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_BYTES)
