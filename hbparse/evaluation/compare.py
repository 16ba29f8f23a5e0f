"""Every decoder on one treebank: the paper's Tables 1 and 2."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from tqdm import tqdm

from hbparse.arrays import Ints
from hbparse.conll.treebank import GoldTree
from hbparse.decoding.options import DECODERS, GRAPH_DECODERS, Options
from hbparse.errors import HbparseError
from hbparse.evaluation.calibration import Calibration, calibration
from hbparse.evaluation.cutoff import CutoffAccuracy, cutoff_accuracy
from hbparse.evaluation.significance import paired_interval
from hbparse.evaluation.trials import Trial, run_trial
from hbparse.pipeline.pipeline import Decoder

_WARM_UP_SENTENCES = 20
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
    confidence: Calibration  # of the default decoder


def compare_decoders(
    decoder: Decoder,
    gold: Sequence[GoldTree],
    dev: Sequence[GoldTree] | None,
    names: Sequence[str],
    widths: Sequence[int],
) -> Comparison:
    """With `dev`, each decoder keeps only its most accurate b there. No `names` means all."""
    settings = _settings(decoder, names, widths)
    if dev is not None:
        families = [list(family) for _, family in groupby(settings, _name)]
        settings = [
            _best_on(dev, decoder, f) for f in tqdm(families, "dev", leave=False, disable=None)
        ]
    lengths = np.array([len(tree.heads) for tree in gold])
    crossing = np.concatenate([nonprojective_arcs(tree.heads) for tree in gold])
    rows, baseline = [], None
    for options in tqdm(settings, "decoders", leave=False, disable=None):
        run_trial(decoder, gold[:_WARM_UP_SENTENCES], options)  # so that loading is not timed
        trial = run_trial(decoder, gold, options)
        baseline = baseline or trial
        rows.append(_row(options, trial, baseline, lengths, crossing))
    scored = run_trial(decoder, gold, Options(scores=True))
    probabilities = np.concatenate([p.trees[0].probabilities or [] for p in scored.parses])
    has_cutoff = decoder.model.architecture.cutoff_size > 0
    return Comparison(
        sentences=len(gold),
        words=int(lengths.sum()),
        decoders=rows,
        cutoff_accuracy=cutoff_accuracy(decoder, gold, dev) if has_cutoff else None,
        confidence=calibration(probabilities, scored.right_arc),
    )


def _settings(decoder: Decoder, names: Sequence[str], widths: Sequence[int]) -> list[Options]:
    settings = [Options("greedy")]
    for name in dict.fromkeys(names or DECODERS):
        options = Options(name)
        if name == "ilp":
            labels = [label for label in _LIMITED_LABELS if label in decoder.model.inventory.labels]
            options = replace(options, at_most_one=labels)
        try:
            decoder.check(options)
        except HbparseError:
            if names:
                raise
            continue
        if name in GRAPH_DECODERS:
            settings.append(options)
        elif name != "greedy":
            settings += [replace(options, b=b) for b in widths]
        if name == "backtrack" and decoder.model.architecture.cutoff_size:
            settings += [replace(options, b=b, cutoff=True) for b in widths]
    return settings


def _name(options: Options) -> str:
    return options.decoder + "+cutoff" * options.cutoff


def _best_on(dev: Sequence[GoldTree], decoder: Decoder, family: list[Options]) -> Options:
    if len(family) == 1:
        return family[0]
    return max(family, key=lambda options: (run_trial(decoder, dev, options).las, -options.width))


def _row(options: Options, trial: Trial, baseline: Trial, lengths: Ints, crossing: Ints) -> Row:
    proven = 100 * sum(parse.proven for parse in trial.parses) / len(lengths)
    return Row(
        decoder=_name(options),
        b=options.b,
        predictions=None if options.decoder in GRAPH_DECODERS else trial.predictions,
        words_per_second=float(lengths.sum() / trial.seconds),
        uas=trial.uas,
        las=trial.las,
        las_gain=trial.las - baseline.las,
        las_gain_interval=paired_interval(trial.right_arc, baseline.right_arc, lengths),
        proven_optimal=proven if options.decoder == "bounded" else None,
        nonprojective_recall=100 * trial.right_head[crossing].mean() if crossing.any() else None,
    )


def nonprojective_arcs(heads: Sequence[int]) -> list[bool]:
    """For each word: does its arc pass over a word that is not its head's descendant?"""

    def descends(word: int, ancestor: int) -> bool:
        while word and word != ancestor:
            word = heads[word - 1]
        return word == ancestor

    return [
        not all(descends(between, head) for between in range(min(head, word) + 1, max(head, word)))
        for word, head in enumerate(heads, 1)
    ]
