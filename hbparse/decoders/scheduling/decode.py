"""The parsing stage: a batch's trees, by either family of decoders, with their confidence."""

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
    parses: Parses = resolve_name(_FAMILIES[options.method.family])(batch, options)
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
