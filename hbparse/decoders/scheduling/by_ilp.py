"""The `ilp` decoder: the best tree in which no head has a limited label twice."""

import time
from collections.abc import Callable

import numpy as np

from hbparse import limits
from hbparse.arrays import Float32s, Float64s, Int64s
from hbparse.decoders.graph.full_score import Factors
from hbparse.decoders.graph.ilp import ilp
from hbparse.decoders.graph.pruning import pruned
from hbparse.decoders.scheduling.decoder_options import DecodingOptions
from hbparse.decoders.scheduling.labels import Labelled

_LONGEST_PRUNED_BY_MARGINALS = 200  # words; they take cubic time, which no deadline can cut short
LabelScores = Callable[[Int64s, Int64s], Float32s]  # of arcs, given as heads and words


def within_limits(
    scores: Float64s,
    factors: Factors | None,
    tree: Int64s,
    label_scores: LabelScores,
    classes: Int64s,
    options: DecodingOptions,
) -> Labelled | None:
    """`tree` is a good one, limits aside. Unlikely arcs are tried only if the others fail."""
    deadline, class_count = time.monotonic() + options.time_limit, len(options.at_most_one) + 1
    if len(tree) <= _LONGEST_PRUNED_BY_MARGINALS:
        likely = pruned(scores, options.min_marginal, tree)
    else:
        with np.errstate(divide="ignore"):
            likely = np.where(scores >= np.log(options.min_marginal), scores, -np.inf)
    for allowed in (likely, scores):
        heads, words = _best_arcs(allowed, tree)
        costs = label_scores(heads, words)  # a label costs its distance from the arc's best
        costs -= costs.max(axis=1, keepdims=True, initial=np.finfo(np.float32).min)
        by_class = np.full((*scores.shape, class_count), -np.inf)
        for label_class in range(class_count):
            cost = costs[:, classes == label_class].max(axis=1, initial=-np.inf)
            by_class[heads, words, label_class] = scores[heads, words] + cost
        is_small = _pair_count(heads, words) <= limits.ILP_PARTS
        if solution := ilp(
            by_class, deadline - time.monotonic(), factors if is_small else None, tree
        ):
            costs = label_scores(solution.heads[1:], np.arange(1, len(tree)))
            costs[classes != solution.classes[1:, None]] = -np.inf
            return Labelled(
                solution.heads[1:],
                costs.argmax(axis=1),
                not solution.optimal,
                bool(factors) and not is_small,
            )
    return None


def _pair_count(heads: Int64s, words: Int64s) -> int:
    """About as many as there are sibling and grandparent parts."""
    below, above = (np.bincount(ends, minlength=words.max() + 1) for ends in (heads, words))
    return int((below * (below // 2 + above)).sum())


def _best_arcs(scores: Float64s, tree: Int64s) -> tuple[Int64s, Int64s]:
    """(heads, words): the tree's arcs, and each word's best others, within the limit."""
    ranking, words = scores.copy(), np.arange(1, len(tree))
    ranking[tree[1:], words] = np.inf
    if (count := limits.ILP_ARCS // len(words)) < len(tree):
        np.put_along_axis(ranking, np.argpartition(-ranking, count, axis=0)[count:], -np.inf, 0)
    heads, words = np.nonzero(ranking > -np.inf)
    return heads, words
