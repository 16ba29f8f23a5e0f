"""Decoding a batch with one of the searches in `hbparse.search`."""

import math
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any

import numpy as np

from hbparse import limits
from hbparse.arrays import Floats, Ints
from hbparse.decoding.batch import Batch
from hbparse.decoding.confidence import log_odds, transition_clues
from hbparse.decoding.forest import Adjustment, Forest, SearchTree
from hbparse.decoding.guidance import Guidance
from hbparse.decoding.kept import KeptArcsFilter
from hbparse.decoding.options import Options
from hbparse.decoding.parse import Parse, Tree
from hbparse.decoding.scheduler import Result, Scheduler, Task, starting_capacity
from hbparse.model.model import Model
from hbparse.search.backtrack import backtrack
from hbparse.search.beam import beam, dynamic_beam
from hbparse.search.bounded import bounded
from hbparse.search.greedy import greedy
from hbparse.search.scorer import Request, Scorer, Search, Settings, Tip
from hbparse.search.selectional import selectional

# Each search, and about how many states it scores a transition on a hard sentence, given b.
SEARCHES: dict[str, tuple[Callable[[Scorer, Settings], Search], Callable[[int], int]]] = {
    "greedy": (greedy, lambda b: 1),
    "beam": (beam, lambda b: b),
    "dynamic-beam": (dynamic_beam, lambda b: (b + 1) // 2),
    "selectional": (selectional, lambda b: math.isqrt(b)),
    "backtrack": (backtrack, lambda b: (b + 1) // 2),
    "bounded": (bounded, lambda b: math.isqrt(b)),
}
TOO_MANY_STATES = (
    f"the search is over the limit of {limits.SEARCH_STATES:,} predictions a sentence; lower -b"
)


def decode_by_transitions(batch: Batch, options: Options) -> list[Parse]:
    search, settings = SEARCHES[options.decoder][0], search_settings(batch.model, options)

    def task(tree: SearchTree) -> Generator[Request, Any, Parse]:
        leaves, proven = yield from search(tree, settings)
        proven &= batch.is_fully_searchable(tree.sentence)
        trees = [_tree(batch, tree, leaf, options.scores) for leaf in leaves]
        return Parse(trees, tree.predictions, proven)

    results = run_searches(batch, options, task)
    return [
        parse or Parse([], problem=str(sentence.error(TOO_MANY_STATES)))
        for sentence, parse in zip(batch.sentences, results, strict=True)
    ]


def search_settings(model: Model, options: Options) -> Settings:
    return Settings(
        b=options.width,
        n_best=options.tree_count,
        prune=options.prune,
        margin=options.margin,
        heuristic=options.heuristic,
        cutoff_threshold=model.tuning.cutoff_threshold if options.cutoff else None,
    )


def run_searches(batch: Batch, options: Options, task: Task[Result]) -> list[Result | None]:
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
        adjustments.append(Guidance(batch.arcs, tuning))
    if not all(kept.is_empty for kept in batch.kept):
        adjustments.append(KeptArcsFilter(batch.kept, model.inventory))
    breadth = SEARCHES[options.decoder][1](options.width)
    capacity = starting_capacity(lengths, breadth)
    forest = Forest(batch.reading, model.inventory, lengths, capacity, adjustments, options.cutoff)
    return Scheduler(forest, task, breadth).run()


def _tree(batch: Batch, tree: SearchTree, leaf: Tip, with_evidence: bool) -> Tree:
    arcs = tree.arcs(leaf.node)
    evidence = _evidence(batch, tree, leaf, arcs[0], arcs[1]) if with_evidence else None
    return Tree(arcs[0].tolist(), batch.label_names(arcs[1]), leaf.score, evidence)


def _evidence(batch: Batch, tree: SearchTree, leaf: Tip, heads: Ints, labels: Ints) -> Floats:
    clues = transition_clues(tree.forest.states, tree.forest.scores, tree.path(leaf.node))
    if not batch.model.architecture.has_encoder:
        return clues
    nodes, words = batch.arcs.nodes(tree.sentence), np.arange(len(heads))
    of_heads = batch.arcs.matrix(nodes)[heads, words + 1]
    of_labels = batch.arcs.label_log_probabilities(nodes[heads], nodes[1:])[words, labels]
    return np.column_stack([clues, log_odds(np.exp([of_heads, of_labels, of_heads + of_labels]).T)])
