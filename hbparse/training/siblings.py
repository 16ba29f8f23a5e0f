"""The sibling scorer's loss: pseudo-likelihood, on top of fixed first-order scores.

Each word chooses among its likeliest heads with the rest of the gold tree held in place, which
is the very choice that hill-climbing makes when it parses.
"""

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.backends.dynet.layers import constant, pick
from hbparse.backends.dynet.runtime import Expression, dy
from hbparse.graph.siblings import adjacent_siblings
from hbparse.kernels.jit import compiled
from hbparse.training.minibatch import Minibatch

_CANDIDATES = 4


def sibling_loss(batch: Minibatch, factors: list[Expression], arcs: Floats) -> Expression:
    """`arcs` holds each word's first-order scores for its sentence's tokens, in order."""
    words, token_count = batch.words, len(batch.tokens.types)
    first, root = batch.states["first"][words, None], batch.states["root"][words, None]
    everyone = np.arange(len(words))
    ranking = arcs.copy()
    ranking[everyone, words - first[:, 0]] = -np.inf
    ranking[everyone, batch.heads - first[:, 0]] = np.inf  # so the gold head is candidate 0
    chosen = np.argsort(-ranking, axis=1, kind="stable")[:, :_CANDIDATES]
    candidates = np.minimum(first + chosen, root)
    head_of = np.full(token_count, -1)
    head_of[words] = batch.heads
    inner, outer = _neighbours(head_of, words, first[:, 0], root[:, 0], candidates)

    as_head, as_sibling, as_no_sibling, as_dependent = factors
    zero = dy.zeros(as_dependent.dim()[0])
    as_dependent = dy.concatenate_to_batch([as_dependent, zero])
    as_inner = dy.concatenate_to_batch([as_sibling, as_no_sibling])
    inner_factor = pick(as_inner, np.where(inner < 0, token_count + candidates, inner).ravel())
    outer_factor = pick(as_dependent, np.where(outer < 0, token_count, outer).ravel())
    repeated = np.repeat(words, chosen.shape[1])
    # The word gains an inner sibling, and replaces it as the sibling of the next child outwards.
    change = dy.cmult(inner_factor, pick(as_dependent, repeated))
    change += dy.cmult(pick(as_sibling, repeated) - inner_factor, outer_factor)
    gains = dy.dot_product(pick(as_head, candidates.ravel()), change)
    gains = dy.cmult(gains, constant((candidates != root).reshape(-1, 1)))  # ROOT has no siblings
    first_order = np.take_along_axis(arcs, chosen, axis=1) - 1e4 * (candidates == words[:, None])
    scores = dy.reshape(gains, (chosen.shape[1],), batch_size=len(words)) + constant(first_order)
    return dy.sum_batches(dy.pickneglogsoftmax_batch(scores, [0] * len(words)))


@compiled
def _neighbours(
    head_of: Ints, words: Ints, first: Ints, root: Ints, candidates: Ints
) -> tuple[Ints, Ints]:
    inner, outer = np.empty(candidates.shape, np.int64), np.empty(candidates.shape, np.int64)
    for i in range(len(words)):
        for k in range(candidates.shape[1]):
            found = adjacent_siblings(head_of, candidates[i, k], words[i], first[i], root[i])
            inner[i, k], outer[i, k] = found
    return inner, outer
