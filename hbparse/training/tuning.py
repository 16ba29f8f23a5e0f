"""The settings chosen on dev once the weights are fixed."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from hbparse.conll.treebank import GoldTree
from hbparse.decoding.confidence import fit_calibration
from hbparse.decoding.options import Options
from hbparse.evaluation.trials import run_trial
from hbparse.model.model import Model, Tuning
from hbparse.pipeline.pipeline import Decoder, decoder_family

log = logging.getLogger(__name__)

# Where tuning starts, and what a model has if its training is cut short.
STARTING_GUIDANCE = Tuning(arc_guidance=0.5, label_guidance=0.5)
_GRIDS = {
    "arc_guidance": (0.0, 0.25, 0.5, 1.0, 2.0),
    "label_guidance": (0.0, 0.25, 0.5, 1.0),
    "length_penalty": (0.0, 0.25, 0.5, 0.75, 1.0),
    "sibling_weight": (0.5, 1.0),
}


def tuned(model: Model, dev: Sequence[GoldTree], guided: bool) -> Model:
    size = model.architecture
    decoder = Decoder(replace(model))  # it reads `tuning` anew on each call

    def adopt(**changes: Any) -> None:
        decoder.model.tuning = replace(decoder.model.tuning, **changes)

    def choose(name: str, options: Options) -> None:
        las = {}
        for value in _GRIDS[name]:
            adopt(**{name: value})
            las[value] = run_trial(decoder, dev, options).las
        best = max(las, key=las.__getitem__)
        adopt(**{name: best})
        tried = ", ".join(f"{value:g}: {score:.2f}" for value, score in las.items())
        log.info("%s %g (dev LAS by value: %s)", name.replace("_", " "), best, tried)

    if guided:
        choose("arc_guidance", Options())
        choose("label_guidance", Options())
    scored = [Options(scores=True)]
    if size.has_encoder:
        choose("length_penalty", Options(decoder="mst"))
        scored.append(Options(decoder="mst", scores=True))
    if size.sibling_size:
        choose("sibling_weight", Options(decoder="hill-climb"))
    calibration = {}
    for options in scored:
        trial = run_trial(decoder, dev, options)
        evidence = np.concatenate([np.asarray(parse.trees[0].evidence) for parse in trial.parses])
        calibration[decoder_family(options)] = fit_calibration(evidence, trial.right_arc)
    adopt(calibration=calibration)
    return decoder.model
