"""Adjacent-sibling scores (McDonald and Pereira 2006), kept as low-rank factors.

`factors[role, node]` is a vector. A dependent d of h whose nearest sibling towards h is s scores
the sum of `factors[HEAD, h] * factors[SIBLING, s] * factors[DEPENDENT, d]`. For the child nearest
to h, `factors[NO_SIBLING, h]` stands in for s. ROOT's only child scores nothing.
"""

from hbparse.arrays import Float32s, Int64s
from hbparse.network.kernels.jit import compiled, inner_sum

HEAD, SIBLING, NO_SIBLING, DEPENDENT = range(4)
NONE = -1


@inner_sum
def sibling_score(factors: Float32s, head: int, sibling: int, dependent: int) -> float:
    """`factors` are (4 roles, nodes, size), and `sibling` may be NONE."""
    if head == 0:
        return 0.0
    role, middle = (NO_SIBLING, head) if sibling == NONE else (SIBLING, sibling)
    total = 0.0
    for k in range(factors.shape[2]):
        total += (
            factors[HEAD, head, k] * factors[role, middle, k] * factors[DEPENDENT, dependent, k]
        )
    return total


@compiled
def adjacent_siblings(
    heads: Int64s, head: int, word: int, start: int, stop: int
) -> tuple[int, int]:
    """The children of `head` in [start, stop) just inside and just outside `word`, or NONE.

    `heads` (nodes,) gives each node's head.
    """
    step = 1 if word > head else -1
    inner = outer = NONE
    for other in range(word - step, head, -step):
        if heads[other] == head:
            inner = other
            break
    for other in range(word + step, stop if step > 0 else start - 1, step):
        if heads[other] == head:
            outer = other
            break
    return inner, outer
