"""How far a tree is from projective. Sets of words are the bits of an integer."""

from collections.abc import Sequence
from itertools import combinations


def block_count(words: int) -> int:
    """Of unbroken runs."""
    return (words & ~(words << 1)).bit_count()


def interleave(one: int, other: int) -> bool:
    """Whether two sets with no word in common run a … b … a … b."""
    if one & -one > other & -other:
        one, other = other, one
    later = one & -(other & -other)  # after the other's first word
    return 0 < later & -later < other


def yields(heads: Sequence[int]) -> list[int]:
    """Each node's descendants, and itself. `heads[0]` is ROOT's."""
    found = [1 << node for node in range(len(heads))]
    missing = [0] * len(heads)
    for head in heads[1:]:
        missing[head] += 1
    ready = [word for word in range(1, len(heads)) if not missing[word]]
    for word in ready:
        head = heads[word]
        found[head] |= found[word]
        missing[head] -= 1
        if head and not missing[head]:
            ready.append(head)
    return found


def gap_degree(heads: Sequence[int]) -> int:
    """The most gaps in any word's yield. A projective tree has none."""
    return max(map(block_count, yields(heads))) - 1


def is_well_nested(heads: Sequence[int]) -> bool:
    """No two siblings' yields interleave, which they can only if both have gaps."""
    found = yields(heads)
    gapped = [word for word in range(1, len(heads)) if block_count(found[word]) > 1]
    pairs = combinations(gapped, 2)
    return not any(heads[a] == heads[b] and interleave(found[a], found[b]) for a, b in pairs)


def is_mildly_nonprojective(heads: Sequence[int]) -> bool:
    return gap_degree(heads) <= 1 and is_well_nested(heads)
