"""How well the cutoff model tells right parses from wrong, and where to set its threshold."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from hbparse.arrays import Bools, Float64s
from hbparse.decoders.scheduling.by_transitions import run_searches, search_settings
from hbparse.decoders.scheduling.encoded import EncodedBatch
from hbparse.decoders.scheduling.forest import SearchTree
from hbparse.decoders.search.backtrack import backtrack
from hbparse.decoders.search.scorer import Judge, Request
from hbparse.evaluation.trials import gold_batches, mark_leaf
from hbparse.io.conll.treebank import GoldTree
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions

_LAS_TO_SPARE = 0.05
_SHARE_TO_REACH = 0.75  # of plain backtracking's predictions
_THRESHOLDS = (*(n / 100 for n in range(50, 100)), 0.995, 0.999, 1.0)


class JudgedLeaf(NamedTuple):
    verdict: float  # the cutoff's probability that it is correct
    score: float
    right_arcs: int
    words: int
    predictions: int  # made so far for this sentence


class JudgedSearch(NamedTuple):
    leaves: list[JudgedLeaf]  # each led when it was found, so the last is the best
    predictions: int


class ThresholdChoice(NamedTuple):
    threshold: float
    share_of_predictions: float
    las_change: float


@dataclass
class CutoffAccuracy:
    """The paper's Table 2: the percentage of greedy parses rightly called correct or wrong."""

    cutoff: float  # at the threshold that suits this question
    cutoff_as_used: float  # at the stored one, which suits search
    majority_class: float
    probability_threshold: float


def judged_searches(
    pipeline: ModelStages, trees: Sequence[GoldTree], b: int | None = None
) -> list[JudgedSearch]:
    """Each sentence's leaves, from backtracking that asks the cutoff but never heeds it."""
    options = ParseOptions(decoder="backtrack", b=b, cutoff=True)
    searches: list[JudgedSearch] = []
    for gold, batch in gold_batches(pipeline, trees, options):
        searches += filter(
            None, run_searches(batch, options, partial(_watch, batch, gold, options))
        )
    return searches


def _watch(
    batch: EncodedBatch, trees: Sequence[GoldTree], options: ParseOptions, tree: SearchTree
) -> Generator[Request, Any, JudgedSearch]:
    settings = replace(search_settings(batch.model, options), cutoff_threshold=math.inf)
    search, leaves, reply = backtrack(tree, settings), list[JudgedLeaf](), None
    while True:
        try:
            request = search.send(reply)
        except StopIteration:
            return JudgedSearch(leaves, tree.predictions)
        reply = yield request
        if isinstance(request, Judge):
            right = mark_leaf(trees[tree.sentence], tree.arcs(request.leaf), batch)
            score = tree.path_scores(request.leaf)[-1]
            leaves.append(JudgedLeaf(reply, score, int(right.sum()), len(right), tree.predictions))


def choose_threshold(searches: list[JudgedSearch]) -> ThresholdChoice:
    """Lower the threshold until it saves enough, or until it would cost too much LAS.

    Dev LAS alone is too noisy a guide: gains and losses cancel far below a safe threshold.
    """
    words = sum(search.leaves[0].words for search in searches)
    right_in_full, predictions_in_full = _replay(searches, math.inf)
    choices: list[ThresholdChoice] = []
    for threshold in reversed(_THRESHOLDS):
        right, predictions = _replay(searches, threshold)
        change = 100 * (right - right_in_full) / words
        if choices and change < -_LAS_TO_SPARE:
            break
        choices.append(ThresholdChoice(threshold, predictions / predictions_in_full, change))
        if choices[-1].share_of_predictions <= _SHARE_TO_REACH:
            break
    return choices[-1]


def _replay(searches: list[JudgedSearch], threshold: float) -> tuple[int, int]:
    """(right arcs, predictions) if backtracking had stopped at `threshold`."""
    right = predictions = 0
    for search in searches:
        accepted = next((leaf for leaf in search.leaves if leaf.verdict >= threshold), None)
        right += (accepted or search.leaves[-1]).right_arcs
        predictions += (accepted or search).predictions
    return right, predictions


def cutoff_accuracy(
    pipeline: ModelStages, test: Sequence[GoldTree], dev: Sequence[GoldTree] | None
) -> CutoffAccuracy:
    """Thresholds come from `dev`; without it, both classifiers cut at a probability of a half."""

    def greedy_parses(trees: Sequence[GoldTree]) -> tuple[Float64s, Float64s, Bools]:
        leaves = [search.leaves[0] for search in judged_searches(pipeline, trees, b=1)]
        verdicts, scores, right, words, _ = np.array(leaves).T
        return verdicts, np.exp(scores), right == words

    def accuracy(values: Float64s, threshold: float) -> float:
        return float(100 * ((values >= threshold) == correct).mean())

    verdicts, probabilities, correct = greedy_parses(test)
    for_verdicts = for_probabilities = 0.5
    if dev is not None:
        dev_verdicts, dev_probabilities, dev_correct = greedy_parses(dev)
        for_verdicts = _best_split(dev_verdicts, dev_correct)
        for_probabilities = _best_split(dev_probabilities, dev_correct)
    return CutoffAccuracy(
        cutoff=accuracy(verdicts, for_verdicts),
        cutoff_as_used=accuracy(verdicts, pipeline.model.tuning.cutoff_threshold),
        majority_class=float(100 * max(correct.mean(), 1 - correct.mean())),
        probability_threshold=accuracy(probabilities, for_probabilities),
    )


def _best_split(values: Float64s, correct: Bools) -> float:
    order = np.argsort(values)
    gains = np.cumsum(np.where(correct[order], 1, -1)[::-1])[::-1]  # of accepting from here up
    return float(values[order[gains.argmax()]]) if gains.max() > 0 else math.inf
