"""The parsing stage: a batch's trees, by either family of decoders, with their confidence."""

from collections.abc import Sequence
from pkgutil import resolve_name

from hbparse.decoders.scheduling.confidence import arc_probabilities, share_probability
from hbparse.decoders.scheduling.decoder_options import DecodingOptions
from hbparse.decoders.scheduling.encoded import EncodedBatch
from hbparse.decoders.scheduling.parse import Parses

_FAMILIES = {  # imported when they are used
    "transition": "hbparse.decoders.scheduling.by_transitions:decode_by_transitions",
    "graph": "hbparse.decoders.scheduling.by_graph:decode_by_graph",
}


def decode(batch: EncodedBatch, options: DecodingOptions) -> Parses:
    parses = Parses(batch.tokens.lengths, batch.model.inventory.labels)
    decode_into(batch, options, parses, range(len(parses)))
    return parses


def decode_into(
    batch: EncodedBatch, options: DecodingOptions, parses: Parses, sentences: Sequence[int]
) -> None:
    """Replace those sentences' trees. Their predictions add up."""
    resolve_name(_FAMILIES[options.method.family])(batch, options, parses, sentences)
    calibration = batch.model.tuning.calibration.get(options.method.family)
    if calibration is None or not options.scores:
        return
    for sentence in sentences:
        parse = parses[sentence]
        for tree in parse.trees:
            if tree.evidence is not None:
                probabilities = arc_probabilities(tree.evidence, calibration)
                if batch.kept:
                    probabilities[batch.kept[sentence].foreign] = 0
                tree.probabilities = probabilities.tolist()
        if len(parse.trees) > 1:
            share_probability(parse.trees)
