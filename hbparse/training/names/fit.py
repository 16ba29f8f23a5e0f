"""Training a recogniser's network. The parser, whose vectors it reads, stays as it is."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from hbparse.arrays import Float32s, Weights
from hbparse.evaluation.names import places_of
from hbparse.io.conll.batch import Batch, runs_at
from hbparse.io.conll.name_columns import names_in
from hbparse.network.backends.dynet.recogniser_network import RecogniserNetwork
from hbparse.network.backends.dynet.runtime import dy
from hbparse.network.backends.fast.recogniser_network import RecogniserNetwork as FastNetwork
from hbparse.network.kernels.quantised import LAYERS
from hbparse.network.model.file import as_stored
from hbparse.network.model.recogniser import OUTSIDE, Recogniser, RecogniserInputs
from hbparse.network.model.vocabulary import RESERVED_IDS, UNKNOWN
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.tagging.names import best_names, recogniser_inputs
from hbparse.training.names.corpus import Corpus, NamedText, words_in
from hbparse.training.names.examples import (
    NameSwapper,
    in_batches,
    minibatches,
    recased,
    tags_of,
    taken,
)
from hbparse.training.optimiser import Optimiser, seeded

log = logging.getLogger(__name__)
_BATCH_WORDS, _FEWEST_BATCHES = 600, 30  # an epoch; a small corpus gets small ones
_NAMELESS_SHARE = 0.2  # of the silver sentences without a name, in each epoch
_WORD_DROPOUT, _SPELLING_DROPOUT = 0.3, 0.1
_SWAPPED_SHARE, _RECASED_SHARE = 0.3, 0.06  # of the names, and of the sentences
_OUTSIDE_BIASES = (0.0, 0.5, -0.5, 1.0, -1.0, -1.5)  # a lower one finds more names


def fit_recogniser(
    start: Recogniser, corpus: Corpus, save: Callable[[Recogniser], None], progress: bool
) -> Recogniser:
    """It goes on from the epochs that `start` has done, and hands each further one to `save`."""
    record, texts = start.settings.training, corpus.gold + corpus.silver
    network = RecogniserNetwork(start)
    network.dropout, latest = record.dropout, start
    optimiser = Optimiser(network, record.learning_rate)
    size = max(20, min(_BATCH_WORDS, words_in(texts) // _FEWEST_BATCHES))
    # A transformer would have to read each changed sentence anew.
    swapper = None if texts[0].stages.model.transformer else NameSwapper(texts)
    for epoch in range(record.epochs_done, record.epochs):
        random, began = seeded(record.seed, epoch), time.perf_counter()
        name, total, words = f"names, epoch {epoch + 1}/{record.epochs}", 0.0, 0
        batches = _epoch(corpus, size, random)
        shown = tqdm(batches, name, leave=False, disable=None if progress else True)
        for done, (text, sentences) in enumerate(shown):
            batch = taken(text.batch, sentences)
            if swapper:
                batch = swapper.swapped(batch, _SWAPPED_SHARE, random)
                batch = recased(batch, text.stages.model.language, _RECASED_SHARE, random)
            inputs = _with_words_hidden(_inputs(start, text, batch), random)
            dy.renew_cg()
            gold = tags_of(batch, start.settings.types).tolist()
            loss = dy.sum_batches(dy.pickneglogsoftmax_batch(network.logits(inputs), gold))
            total += size * optimiser.update(
                loss / size, (epoch + done / len(batches)) / record.epochs
            )
            words += batch.word_count
        speed = words / (time.perf_counter() - began)
        latest = _scored(start, optimiser.weights(), epoch + 1, corpus.dev)
        save(latest)
        score = latest.settings.training.dev_f1
        dev = "" if score is None else f"  dev F1 {score:.2f}"
        log.info("%s  loss %.3f%s  (%.0f words/s)", name, total / words, dev, speed)
    return replace(latest, weights=as_stored(latest.weights))


def _epoch(
    corpus: Corpus, size: int, random: np.random.Generator
) -> list[tuple[NamedText, list[int]]]:
    """All the gold sentences, and the silver ones with names. Most raw text has none, and teaches
    little."""
    chosen = [(text, np.arange(len(text.batch))) for text in corpus.gold]
    for text in corpus.silver:
        is_chosen = random.random(len(text.batch)) < _NAMELESS_SHARE
        is_chosen[runs_at(text.batch.bounds, names_in(text.batch).starts)] = True
        chosen.append((text, np.flatnonzero(is_chosen | ~is_chosen.any())))
    batches = [
        (text, own) for text, some in chosen for own in minibatches(text, some, size, random)
    ]
    return [batches[index] for index in random.permutation(len(batches))]


def _inputs(recogniser: Recogniser, text: NamedText, batch: Batch) -> RecogniserInputs:
    return recogniser_inputs(recogniser, text.stages.encode(batch, ParseOptions()))


def _with_words_hidden(inputs: RecogniserInputs, random: np.random.Generator) -> RecogniserInputs:
    own = inputs.tokens.inputs
    for name, rate in (("words", _WORD_DROPOUT), ("spellings", _SPELLING_DROPOUT)):
        is_hidden = (random.random(own[name].shape) < rate) & (own[name] >= RESERVED_IDS)
        own[name] = np.where(is_hidden, UNKNOWN, own[name])
    return inputs


def _scored(
    start: Recogniser, weights: dict[str, Weights], epochs_done: int, dev: Sequence[NamedText]
) -> Recogniser:
    """After the last epoch, dev also chooses how readily it sees a name."""
    record = replace(start.settings.training, epochs_done=epochs_done)
    recogniser = Recogniser(replace(start.settings, training=record), weights)
    if dev:
        parts, types = list(_dev_logits(recogniser, dev)), start.settings.types
        biases = _OUTSIDE_BIASES if epochs_done == record.epochs else (0.0,)
        scores = [_f1(parts, types, bias) for bias in biases]
        record.dev_f1 = max(scores)
        weights["tags.bias"][OUTSIDE] += biases[scores.index(record.dev_f1)]
    return recogniser


def _dev_logits(
    recogniser: Recogniser, dev: Sequence[NamedText]
) -> Iterator[tuple[Batch, Float32s]]:
    network = FastNetwork(recogniser, LAYERS[dev[0].stages.model.precision])
    for text in dev:
        for batch in in_batches(text):
            yield batch, network.word_logits(_inputs(recogniser, text, batch))


def _f1(parts: Sequence[tuple[Batch, Float32s]], types: list[str], outside_bias: float) -> float:
    counts = Counter[str]()
    for batch, logits in parts:
        biased = logits.copy()
        biased[:, OUTSIDE] += outside_bias
        gold, found = places_of(names_in(batch)), places_of(best_names(biased, batch.bounds, types))
        counts.update(right=len(gold & found), either=len(gold) + len(found))
    return round(200 * counts["right"] / counts["either"], 2)
