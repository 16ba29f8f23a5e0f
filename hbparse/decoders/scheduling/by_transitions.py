"""Decoding a batch with one of the searches in `hbparse.decoders.search`."""

import math
from collections.abc import Generator
from dataclasses import replace
from typing import Any

import numpy as np

from hbparse import limits
from hbparse.arrays import Float64s, Int64s
from hbparse.decoders.scheduling.confidence import log_odds, transition_features
from hbparse.decoders.scheduling.decoder_options import DecodingOptions
from hbparse.decoders.scheduling.encoded import EncodedBatch
from hbparse.decoders.scheduling.forest import Adjustment, Forest, Merging, SearchTree
from hbparse.decoders.scheduling.guidance import guidance
from hbparse.decoders.scheduling.kept_filter import KeptArcsFilter
from hbparse.decoders.scheduling.nodes import side_branches
from hbparse.decoders.scheduling.parse import Parse, Parses, Tree
from hbparse.decoders.scheduling.registry import TransitionDecoder
from hbparse.decoders.scheduling.rule_penalties import rule_penalties
from hbparse.decoders.scheduling.scheduler import (
    Result,
    Scheduler,
    Shortcut,
    Task,
    starting_capacity,
)
from hbparse.decoders.scheduling.tables import Tables
from hbparse.decoders.search.scorer import Request, Settings, Tip
from hbparse.decoders.transitions.states import GUARD_ROW, write_arcs
from hbparse.network.kernels.jit import direct, inner_loop
from hbparse.network.kernels.structs import Doubles, Rows, Struct
from hbparse.network.model.model import Model

_MERGED_BREADTH = 3
TOO_MANY_STATES = (
    f"the search is over the limit of {limits.SEARCH_STATES:,} predictions a sentence; lower -b"
)


def decode_by_transitions(batch: EncodedBatch, options: DecodingOptions) -> Parses:
    parses = Parses(batch.tokens.lengths, batch.model.inventory.labels)
    search, settings = options.method.function, search_settings(batch.model, options)
    arrays = _Arrays(parses.offsets, parses.heads, parses.labels, parses.scores, parses.predictions)
    store, count_branches = direct(_store), direct(side_branches)

    def task(tree: SearchTree) -> Generator[Request, Any, bool]:
        sentence = tree.sentence
        if batch.kept:
            tree.unshown_labels = batch.kept[sentence].foreign
        leaves, proven = yield from search(tree, settings)
        if proven:
            parses.proven[sentence] = proven = batch.is_fully_searchable(sentence)
        if options.scores or len(leaves) > 1:
            trees = [_tree(batch, tree, leaf, options.scores) for leaf in leaves]
            parses[sentence] = Parse(trees, tree.predictions, proven)
        else:
            store(arrays, tree.forest, sentence, leaves[0].node)
        return True

    is_greedy, proves = options.decoder == "greedy", options.proves

    def shortcut(forest: Forest, sentence: int, leaf: Tip) -> bool | None:
        if not is_greedy and count_branches(forest, GUARD_ROW, leaf.node, leaf.score):
            return None
        if proves:
            parses.proven[sentence] = batch.is_fully_searchable(sentence)
        store(arrays, forest, sentence, leaf.node)
        return True

    # These never open a branch that scores no better than a leaf.
    is_bounded = is_greedy or proves or (options.decoder == "backtrack" and options.merge)
    is_plain = not (options.scores or options.cutoff or options.tree_count > 1)
    results = run_searches(batch, options, task, shortcut if is_bounded and is_plain else None)
    for sentence, has_ended in enumerate(results):
        if not has_ended:
            parses[sentence] = batch.failure(sentence, TOO_MANY_STATES)
    return parses


class _Arrays(Struct):
    """Those of a `Parses`."""

    offsets: Rows
    heads: Rows
    labels: Rows
    scores: Doubles
    predictions: Rows


@inner_loop
def _store(arrays: _Arrays, tables: Tables, sentence: int, leaf: int) -> None:
    """Write the leaf's tree as the sentence's."""
    write_arcs(tables.states, leaf, arrays.heads, arrays.labels, arrays.offsets[sentence])
    arrays.scores[sentence] = tables.nodes[leaf].score
    arrays.predictions[sentence] = tables.nodes[tables.states[leaf].root].predictions


def search_settings(model: Model, options: DecodingOptions) -> Settings:
    return Settings(
        b=options.width,
        n_best=options.tree_count,
        prune=options.least_share,
        margin=options.margin,
        heuristic=options.heuristic,
        cutoff_threshold=model.tuning.cutoff_threshold if options.cutoff else None,
        merge=bool(options.merge),
    )


def run_searches(
    batch: EncodedBatch,
    options: DecodingOptions,
    task: Task[Result],
    shortcut: Shortcut[Result] | None = None,
) -> list[Result | None]:
    """Run `task` on each sentence's search tree, scored as `options` ask."""
    model, lengths = batch.model, batch.tokens.lengths
    tuning = model.tuning
    if options.guidance is not None:
        label_guidance = tuning.label_guidance if options.guidance else 0.0
        tuning = replace(
            tuning, arc_guidance=float(options.guidance), label_guidance=label_guidance
        )
    adjustments: list[Adjustment] = []
    if tuning.arc_guidance or tuning.label_guidance:
        adjustments += guidance(batch.arcs, tuning)
    if batch.rules:
        adjustments.append(rule_penalties(batch.rules))
    if not all(kept.is_empty for kept in batch.kept):
        with_bonus = model.architecture.scores_arcs and options.guidance != 0
        adjustments.append(KeptArcsFilter(batch.kept, model.inventory, with_bonus))
    assert isinstance(options.method, TransitionDecoder)
    breadth = options.method.breadth(options.width)
    if options.merge and options.least_share:  # then the width is seldom reached
        breadth = min(breadth, _MERGED_BREADTH * options.tree_count)
    capacity = starting_capacity(lengths, breadth)
    spread = -math.log(options.least_share) if options.least_share else math.inf
    merging = Merging(options.tree_count, spread) if options.merge else Merging()
    scoring = batch.reading, model.inventory
    forest = Forest(*scoring, lengths, capacity, adjustments, merging, options.cutoff)
    return Scheduler(forest, task, breadth, shortcut).run()


def _tree(batch: EncodedBatch, tree: SearchTree, leaf: Tip, with_evidence: bool) -> Tree:
    heads, labels = tree.arcs(leaf.node)
    evidence = _evidence(batch, tree, leaf, heads, labels) if with_evidence else None
    return Tree(heads.tolist(), batch.label_names(labels), leaf.score, evidence)


def _evidence(
    batch: EncodedBatch, tree: SearchTree, leaf: Tip, heads: Int64s, labels: Int64s
) -> Float64s:
    features = transition_features(tree.forest.states, tree.forest.scores, tree.path(leaf.node))
    if not batch.model.architecture.scores_arcs:
        return features
    nodes, words = batch.arcs.nodes(tree.sentence), np.arange(len(heads))
    of_heads = batch.arcs.matrix(nodes)[heads, words + 1]
    of_labels = batch.arcs.label_log_probabilities(nodes[heads], nodes[1:])[words, labels]
    of_arcs = np.exp(np.array([of_heads, of_labels, of_heads + of_labels]))
    return np.column_stack([features, log_odds(of_arcs.T)])
