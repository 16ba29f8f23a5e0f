"""The arc and label scores of a batch of tokens."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Float32s, Float64s, Int64s
from hbparse.io.conll.batch import bounds_of
from hbparse.network.backends.interface import Reading
from hbparse.network.kernels.activations import log_softmax
from hbparse.network.kernels.jit import compiled, inner_loop
from hbparse.network.kernels.ranking import empty_ranking
from hbparse.network.kernels.reductions import NONE, dot, next_largest_among
from hbparse.network.kernels.tables import empty_table
from hbparse.network.model.tokens import Tokens

RANKED_HEADS, NEARBY = 4, 8


class Ranking(NamedTuple):
    """Each word's best heads. Where it has too few, the guard follows, at -inf."""

    heads: Int64s  # (tokens, RANKED_HEADS), best first
    scores: Float32s  # of those arcs
    nearby: Float32s  # (tokens, 2 * NEARBY): the scores of its heads from NEARBY tokens before it
    dependents: Int64s  # one token's after another's: the words that rank it, but not last
    offsets: Int64s  # (tokens + 1,): where each token's `dependents` start


class ArcScores:
    def __init__(self, reading: Reading, tokens: Tokens, label_count: int) -> None:
        self.reading, self._tokens, self.label_count = reading, tokens, label_count
        self.as_head, self.as_dependent = map(np.ascontiguousarray, reading.arc_factors())

    @cached_property
    def ranking(self) -> Ranking:
        tokens, count = self._tokens, len(self.as_head)
        (heads, scores), nearby = empty_ranking(count, RANKED_HEADS), empty_table(count, 2 * NEARBY)
        scratch = np.empty((1, tokens.lengths.max() + 1), np.float32)
        _rank_heads(heads, scores, nearby, self.as_head, self.as_dependent, tokens.roots, scratch)
        ranked = heads[:, :-1].ravel()
        offsets = bounds_of(np.bincount(ranked, minlength=count))
        dependents = ranked.argsort(kind="stable") // (RANKED_HEADS - 1)
        return Ranking(heads, scores, nearby, dependents, offsets)

    def nodes(self, sentence: int) -> Int64s:
        """A sentence's tokens in the order that `decoders.graph` numbers them: ROOT first."""
        nodes = np.arange(self._tokens.starts[sentence] - 1, self._tokens.roots[sentence])
        nodes[0] = self._tokens.roots[sentence]
        return nodes

    def matrix(self, nodes: Int64s) -> Float64s:
        """log p(head | word) for one sentence's `nodes`, as `decoders.graph` takes scores."""
        return _log_probabilities(self.as_head, self.as_dependent, nodes)

    def label_log_probabilities(self, heads: Int64s, dependents: Int64s) -> Float32s:
        return log_softmax(self.reading.label_logits(heads, dependents)[:, : self.label_count])


@inner_loop
def _rank_heads(
    heads: Int64s, scores: Float32s, nearby: Float32s, as_head: Float32s, as_dependent: Float32s,
    roots: Int64s, of_word: Float32s,
) -> None:  # fmt: skip
    """Fill those parts of a `Ranking`. The factors are (tokens, size), and `of_word` (1, any
    sentence's tokens) is scratch."""
    first = 1
    for root in roots:
        for word in range(first, root):
            for head in range(first, root + 1):
                of_word[0, head - first] = score = dot(as_head, as_dependent, head, word)
                if 0 <= head - word + NEARBY < 2 * NEARBY:
                    nearby[word, head - word + NEARBY] = score
            of_word[0, word - first], column = -np.inf, NONE
            for rank in range(RANKED_HEADS):
                column = next_largest_among(of_word, 0, column, root + 1 - first)
                if column == NONE:
                    break
                heads[word, rank], scores[word, rank] = first + column, of_word[0, column]
        first = root + 1


@compiled
def _log_probabilities(as_head: Float32s, as_dependent: Float32s, nodes: Int64s) -> Float64s:
    """(nodes, nodes): log p(head | word), by head and then word. The factors are (tokens, size),
    and `nodes` (nodes,) are one sentence's tokens."""
    scores = np.empty((len(nodes), len(nodes)))
    for word in range(len(nodes)):
        best, total = -np.inf, 0.0
        for head in range(len(nodes)):
            score = dot(as_head, as_dependent, nodes[head], nodes[word])
            scores[head, word] = score if word and head != word else -np.inf
            best = max(best, scores[head, word])
        if word:
            for head in range(len(nodes)):
                total += math.exp(scores[head, word] - best)
            for head in range(len(nodes)):
                scores[head, word] -= best + math.log(total)
    return scores
