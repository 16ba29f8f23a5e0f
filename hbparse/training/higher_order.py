"""The sibling and grandparent scorers' losses: pseudo-likelihood, on top of the lower orders.

Each word chooses among its likeliest heads with the rest of the gold tree held in place, which
is the very choice that hill-climbing makes when it parses. The lower orders' scores are constants
here, so that each order still works without those above it.
"""

import numpy as np

from hbparse.arrays import Float32s, Int32s, Int64s
from hbparse.decoders.graph.siblings import adjacent_siblings
from hbparse.decoders.graph.walks import closes_cycle
from hbparse.network.backends.dynet.constants import constant
from hbparse.network.backends.dynet.layers import as_rows, pick
from hbparse.network.backends.dynet.runtime import Expression, dy
from hbparse.network.kernels.jit import compiled
from hbparse.training.minibatch import Minibatch

_CANDIDATES = 4
_FORBIDDEN = -1e4


class HeadChoices:
    """Each method adds an order to the scores, and returns its loss."""

    def __init__(self, batch: Minibatch, arcs: Float32s) -> None:
        """`arcs` holds each word's first-order scores for its sentence's tokens, in order."""
        words, everyone = batch.words, np.arange(len(batch.words))
        self._first, self._root = batch.states["first"][words], batch.states["root"][words]
        ranking = arcs.copy()
        ranking[everyone, words - self._first] = -np.inf
        ranking[everyone, batch.heads - self._first] = np.inf  # so the gold head is candidate 0
        chosen = np.argsort(-ranking, axis=1, kind="stable")[:, :_CANDIDATES]
        self._batch, self._token_count = batch, len(batch.tokens.types)
        self._heads = np.minimum(self._first[:, None] + chosen, self._root[:, None])
        self._words = np.repeat(words, chosen.shape[1])
        self._head_of = np.full(self._token_count, -1)
        self._head_of[words] = batch.heads
        self._scores = np.take_along_axis(arcs, chosen, axis=1)
        self._scores += _FORBIDDEN * (self._heads == words[:, None])

    def sibling_loss(self, factors: list[Expression]) -> Expression:
        heads, words, count = self._heads, self._words, self._token_count
        inner, outer = _neighbours(self._head_of, self._batch.words, self._first, self._root, heads)
        as_head, as_sibling, as_no_sibling, as_dependent = factors
        as_dependent = dy.concatenate_to_batch([as_dependent, dy.zeros(as_dependent.dim()[0])])
        as_inner = dy.concatenate_to_batch([as_sibling, as_no_sibling])
        inner_factor = pick(as_inner, np.where(inner < 0, count + heads, inner).ravel())
        outer_factor = pick(as_dependent, np.where(outer < 0, count, outer).ravel())
        # The word gains an inner sibling, and replaces it as the sibling of the next child out.
        change = dy.cmult(inner_factor, pick(as_dependent, words))
        change += dy.cmult(pick(as_sibling, words) - inner_factor, outer_factor)
        return self._loss(self._unless_root(dy.dot_product(pick(as_head, heads.ravel()), change)))

    def grandparent_loss(self, factors: list[Expression]) -> Expression:
        heads, words = self._heads.ravel(), self._words
        self._scores += _FORBIDDEN * closes_cycle(self._head_of, self._batch.words, self._heads)
        as_grandparent, as_head, as_dependent = factors
        above = dy.cmult(pick(as_grandparent, self._head_of[heads].clip(0)), pick(as_head, heads))
        # The head also becomes the grandparent of each of the word's children.
        below = dy.cmult(as_head, self._summed_over_children(as_dependent))
        gains = self._unless_root(dy.dot_product(above, pick(as_dependent, words)))
        return self._loss(gains + dy.dot_product(pick(as_grandparent, heads), pick(below, words)))

    def _summed_over_children(self, vectors: Expression) -> Expression:
        """As differences of running sums over the words, sorted by their heads."""
        (size,), count = vectors.dim()[0], len(self._batch.words)
        order = np.argsort(self._batch.heads, kind="stable")
        columns = dy.reshape(pick(vectors, self._batch.words[order]), (size, count), batch_size=1)
        running = dy.cumsum(dy.concatenate_cols([dy.zeros((size, 1)), columns]), 1)
        running = dy.reshape(running, (size,), batch_size=count + 1)
        edges = np.searchsorted(self._batch.heads[order], np.arange(self._token_count + 1))
        return pick(running, edges[1:]) - pick(running, edges[:-1])

    def _unless_root(self, gains: Expression) -> Expression:
        return dy.cmult(gains, constant((self._heads != self._root[:, None]).reshape(-1, 1)))

    def _loss(self, gains: Expression) -> Expression:
        count, width = self._heads.shape
        scores = dy.reshape(gains, (width,), batch_size=count) + constant(self._scores)
        self._scores = as_rows(scores)
        losses = dy.pickneglogsoftmax_batch(scores, [0] * count)
        return dy.sum_batches(pick(losses, np.flatnonzero(self._batch.knows_head)))


@compiled
def _neighbours(
    head_of: Int64s, words: Int64s, first: Int32s, root: Int32s, candidates: Int64s
) -> tuple[Int64s, Int64s]:
    """The inner and the outer sibling, both (words, k), that each word would have under each of its
    `candidates` (words, k).

    `head_of` (tokens,) is the gold tree. `words`, and their sentences' `first` and `root`, are
    (words,).
    """
    inner, outer = np.empty(candidates.shape, np.int64), np.empty(candidates.shape, np.int64)
    for i in range(len(words)):
        for k in range(candidates.shape[1]):
            found = adjacent_siblings(head_of, candidates[i, k], words[i], first[i], root[i])
            inner[i, k], outer[i, k] = found
    return inner, outer
