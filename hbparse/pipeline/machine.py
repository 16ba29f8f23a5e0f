"""How many cores, and how much memory, this process may use. A container may have limits."""

import math
import os
import re
import sys
from pathlib import Path

_GROUP = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    old = _numbers(_GROUP / "cpu/cpu.cfs_quota_us") + _numbers(_GROUP / "cpu/cpu.cfs_period_us")
    quota = _numbers(_GROUP / "cpu.max") or old
    return min(cores or 1, math.ceil(quota[0] / quota[1])) if len(quota) == 2 else cores or 1


def usable_memory() -> float:
    """In bytes. Where the system does not say what is free, it is half of what there is."""
    free = [1024 * size for size in _numbers(Path("/proc/meminfo"), r"MemAvailable: *(\d+)")]
    if not free and hasattr(os, "sysconf"):
        free = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2]
    limits = _numbers(_GROUP / "memory.max") + _numbers(_GROUP / "memory/memory.limit_in_bytes")
    return min([*free, *limits], default=math.inf)


def peak_memory() -> int:
    """Of this process, in bytes; 0 if the system does not say."""
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )


def _numbers(path: Path, pattern: str = r"(?<![-\d])\d+") -> list[int]:
    try:
        return list(map(int, re.findall(pattern, path.read_text())))
    except OSError:
        return []
