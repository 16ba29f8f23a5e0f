"""The parsing stage: a batch's trees, by either family of decoders, with their confidence."""

from collections.abc import Iterator

import numpy as np

from hbparse.arrays import Int64s
from hbparse.decoders.scheduling.confidence import arc_probabilities, share_probability
from hbparse.decoders.scheduling.decoder_options import DecodingOptions
from hbparse.decoders.scheduling.encoded import EncodedBatch
from hbparse.decoders.scheduling.parse import Parses
from hbparse.late_imports import imported

_FAMILIES = {  # imported when they are used
    "transition": "hbparse.decoders.scheduling.by_transitions:decode_by_transitions",
    "graph": "hbparse.decoders.scheduling.by_graph:decode_by_graph",
}
# Sentences are decoded in parts of about this many words, which bounds the memory.
_PART_WORDS = 3_000


def decode(batch: EncodedBatch, options: DecodingOptions) -> Parses:
    parses = Parses(batch.tokens.lengths, batch.model.inventory.labels)
    for part, found in decoded_parts(batch, options, np.arange(len(parses))):
        if len(part) == len(parses):
            return found
        parses.put(part, found)
    return parses


def decoded_parts(
    batch: EncodedBatch, options: DecodingOptions, sentences: Int64s
) -> Iterator[tuple[Int64s, Parses]]:
    """Those sentences, some at a time. A part's are alike in length, so they end together."""
    options, lengths = options.with_search(batch.model.tuning.search), batch.tokens.lengths
    if len(sentences) == len(lengths) and (len(lengths) == 1 or lengths.sum() <= _PART_WORDS):
        yield sentences, _decoded(batch, options)
        return
    sentences = sentences[lengths[sentences].argsort(kind="stable")]
    ends = lengths[sentences].cumsum()
    numbers = (ends - 1) * -(-ends[-1] // _PART_WORDS) // ends[-1]
    for part in np.split(sentences, np.flatnonzero(np.diff(numbers)) + 1):
        part.sort()
        yield part, _decoded(batch.take(part), options)


def _decoded(batch: EncodedBatch, options: DecodingOptions) -> Parses:
    parses: Parses = imported(_FAMILIES[options.method.family])(batch, options)
    calibration = batch.model.tuning.calibration.get(options.method.family)
    if calibration is None or not options.scores:
        return parses
    for sentence, parse in parses.objects.items():
        for tree in parse.trees:
            if tree.evidence is not None:
                probabilities = arc_probabilities(tree.evidence, calibration)
                if batch.kept:
                    probabilities[batch.kept[sentence].foreign] = 0
                tree.probabilities = probabilities.tolist()
        if len(parse.trees) > 1:
            share_probability(parse.trees)
    return parses
