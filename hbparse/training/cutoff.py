"""Training the cutoff model: an LSTM that reads a derivation's states and says if it is right."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from hbparse.arrays import Float64s
from hbparse.errors import HbparseError
from hbparse.evaluation.cutoff import choose_threshold, judged_searches
from hbparse.io.conll.treebank import GoldTree, Treebank, files_among
from hbparse.io.files import StrPath
from hbparse.network.backends.dynet.constants import constant
from hbparse.network.backends.dynet.layers import Layers, pick
from hbparse.network.backends.dynet.runtime import Expression, dy
from hbparse.network.model.file import as_stored, check_model_path, load_model, save_model
from hbparse.network.model.initial import with_all_weights, without_cutoff
from hbparse.network.model.model import Model
from hbparse.network.model.multilingual import in_language
from hbparse.network.model.provenance import CutoffRecord
from hbparse.network.model.ready import model_path
from hbparse.pipeline.model_stages import ModelStages
from hbparse.training.cutoff_examples import CutoffExample, cutoff_examples
from hbparse.training.losses import logistic_loss
from hbparse.training.optimiser import Optimiser, seeded
from hbparse.training.train_dev import read_train_dev
from hbparse.training.training_options import RunOptions
from hbparse.training.treebank_folders import files_in

log = logging.getLogger(__name__)
_SIZE, _LAYERS = 300, 2  # the paper's
_BATCH_SENTENCES = 24  # of mixed lengths: short ones alone would be nearly all correct
_LEARNING_RATE = 2e-3
_INPUT_SPREAD = 0.5  # the parser's states are scaled to this, or they saturate the gates
_PROBABILITY_SCALE = 8.0  # one input among a hundred, but the most telling
_PREFIX_WEIGHT = 0.2
_STATES_IN_ALL = 500_000  # sets the default number of epochs
_MAX_EPOCHS = 6


def add_cutoff(
    train: Treebank,
    path: StrPath,
    dev: Treebank | None,
    output: StrPath | None,
    options: RunOptions,
) -> Model:
    if output is not None:
        check_model_path(output, inputs=files_among([train, dev]))
    parser = without_cutoff(load_model(model_path(path)))
    files, dev, language = files_in([train], dev)
    if parser.parts:
        if language is None:
            cause = "a cutoff is for one language of a multilingual model"
            raise HbparseError(f"{cause}; name the file as in fi_tdt-ud-train.conllu")
        if output is not None and os.path.realpath(output) == os.path.realpath(model_path(path)):
            raise HbparseError("the result would be for one language; name a new file with -o")
        parser = in_language(parser, language)
    trees, held_out = read_train_dev(parser, files, dev, options)
    examples = cutoff_examples(ModelStages(parser), trees)
    verdicts = np.concatenate([example.correct for example in examples])
    log.info("%d parses to learn from, %d of them correct", len(verdicts), verdicts.sum())

    architecture = replace(parser.architecture, cutoff_size=_SIZE, cutoff_layers=_LAYERS)
    model = with_all_weights(
        replace(parser, architecture=architecture), seeded(options.chosen_seed, 0)
    )
    layers = Layers({name: w for name, w in model.weights.items() if name not in parser.weights})
    optimiser = Optimiser(layers, _LEARNING_RATE)
    sizes = np.array([len(example.states) for example in examples])
    squares = sum(np.square(e.states, dtype=np.float64).mean(axis=1).sum() for e in examples)
    spread = float(np.sqrt(squares / sizes.sum())) or 1.0
    scale = np.append(np.full(architecture.state_size, _INPUT_SPREAD / spread), _PROBABILITY_SCALE)
    epochs = options.epochs or int(np.clip(round(_STATES_IN_ALL / sizes.sum()), 1, _MAX_EPOCHS))
    for epoch in range(1, epochs + 1):
        order = seeded(options.chosen_seed, epoch).permutation(len(examples))
        groups = np.array_split(order, max(1, len(order) // _BATCH_SENTENCES))
        hide_bar = None if options.progress else True  # None: shown on a terminal only
        total = 0.0
        for done, group in enumerate(tqdm(groups, f"epoch {epoch}", leave=False, disable=hide_bar)):
            dy.renew_cg()
            loss = cutoff_loss(layers, [examples[index] for index in group], scale) / len(group)
            total += optimiser.update(loss, (epoch - 1 + done / len(groups)) / epochs)
        log.info("epoch %d/%d  loss %.3f", epoch, epochs, total / len(groups))
    learned = optimiser.weights()
    learned["cutoff.0.weight"] *= scale
    model.weights = as_stored(model.weights | learned)
    model = _with_threshold(model, held_out)
    model.provenance = model.provenance.changed(cutoff=CutoffRecord(len(trees), epochs))
    if output is not None:
        save_model(model, output)
    return model


def cutoff_loss(layers: Layers, examples: Sequence[CutoffExample], scale: Float64s) -> Expression:
    """Parses of one sentence share prefixes, and so share the LSTM's states.

    One verdict a parse is little to learn from, so each state also says if all is well so far.
    """
    offsets = np.cumsum([0] + [len(example.states) for example in examples])
    pairs = list(zip(examples, offsets, strict=False))
    parents = np.concatenate([np.where(e.parents < 0, -1, e.parents + at) for e, at in pairs])
    states = constant(np.concatenate([example.states for example in examples]) * scale)
    verdicts = layers.dense("cutoff.verdict", layers.lstm_forest("cutoff", states, parents))
    ends = pick(verdicts, np.concatenate([example.ends + at for example, at in pairs]))
    correct = np.concatenate([example.correct for example in examples])
    on_track = np.concatenate([example.on_track for example in examples])
    of_prefixes = logistic_loss(verdicts, on_track[:, None])
    return logistic_loss(ends, correct[:, None]) + of_prefixes * _PREFIX_WEIGHT


def _with_threshold(model: Model, dev: Sequence[GoldTree]) -> Model:
    choice = choose_threshold(judged_searches(ModelStages(model), dev))
    log.info(
        "threshold %.3f: on dev, backtrack makes %.0f%% of its predictions; LAS %+.2f",
        *(choice.threshold, 100 * choice.share_of_predictions, choice.las_change),
    )
    return replace(model, tuning=replace(model.tuning, cutoff_threshold=choice.threshold))
