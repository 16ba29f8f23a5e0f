"""Learning to parse from tags alone, by EM over all trees (McDonald and Satta 2007).

A head generates each dependent's side and tag; given those and the head, the dependent has a
distance. A fixed bias multiplies each arc's probability. The expected counts are matrix-tree
marginals, so the likelihood never falls.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Float64s, Int8s, Int64s
from hbparse.decoders.graph.matrix_tree import marginals

_DISTANCES = 8  # the last stands for all longer ones
_LENGTH_BIAS = 1.0  # on the logarithm of an arc's length
_LEAST_PROBABILITY = 1e-12  # for the arcs of sentences that EM has not seen


class TagModel(NamedTuple):
    """A sentence is its tags' numbers, ROOT's first. That one is 0."""

    bias: Float64s  # (head's tag, side, dependent's tag), as a logarithm
    dependents: Float64s  # (tags, 2, tags): p(side, dependent's tag | head's tag)
    distances: Float64s  # (tags, 2, distances): p(distance | dependent's tag, side), under words

    def scores(self, tags: Int64s) -> Float64s:
        arcs, lengths = _arcs(tags)
        of_distance = self.distances[arcs[2], arcs[1], lengths.clip(1, _DISTANCES) - 1]
        of_distance[0], lengths[0] = 1, 1
        probabilities = np.maximum(self.dependents[arcs] * of_distance, _LEAST_PROBABILITY)
        scores: Float64s = np.log(probabilities) + self.bias[arcs]
        scores -= _LENGTH_BIAS * np.log(lengths.clip(1))
        scores[:, 0] = scores[np.diag_indices(len(tags))] = -np.inf
        return scores


def expectation_maximisation(
    sentences: Sequence[Int64s], bias: Float64s
) -> Iterator[tuple[float, TagModel]]:
    """Ever better models from a uniform one, each with its log-likelihood."""
    dependents, distances = np.ones(bias.shape), np.ones((len(bias), 2, _DISTANCES))
    while True:
        model = TagModel(bias, _normalised(dependents, (1, 2)), _normalised(distances, (2,)))
        dependents, distances, likelihood = (
            np.zeros(dependents.shape),
            np.zeros(distances.shape),
            0.0,
        )
        for tags in sentences:
            (arcs, lengths), (expected, log_total) = _arcs(tags), marginals(model.scores(tags))
            np.add.at(dependents, arcs, expected)
            cells = arcs[2][1:], arcs[1][1:], lengths[1:].clip(1, _DISTANCES) - 1
            np.add.at(distances, cells, expected[1:])
            likelihood += log_total
        yield likelihood, model


def _arcs(tags: Int64s) -> tuple[tuple[Int64s, Int8s, Int64s], Int64s]:
    """By head and word: the head's tag, the word's side and its tag; and the arc's length."""
    heads, words = np.indices((len(tags), len(tags)))
    return (tags[heads], (words > heads).view(np.int8), tags[words]), abs(words - heads)


def _normalised(counts: Float64s, axes: tuple[int, ...]) -> Float64s:
    totals = counts.sum(axis=axes, keepdims=True)
    probabilities: Float64s = counts / np.where(totals, totals, 1)
    return probabilities
