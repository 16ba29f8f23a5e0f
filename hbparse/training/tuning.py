"""The settings chosen on dev once the weights are fixed."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from hbparse.decoders.scheduling.confidence import fit_calibration
from hbparse.evaluation.trials import run_trial
from hbparse.io.conll.treebank import GoldTree
from hbparse.languages.table import language_named
from hbparse.network.model.model import Model, Tuning
from hbparse.network.model.stored_search import StoredSearch
from hbparse.pipeline.batching import collector_paused
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.training.default_search import chosen_search

log = logging.getLogger(__name__)

# Where tuning starts, and what a model has if its training is cut short.
STARTING_GUIDANCE = Tuning(arc_guidance=0.5, label_guidance=0.5)
# What lexicons and rules mend is rare in a treebank, so a few words of dev should not decide.
_MARGIN = 0.05


class Grid(NamedTuple):
    setting: str  # a field of `Tuning`
    values: tuple[float, ...]  # a tie goes to the first
    decoder: str = "bounded"
    columns: tuple[str, ...] = ()  # whose mean accuracy decides; by default, LAS does
    margin: float = 0.0  # points by which another value must beat the first
    zero_is_off: bool = False  # then the margin never excuses a score below that of 0


def tuned(
    model: Model, dev: Sequence[GoldTree], guided: bool, search: StoredSearch | None = None
) -> Model:
    model = with_best_settings(model, dev, grids(model, guided))
    return with_search(model, dev, search or chosen_search(model, dev))


def with_search(model: Model, dev: Sequence[GoldTree], search: StoredSearch | None) -> Model:
    """Its confidence is fitted to the search."""
    model = replace(model, tuning=replace(model.tuning, search=search))
    return replace(model, tuning=replace(model.tuning, calibration=_calibration(model, dev)))


def with_best_settings(model: Model, dev: Sequence[GoldTree], searched: list[Grid]) -> Model:
    for grid in searched:
        candidates = {v: replace(model.tuning, **{grid.setting: v}) for v in grid.values}  # type: ignore[arg-type]
        scores = {v: dev_score(replace(model, tuning=t), dev, grid) for v, t in candidates.items()}
        best = max(scores, key=lambda v: scores[v] + grid.margin * (v == grid.values[0]))
        if grid.zero_is_off and scores[best] < scores[0]:
            best = max(scores, key=scores.__getitem__)
        model = replace(model, tuning=candidates[best])
        tried = ", ".join(f"{value:g}: {score:.2f}" for value, score in scores.items())
        measure = "/".join(grid.columns).upper() or "LAS"
        log.info(
            "%s %g (dev %s by value: %s)", grid.setting.replace("_", " "), best, measure, tried
        )
    return model


def grids(model: Model, guided: bool) -> list[Grid]:
    """Those that apply to the model, in the order that they are searched."""
    size, targets = model.architecture, model.targets
    tags = tuple(column.name for column in targets.columns("tags"))
    ruled = tuple(name for name in ("feats", "lemma") if name in targets.classes)
    has_rules = bool(ruled and language_named(model.language).column_rules)
    # Hill climbing stays near the spanning tree, and so hides what too large a weight does.
    searcher = "anneal" if size.grandparent_size else "hill-climb"
    applies = {
        Grid("arc_guidance", (0.0, 0.25, 0.5, 1.0, 2.0)): guided,
        Grid("label_guidance", (0.0, 0.25, 0.5, 1.0)): guided,
        Grid("length_penalty", (0.0, 0.25, 0.5, 0.75, 1.0), "mst"): size.scores_arcs,
        Grid("sibling_weight", (0.5, 0.25, 0.75, 1.0), searcher): size.sibling_size > 0,
        Grid("grandparent_weight", (0.25, 0.5, 1.0, 0.0), searcher): size.grandparent_size > 0,
        Grid("arity_weight", (0.5, 0.25, 1.0, 0.0), searcher): size.arity_size > 0,
        Grid("trait_weight", (1.0, 0.0, 0.5, 2.0, 8.0), "mst", tags): targets.scores_traits,
        **dict.fromkeys(lexicon_grids(model), True),
        Grid("column_rules", (1.0, 0.0), columns=ruled, margin=_MARGIN): has_rules,
    }
    return list(filter(applies.get, applies))


def lexicon_grids(model: Model) -> list[Grid]:
    """Those that a change of lexicon bears on. It is dropped if dev is any better without it."""
    tags = tuple(column.name for column in model.targets.columns("tags"))
    has_lemmas, is_learned = "lemma" in model.targets.classes, model.conventions is not None
    of_tags = partial(Grid, decoder="mst", columns=tags, margin=_MARGIN, zero_is_off=True)
    of_lemmas = partial(Grid, decoder="mst", columns=("lemma",), margin=_MARGIN)
    applies = {
        of_tags("lexicon_weight", (4.0, 2.0, 1.0, 0.25, 0.0)): is_learned and bool(tags),
        of_tags("lexicon_upos_weight", (1.0, 0.5, 2.0, 4.0, 0.0)): is_learned and bool(tags),
        of_lemmas("lemma_doubt", (0.3, 0.5, 0.15, 0.0), zero_is_off=True): is_learned
        and has_lemmas,
        of_lemmas("known_lemma_bonus", (4.0, 0.0, 2.0, 8.0, 16.0)): has_lemmas,
        of_lemmas("lemma_lookup", (1.0, 0.0)): has_lemmas,
        of_lemmas("lexicon_lemmas", (1.0, 0.0), zero_is_off=True): has_lemmas
        and bool(model.lexicon),
    }
    return list(filter(applies.get, applies))


@collector_paused()  # or it would walk the whole treebank several times a trial
def dev_score(model: Model, dev: Sequence[GoldTree], grid: Grid) -> float:
    overwrite = tuple(model.targets.classes) if grid.columns else ()
    trial = run_trial(ModelStages(model), dev, ParseOptions(grid.decoder, overwrite=overwrite))
    if not grid.columns:
        return trial.las
    return float(np.mean([trial.accuracy(trial.marks.columns[name]) for name in grid.columns]))


def _calibration(model: Model, dev: Sequence[GoldTree]) -> dict[str, list[float]]:
    pipeline, fitted = ModelStages(model), {}
    for decoder in [None, "mst"] if model.architecture.scores_arcs else [None]:
        trial = run_trial(pipeline, dev, options := ParseOptions(decoder, scores=True))
        evidence = np.concatenate([np.asarray(parse.trees[0].evidence) for parse in trial.parses])
        fitted[options.method.family] = fit_calibration(
            evidence[trial.counted], trial.marks.arc[trial.counted]
        )
    return fitted
