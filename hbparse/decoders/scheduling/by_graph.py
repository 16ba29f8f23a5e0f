"""Decoding a batch with the algorithms in `hbparse.decoders.graph`, then labelling the arcs."""

import math
from functools import partial

import numpy as np

from hbparse.arrays import Float64s, Int64s
from hbparse.decoders.graph.full_score import tree_score
from hbparse.decoders.graph.ilp import breaks_limits
from hbparse.decoders.graph.inside_outside import projective_marginals
from hbparse.decoders.graph.matrix_tree import marginals
from hbparse.decoders.graph.problem import Problem, Schedule, TooMuchWorkError
from hbparse.decoders.scheduling.by_ilp import within_limits
from hbparse.decoders.scheduling.confidence import log_odds
from hbparse.decoders.scheduling.decoder_options import DecodingOptions
from hbparse.decoders.scheduling.encoded import EncodedBatch
from hbparse.decoders.scheduling.factors import BatchFactors
from hbparse.decoders.scheduling.labels import Labelled, Labeller, label_classes
from hbparse.decoders.scheduling.parse import Parse, Parses, Tree
from hbparse.decoders.scheduling.registry import GraphDecoder
from hbparse.decoders.scheduling.repair import repaired, with_label_costs
from hbparse.network.kernels.jit import compiled


def decode_by_graph(batch: EncodedBatch, options: DecodingOptions) -> Parses:
    decoding = _GraphDecoding(batch, options)
    parses = Parses(batch.tokens.lengths, batch.model.inventory.labels)
    for sentence in range(len(parses)):
        parses[sentence] = decoding.parse(sentence)
    return parses


def arc_scores(batch: EncodedBatch, nodes: Int64s) -> Float64s:
    """The arc scorer cannot see distance, and overrates long arcs if it had little data."""
    scores = batch.arcs.matrix(nodes)
    _penalise_length(scores, batch.model.tuning.length_penalty)
    return scores


class _GraphDecoding:
    def __init__(self, batch: EncodedBatch, options: DecodingOptions) -> None:
        assert isinstance(options.method, GraphDecoder)
        self._batch, self._options, self._decode = batch, options, options.method.function
        self._method, self._factors = options.method, BatchFactors(batch, options)
        self._schedule = Schedule(options.sweeps, options.cooling, options.seed)
        self._marginals = projective_marginals if options.method.projective else marginals
        self._classes = label_classes(batch.model.inventory.labels, options.at_most_one)
        self._limited = self._classes < len(options.at_most_one)

    def parse(self, sentence: int) -> Parse:
        batch, options = self._batch, self._options
        labeller = Labeller(batch, sentence, self._limited)
        nodes, rules = labeller.nodes, batch.rules
        model_scores = scores = arc_scores(batch, nodes)
        if batch.kept:
            scores = np.where(batch.kept[sentence].arc_mask(), scores, -np.inf)
        factors = partial(self._factors.of, nodes)
        is_corrected = rules and rules.is_corrected[nodes].any()
        problem = Problem(
            with_label_costs(scores, labeller) if is_corrected else scores,
            factors,
            options.min_marginal,
            self._schedule,
            options.max_work,
        )
        try:
            tree, fell_back = self._decode(problem), False
        except TooMuchWorkError as error:
            tree, fell_back = error.fallback, True
        if tree is None:
            kind = "projective" if self._method.projective else options.decoder
            return batch.failure(sentence, f"no {kind} tree can keep the given arcs; mst can")
        if (arcs := self._labelled(labeller, problem, tree)) is None:
            return batch.failure(sentence, "found no tree that obeys --at-most-one")
        if rules:
            arcs = repaired(rules, scores, labeller, arcs, self._method.projective)
        result = Tree(arcs.heads.tolist(), batch.label_names(arcs.labels), None)
        if options.scores:
            self._add_scores(result, model_scores, nodes, arcs)
            result.objective = tree_score(model_scores, factors(), np.append(-1, arcs.heads))
        return Parse([result], timed_out=arcs.timed_out, fell_back=fell_back or arcs.fell_back)

    def _labelled(self, labeller: Labeller, problem: Problem, tree: Int64s) -> Labelled | None:
        label_scores, options = labeller.scores, self._options
        arcs = Labelled(tree[1:], label_scores(tree[1:], np.arange(1, len(tree))).argmax(axis=1))
        if not self._method.is_solver:
            return arcs
        factors = full if (full := problem.factors()).looks_beyond_siblings else None
        limited = len(options.at_most_one)
        if factors or (
            limited and breaks_limits(arcs.heads, self._classes[arcs.labels], limited + 1)
        ):
            return within_limits(
                problem.scores, factors, tree, label_scores, self._classes, options
            )
        return arcs

    def _add_scores(self, tree: Tree, scores: Float64s, nodes: Int64s, arcs: Labelled) -> None:
        """Under the first-order model, whichever decoder found the tree."""
        of_arcs, log_total = self._marginals(scores)
        heads, words = arcs.heads, np.arange(1, len(nodes))
        of_labels = self._batch.arcs.label_log_probabilities(nodes[heads], nodes[1:])
        of_labels = of_labels[words - 1, arcs.labels]
        tree.score = min(0.0, float(scores[heads, words].sum() - log_total + of_labels.sum()))
        head, label = of_arcs[heads, words], np.exp(of_labels)
        tree.evidence = log_odds(np.column_stack([head * label, head, label]))


@compiled
def _penalise_length(scores: Float64s, weight: float) -> None:
    """In `scores` (nodes, nodes), each arc between words loses `weight` times its length's log."""
    for length in range(2, len(scores) - 1):
        penalty = weight * math.log(length)
        for left in range(1, len(scores) - length):
            scores[left, left + length] -= penalty
            scores[left + length, left] -= penalty
