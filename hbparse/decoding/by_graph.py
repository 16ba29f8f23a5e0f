"""Decoding a batch with the algorithms in `hbparse.graph`, then labelling the arcs."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.decoding.batch import Batch
from hbparse.decoding.confidence import log_odds
from hbparse.decoding.options import Options
from hbparse.decoding.parse import Parse, Tree
from hbparse.graph.eisner import eisner, eisner2
from hbparse.graph.hill_climb import hill_climb
from hbparse.graph.ilp import breaks_limits, ilp
from hbparse.graph.inside_outside import projective_marginals
from hbparse.graph.matrix_tree import marginals
from hbparse.graph.mst import mst
from hbparse.graph.pruning import pruned
from hbparse.graph.siblings import HEAD
from hbparse.kernels.jit import compiled
from hbparse.transitions.constraints import FREE

_PROJECTIVE = ("eisner", "eisner2")


def label_classes(labels: Sequence[str], limited: Sequence[str]) -> Ints:
    """Each label's index in `limited`, where `nsubj` covers `nsubj:pass`; or one past the end."""
    index = {name: number for number, name in enumerate(limited)}
    return np.array([index.get(n.split(":")[0], index.get(n, len(limited))) for n in labels])


class GraphDecoder:
    def __init__(self, batch: Batch, options: Options) -> None:
        self._batch, self._options = batch, options
        inventory = batch.model.inventory
        seen = [
            [label in names for label in inventory.labels]
            for names in (inventory.word_labels, inventory.root_labels)
        ]
        self._label_masks = np.where(seen, 0, -np.inf).astype(np.float32)
        self._classes = label_classes(inventory.labels, options.at_most_one)

    def decode(self) -> list[Parse]:
        return [self._parse(sentence) for sentence in range(len(self._batch.sentences))]

    def arc_scores(self, nodes: Ints) -> Floats:
        """The arc scorer cannot see distance, and overrates long arcs if it had little data."""
        scores = self._batch.arcs.matrix(nodes)
        _penalise_length(scores, self._batch.model.tuning.length_penalty)
        return scores

    def _parse(self, sentence: int) -> Parse:
        batch, options = self._batch, self._options
        nodes = batch.arcs.nodes(sentence)
        model_scores = scores = self.arc_scores(nodes)
        if batch.kept:
            scores = np.where(batch.kept[sentence].arc_mask(), scores, -np.inf)
        tree = self._best_tree(scores, nodes)
        if tree is None:
            return self._failure(sentence, "no projective tree can keep the given arcs; mst can")
        words, heads = np.arange(1, len(nodes)), tree[1:]
        labels = self._label_scores(sentence, nodes, heads, words).argmax(axis=1)
        timed_out = False
        class_count = len(options.at_most_one) + 1
        if class_count > 1 and breaks_limits(heads, self._classes[labels], class_count):
            candidates = pruned(scores, options.min_marginal, tree)
            solved = self._solve(sentence, nodes, candidates) or self._solve(
                sentence, nodes, scores
            )
            if solved is None:
                return self._failure(sentence, "found no tree that obeys --at-most-one")
            heads, labels, timed_out = solved
        result = Tree(heads.tolist(), batch.label_names(labels), None)
        if options.scores:
            self._add_scores(result, model_scores, nodes, heads, labels)
        return Parse([result], timed_out=timed_out)

    def _best_tree(self, scores: Floats, nodes: Ints) -> Ints | None:
        decoder = self._options.decoder
        if decoder in ("mst", "ilp"):
            return mst(scores)
        tree = eisner(scores)
        if decoder == "eisner" or (tree is None and decoder == "eisner2"):
            return tree
        factors = self._sibling_factors.take(nodes, axis=1)
        if tree is None:  # the kept arcs cross, so the climb cannot start from a projective tree
            tree = mst(scores)
        else:
            scores = pruned(scores, self._options.min_marginal, tree)
            tree = eisner2(scores, factors)
        return tree if decoder == "eisner2" or tree is None else hill_climb(scores, factors, tree)

    @cached_property
    def _sibling_factors(self) -> Floats:
        factors = self._batch.reading.sibling_factors()
        factors[HEAD] *= self._batch.model.tuning.sibling_weight
        return factors

    def _label_scores(self, sentence: int, nodes: Ints, heads: Ints, words: Ints) -> Floats:
        """For each arc, its labels' logits; -inf for the labels that it may not have."""
        arcs = self._batch.arcs
        logits = arcs.reading.label_logits(nodes[heads], nodes[words])[:, : arcs.label_count]
        scores: Floats = logits + self._label_masks[(heads == 0).view(np.int8)]
        if self._batch.kept:
            kept = np.array(self._batch.kept[sentence].labels)[words - 1, None]
            scores[(kept != FREE) & (kept != np.arange(arcs.label_count))] = -np.inf
        return scores

    def _solve(self, sentence: int, nodes: Ints, scores: Floats) -> tuple[Ints, Ints, bool] | None:
        """(heads, labels, whether time ran out). A label costs its distance from the arc's best."""
        class_count = len(self._options.at_most_one) + 1
        heads, words = np.nonzero(np.isfinite(scores))
        label_scores = self._label_scores(sentence, nodes, heads, words)
        label_scores -= label_scores.max(axis=1, keepdims=True)
        by_class = np.full((*scores.shape, class_count), -np.inf)
        for label_class in range(class_count):
            costs = label_scores[:, self._classes == label_class].max(axis=1, initial=-np.inf)
            by_class[heads, words, label_class] = scores[heads, words] + costs
        solution = ilp(by_class, self._options.time_limit)
        if solution is None:
            return None
        heads, words = solution.heads[1:], np.arange(1, len(nodes))
        label_scores = self._label_scores(sentence, nodes, heads, words)
        label_scores[self._classes != solution.classes[1:, None]] = -np.inf
        return heads, label_scores.argmax(axis=1), not solution.optimal

    def _add_scores(
        self, tree: Tree, scores: Floats, nodes: Ints, heads: Ints, labels: Ints
    ) -> None:
        """Under the first-order model, whichever decoder found the tree."""
        projective = self._options.decoder in _PROJECTIVE
        of_arcs, log_total = (projective_marginals if projective else marginals)(scores)
        words = np.arange(1, len(nodes))
        of_labels = self._batch.arcs.label_log_probabilities(nodes[heads], nodes[1:])[
            words - 1, labels
        ]
        tree.score = min(0.0, float(scores[heads, words].sum() - log_total + of_labels.sum()))
        head, label = of_arcs[heads, words], np.exp(of_labels)
        tree.evidence = log_odds(np.column_stack([head * label, head, label]))

    def _failure(self, sentence: int, cause: str) -> Parse:
        return Parse([], problem=str(self._batch.sentences[sentence].error(cause)))


@compiled
def _penalise_length(scores: Floats, weight: float) -> None:
    for length in range(2, len(scores) - 1):
        penalty = weight * math.log(length)
        for left in range(1, len(scores) - length):
            scores[left, left + length] -= penalty
            scores[left + length, left] -= penalty
