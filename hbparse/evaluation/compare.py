"""Every decoder on one treebank: the paper's Tables 1 and 2."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
from tqdm import tqdm

from hbparse.arrays import Bools
from hbparse.decoders.scheduling.decoder_options import MERGE
from hbparse.decoders.scheduling.registry import DECODERS, readers_of
from hbparse.errors import HbparseError
from hbparse.evaluation.calibration import Calibration, calibration
from hbparse.evaluation.cutoff import CutoffAccuracy, cutoff_accuracy
from hbparse.evaluation.marks import percent
from hbparse.evaluation.trials import Trial, run_trial
from hbparse.io.conll.treebank import GoldTree
from hbparse.io.conll.trees import nonprojective_arcs
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions

_WARM_UP_SENTENCES = 20
_MERGED, _OWN_SEARCH = ("beam" + MERGE, "backtrack" + MERGE), "default"
_LIMITED_LABELS = ("nsubj", "obj")


@dataclass
class Row:
    decoder: str
    b: int | None
    predictions: float | None  # a sentence
    words_per_second: float
    uas: float
    las: float
    las_gain: float  # over greedy
    las_gain_interval: tuple[float, float]
    proven_optimal: float | None  # percent of sentences
    nonprojective_recall: float | None  # percent of such gold arcs with the right head


@dataclass
class Comparison:
    sentences: int
    words: int
    decoders: list[Row]
    cutoff_accuracy: CutoffAccuracy | None
    confidence: Calibration | None  # of the default decoder, if the model gives any


@dataclass(frozen=True)
class Contest:
    """Who takes part, and how they are scored."""

    decoders: Sequence[str] = ()  # none means all that suit the model
    widths: Sequence[int] = (2, 4, 8, 16, 32)
    options: dict[str, Any] = field(default_factory=dict)  # each for the decoders that read it
    no_punct: bool = False


def compare_decoders(
    pipeline: ModelStages,
    gold: Sequence[GoldTree],
    dev: Sequence[GoldTree] | None,
    contest: Contest,
) -> Comparison:
    """With `dev`, each decoder keeps only its most accurate b there."""
    trial_on = partial(run_trial, pipeline, no_punct=contest.no_punct)
    settings = _settings(pipeline, contest)
    if dev is not None:
        families = [list(family) for _, family in groupby(settings, _name)]
        progress = tqdm(families, "dev", leave=False, disable=None)
        settings = [_most_accurate(family, partial(trial_on, dev)) for family in progress]
    crossing = np.concatenate([nonprojective_arcs(tree.heads) for tree in gold])
    rows, baseline = [], None
    for options in tqdm(settings, "decoders", leave=False, disable=None):
        trial_on(gold[:_WARM_UP_SENTENCES], options)  # so that loading is not timed
        trial = trial_on(gold, options)
        baseline = baseline or trial
        rows.append(_row(options, trial, baseline, crossing & trial.counted))
    scored = trial_on(gold, ParseOptions(scores=True))
    probabilities = np.concatenate([p.trees[0].probabilities or [] for p in scored.parses])
    confidence = None
    if len(probabilities):
        confidence = calibration(probabilities[scored.counted], scored.marks.arc[scored.counted])
    has_cutoff = pipeline.model.architecture.cutoff_size > 0
    return Comparison(
        sentences=len(gold),
        words=int(scored.counted.sum()),
        decoders=rows,
        cutoff_accuracy=cutoff_accuracy(pipeline, gold, dev) if has_cutoff else None,
        confidence=confidence,
    )


def _settings(pipeline: ModelStages, contest: Contest) -> list[ParseOptions]:
    model, settings = (
        pipeline.model,
        [ParseOptions("greedy", grammar=contest.options.get("grammar", False))],
    )
    limited = [label for label in _LIMITED_LABELS if label in model.inventory.labels]
    own = [_OWN_SEARCH] if model.tuning.search else []
    for title in dict.fromkeys(contest.decoders or [*DECODERS, *_MERGED, *own]):
        if title == _OWN_SEARCH:
            settings.append(replace(settings[0], decoder=None))
            continue
        name = title.removesuffix(MERGE)
        given = {k: v for k, v in contest.options.items() if name in (readers_of(k) or DECODERS)}
        options = ParseOptions(name, at_most_one=tuple(limited * (name == "ilp")), **given)
        options = options if name == title else replace(options, merge=True)
        try:
            pipeline.check(options)
        except HbparseError:
            if contest.decoders:
                raise
            continue
        if "b" in options.method.reads:
            settings += [replace(options, b=b) for b in contest.widths]
        elif name != "greedy":
            settings.append(options)
        if "cutoff" in options.method.reads and model.architecture.cutoff_size and name == title:
            settings += [replace(options, b=b, cutoff=True) for b in contest.widths]
    return settings


def _name(options: ParseOptions) -> str:
    return options.title + "+cutoff" * options.cutoff if options.decoder else _OWN_SEARCH


def _most_accurate(
    family: list[ParseOptions], trial: Callable[[ParseOptions], Trial]
) -> ParseOptions:
    if len(family) == 1:
        return family[0]
    return max(family, key=lambda options: (trial(options).las, -options.width))


def _row(options: ParseOptions, trial: Trial, baseline: Trial, crossing: Bools) -> Row:
    marks, lengths = trial.marks, trial.marks.gold.lengths
    proven = percent(sum(parse.proven for parse in trial.parses), len(lengths))
    return Row(
        decoder=_name(options),
        b=options.b,
        predictions=trial.predictions if options.method.family == "transition" else None,
        words_per_second=float(lengths.sum() / trial.seconds),
        uas=trial.uas,
        las=trial.las,
        las_gain=trial.las - baseline.las,
        las_gain_interval=trial.las_gain_interval(baseline),
        proven_optimal=proven if options.proves and options.decoder else None,
        nonprojective_recall=100 * marks.head[crossing].mean() if crossing.any() else None,
    )
