"""The arc and label scorers' opinions about a batch of tokens."""

import math
from functools import cached_property

import numpy as np

from hbparse.arrays import Floats, Ints, as_int
from hbparse.backends.interface import Reading
from hbparse.kernels.activations import log_softmax
from hbparse.kernels.jit import compiled
from hbparse.kernels.ranking import dot, empty_ranking, offer
from hbparse.model.tokens import Tokens

RANKED_HEADS = 4


class ArcScores:
    def __init__(self, reading: Reading, tokens: Tokens, label_count: int) -> None:
        self.reading, self._tokens, self.label_count = reading, tokens, label_count
        self.as_head, self.as_dependent = reading.arc_factors()

    @cached_property
    def ranking(self) -> tuple[Ints, Floats]:
        """Each word's best heads and their scores, best first; then the guard, at -inf."""
        tokens = self._tokens
        return _rank_heads(self.as_head, self.as_dependent, tokens.starts, tokens.roots)

    def nodes(self, sentence: int) -> Ints:
        """A sentence's tokens in the order that `hbparse.graph` numbers them: ROOT first."""
        nodes = np.arange(self._tokens.starts[sentence] - 1, self._tokens.roots[sentence])
        nodes[0] = self._tokens.roots[sentence]
        return nodes

    def matrix(self, nodes: Ints) -> Floats:
        """log p(head | word) for one sentence's `nodes`, as `hbparse.graph` takes scores."""
        return _log_probabilities(self.as_head, self.as_dependent, nodes)

    def label_log_probabilities(self, heads: Ints, dependents: Ints) -> Floats:
        return log_softmax(self.reading.label_logits(heads, dependents)[:, : self.label_count])


@compiled
def _rank_heads(
    as_head: Floats, as_dependent: Floats, starts: Ints, roots: Ints
) -> tuple[Ints, Floats]:
    heads, scores = empty_ranking(len(as_head), as_int(RANKED_HEADS))
    for sentence in range(len(starts)):
        for word in range(starts[sentence], roots[sentence]):
            for head in range(starts[sentence], roots[sentence] + 1):
                if head != word:
                    offer(heads, scores, word, head, dot(as_head, as_dependent, head, word))
    return heads, scores


@compiled
def _log_probabilities(as_head: Floats, as_dependent: Floats, nodes: Ints) -> Floats:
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
