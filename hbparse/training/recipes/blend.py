"""Averaging a model's weights with those that its training went on from.

The two learned from different text, and their blend often beats both (Wortsman et al. 2022).
"""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hbparse.arrays import Weights
from hbparse.evaluation.trials import run_trial
from hbparse.io.conll.treebank import GoldTree
from hbparse.network.model.file import as_stored
from hbparse.network.model.model import Model
from hbparse.network.model.stored_search import StoredSearch
from hbparse.network.model.vocabulary import UNKNOWN
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.training.hyperparameters import hyperparameters_of
from hbparse.training.recipes.recipe import BlendSettings
from hbparse.training.tuning import grids, tuned, with_best_settings

log = logging.getLogger(__name__)
_WIDER = StoredSearch("backtrack", 16, 0.1)  # on dev, the best within 1.25 times greedy's work


def blended(start: Model, model: Model, dev: Sequence[GoldTree], settings: BlendSettings) -> Model:
    """Dev decides whether the blend is kept. The result is tuned."""
    weights = {
        name: blended_weights(name, start.weights.get(name, own), own, settings.share)
        for name, own in model.weights.items()
    }
    blend = replace(model, weights=as_stored(weights))
    before, after = (_scored(each, dev).provenance.dev_las or 0 for each in (model, blend))
    log.info("dev LAS %.2f as trained, and %.2f blended; the better is kept", before, after)
    model = blend if after >= before else model
    if settings.accurate:
        of_arcs = [grid for grid in grids(model, guided=True) if grid.setting == "arc_guidance"]
        model = with_best_settings(model, dev, of_arcs if model.architecture.scores_arcs else [])
    search = _WIDER if settings.accurate else None
    return _scored(tuned(model, dev, hyperparameters_of(model).guided, search), dev)


def blended_weights(name: str, start: Weights, trained: Weights, share: float) -> Weights:
    """Training adds rows. The start took a new word for unknown, and had no say on a new class."""
    if len(start) > len(trained) or start.shape[1:] != trained.shape[1:]:
        return trained
    before = trained.astype(np.float32)
    if name.endswith(".table") and len(start) < len(trained):
        before[len(start) :] = start[UNKNOWN]
    before[: len(start)] = start
    return share * trained.astype(np.float32) + (1 - share) * before


def _scored(model: Model, dev: Sequence[GoldTree]) -> Model:
    trial = run_trial(ModelStages(model), dev, ParseOptions("greedy"))
    return replace(model, provenance=model.provenance.changed(dev_uas=trial.uas, dev_las=trial.las))
