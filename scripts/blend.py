"""Average a model's weights with those that its training went on from, and tune the result on dev.

Usage: python scripts/blend.py START TRAINED DEV.conllu OUTPUT [--accurate]

The two learned from different text, and their blend beats both (Wortsman et al. 2022).
`--accurate` spends about a tenth more time, on guidance by arcs and on a wider search.
"""

import logging
import sys
from dataclasses import replace

import numpy as np

from hbparse.evaluation.trials import run_trial
from hbparse.io.conll.treebank import read_treebank
from hbparse.network.model.file import as_stored, load_model, save_model
from hbparse.network.model.stored_search import StoredSearch
from hbparse.network.model.vocabulary import UNKNOWN
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.training.hyperparameters import hyperparameters_of
from hbparse.training.tuning import grids, tuned, with_best_settings

TRAINED_SHARE = 0.6  # chosen on dev, where 0.5 to 0.65 are alike
WIDER = StoredSearch("backtrack", 16, 0.1)  # on dev, the best within 1.25 times greedy's work


def blended(name, start, trained):
    """Training adds rows. The start took a new word for unknown, and had no say on a new class."""
    trained = trained.astype(np.float32)
    before = trained.copy()
    if name.endswith(".table"):
        before[len(start) :] = start[UNKNOWN]
    before[: len(start)] = start
    return TRAINED_SHARE * trained + (1 - TRAINED_SHARE) * before


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    start, model, dev = load_model(sys.argv[1]), load_model(sys.argv[2]), read_treebank(sys.argv[3])
    weights = {name: blended(name, start.weights[name], own) for name, own in model.weights.items()}
    model = replace(model, weights=as_stored(weights))
    if is_accurate := "--accurate" in sys.argv[5:]:
        of_arcs = [grid for grid in grids(model, guided=True) if grid.setting == "arc_guidance"]
        model = with_best_settings(model, dev, of_arcs)
    model = tuned(model, dev, hyperparameters_of(model).guided, WIDER if is_accurate else None)
    trial = run_trial(ModelStages(model), dev, ParseOptions("greedy"))
    model.provenance = model.provenance.changed(dev_uas=trial.uas, dev_las=trial.las)
    save_model(model, sys.argv[4])
