"""Memory that one batch's tables hand on to the next's.

`malloc` gives large blocks back to the system, and in a virtual machine, touching fresh pages for
every batch can take a sixth of the parsing time.
"""

import threading
import weakref
from functools import cache

import numpy as np

from hbparse.arrays import Bytes

_SMALLEST, _ARENA_BYTES = 1 << 19, 1 << 28
_taken: dict[int, int] = {}  # the end of each stretch of the arena that is in use, by its start
_lock = threading.Lock()  # a finaliser could not safely take it, and need not


def empty_bytes(count: int) -> Bytes:
    """A large block is reused once this array and all its views are gone. It is the first gap that
    fits, so that the arena's far end is never touched."""
    if count < _SMALLEST or not _lock.acquire(blocking=False):
        return np.empty(count, np.uint8)
    try:
        start = 0
        for low, high in sorted(_taken.copy().items()):
            if low - start >= count:
                break
            start = high
        if start + count > _ARENA_BYTES:
            return np.empty(count, np.uint8)
        _taken[start] = start + count
    finally:
        _lock.release()
    array = np.frombuffer(_arena(), np.uint8, count, start)
    weakref.finalize(array, _taken.pop, start).atexit = False
    return array


@cache
def _arena() -> memoryview:
    """A memoryview, since NumPy would make views refer to an underlying array instead."""
    return np.empty(_ARENA_BYTES, np.uint8).data
