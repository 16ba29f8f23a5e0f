"""Lists of strings, numbered by their places."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeVar

UNKNOWN, GUARD, ROOT = range(3)  # the first rows of a table of learned inputs
RESERVED_IDS = 3
Entry = TypeVar("Entry", bound=Hashable)


def extended(known: list[Entry], seen: Iterable[Entry], min_count: int = 1) -> list[Entry]:
    """`known`, then the new entries seen often enough, commonest first."""
    old = set(known)
    counts = Counter(seen).most_common()
    return known + [entry for entry, count in counts if count >= min_count and entry not in old]


def numbered(entries: list[str], start: int = 0) -> dict[str, int]:
    return dict(zip(entries, range(start, start + len(entries)), strict=True))
