"""The arc and label scores of a batch of tokens."""

import math
from functools import cached_property

import numpy as np

from hbparse.arrays import Float32s, Float64s, Int64s
from hbparse.backends.interface import Reading
from hbparse.kernels.activations import log_softmax
from hbparse.kernels.jit import compiled, inner_loop
from hbparse.kernels.ranking import dot, empty_ranking, insert_ranked
from hbparse.model.tokens import Tokens

RANKED_HEADS = 4


class ArcScores:
    def __init__(self, reading: Reading, tokens: Tokens, label_count: int) -> None:
        self.reading, self._tokens, self.label_count = reading, tokens, label_count
        self.as_head, self.as_dependent = reading.arc_factors()

    @cached_property
    def ranking(self) -> tuple[Int64s, Float32s]:
        """Each word's best heads and their scores, best first; then the guard, at -inf."""
        tokens, ranking = self._tokens, empty_ranking(len(self.as_head), RANKED_HEADS)
        _rank_heads(*ranking, self.as_head, self.as_dependent, tokens.starts, tokens.roots)
        return ranking

    def nodes(self, sentence: int) -> Int64s:
        """A sentence's tokens in the order that `hbparse.graph` numbers them: ROOT first."""
        nodes = np.arange(self._tokens.starts[sentence] - 1, self._tokens.roots[sentence])
        nodes[0] = self._tokens.roots[sentence]
        return nodes

    def matrix(self, nodes: Int64s) -> Float64s:
        """log p(head | word) for one sentence's `nodes`, as `hbparse.graph` takes scores."""
        return _log_probabilities(self.as_head, self.as_dependent, nodes)

    def label_log_probabilities(self, heads: Int64s, dependents: Int64s) -> Float32s:
        return log_softmax(self.reading.label_logits(heads, dependents)[:, : self.label_count])


@inner_loop
def _rank_heads(
    heads: Int64s,
    scores: Float32s,
    as_head: Float32s,
    as_dependent: Float32s,
    starts: Int64s,
    roots: Int64s,
) -> None:
    """Fill `ArcScores.ranking`: both (tokens, RANKED_HEADS). The factors are (tokens, size);
    `starts` and `roots` (sentences,) are each one's first and last token."""
    for sentence in range(len(starts)):
        for word in range(starts[sentence], roots[sentence]):
            for head in range(starts[sentence], roots[sentence] + 1):
                if head != word:
                    insert_ranked(heads, scores, word, head, dot(as_head, as_dependent, head, word))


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
