"""The stage that finds names: a score for each word's tags, and the best tags that form spans."""

from typing import Protocol

import numpy as np

from hbparse.arrays import Float32s, Int64s
from hbparse.decoders.scheduling.encoded import EncodedBatch
from hbparse.io.conll.layout import FORM
from hbparse.io.conll.name_columns import Names
from hbparse.io.conll.string_column import StringColumn
from hbparse.network.kernels.jit import compiled
from hbparse.network.model.recogniser import (
    FIRST,
    INNER,
    LAST,
    ONLY,
    OUTSIDE,
    PLACES,
    Recogniser,
    RecogniserInputs,
)


class TagScorer(Protocol):
    def word_logits(self, inputs: RecogniserInputs) -> Float32s:
        """(words, tags)."""


def recogniser_inputs(recogniser: Recogniser, batch: EncodedBatch) -> RecogniserInputs:
    size = recogniser.settings.context_size
    context = batch.reading.encoded() if size else None
    return RecogniserInputs(recogniser.inputs(batch.sentences.column(FORM), batch.tokens), context)


def found_names(scorer: TagScorer, batch: EncodedBatch) -> Names:
    recogniser = batch.model.recogniser
    assert recogniser
    logits = scorer.word_logits(recogniser_inputs(recogniser, batch))
    return best_names(logits, batch.sentences.bounds, recogniser.settings.types)


def best_names(logits: Float32s, bounds: Int64s, types: list[str]) -> Names:
    starts, ends, kinds = _viterbi(np.ascontiguousarray(logits), bounds).T
    return Names(starts, ends, StringColumn(kinds, types))


@compiled
def _viterbi(logits: Float32s, bounds: Int64s) -> Int64s:
    """(names, 3): the start, the end and the type of each name in the legal sequence of tags with
    the highest sum of `logits` (words, tags). Sentences end at `bounds` (sentences + 1,).

    After each word, either no name is open, or one of some type is.
    """
    words, types = len(logits), logits.shape[1] // PLACES
    open_scores, open_starts = np.empty(types), np.zeros(types, np.int64)
    # Of the name that ends with each word, in the best sequence that has none open after it.
    starts, kinds = np.full(words, -1), np.zeros(words, np.int64)
    for sentence in range(len(bounds) - 1):
        closed = 0.0
        open_scores[:] = -np.inf
        for word in range(bounds[sentence], bounds[sentence + 1]):
            scores = logits[word]
            best = closed + scores[OUTSIDE]
            for kind in range(types):
                tag, before = 1 + PLACES * kind, open_scores[kind]
                if closed + scores[tag + ONLY] > best:
                    best, starts[word], kinds[word] = closed + scores[tag + ONLY], word, kind
                if before + scores[tag + LAST] > best:
                    best, kinds[word] = before + scores[tag + LAST], kind
                    starts[word] = open_starts[kind]
                open_scores[kind] = before + scores[tag + INNER]
                if closed + scores[tag + FIRST] > open_scores[kind]:
                    open_scores[kind], open_starts[kind] = closed + scores[tag + FIRST], word
            closed = best
    names, first, word = np.empty((words, 3), np.int64), words, words - 1
    while word >= 0:
        if starts[word] >= 0:
            first -= 1
            names[first, 0], names[first, 1], names[first, 2] = starts[word], word + 1, kinds[word]
            word = starts[word]
        word -= 1
    return names[first:]
