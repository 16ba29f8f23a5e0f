"""One model, ready to decode batches of sentences in any way that suits it."""

import logging
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache, cached_property

from hbparse import limits
from hbparse.backends.fast.network import FastNetwork
from hbparse.backends.interface import Backend
from hbparse.conll.reader import too_long
from hbparse.conll.sentence import Sentence
from hbparse.conll.treebank import require_tags
from hbparse.decoding.batch import Batch
from hbparse.decoding.by_graph import GraphDecoder, label_classes
from hbparse.decoding.by_transitions import decode_by_transitions
from hbparse.decoding.confidence import arc_probabilities
from hbparse.decoding.kept import KeptArcs, is_reachable, kept_arcs
from hbparse.decoding.options import GRAPH_DECODERS, SIBLING_DECODERS, Options
from hbparse.decoding.parse import Parse
from hbparse.errors import HbparseError
from hbparse.graph.ilp import require_solver
from hbparse.kernels.jit import had_to_compile
from hbparse.model.model import Model
from hbparse.pipeline.warm_up import warm_up_work

log = logging.getLogger(__name__)
_DYNET_LOCK = threading.Lock()  # it has one computation graph a process
_OUT_OF_TIME = "ilp reached its time limit; the tree is valid, but may not be the best"


def decoder_family(options: Options) -> str:
    """The key of the calibration that applies."""
    return "graph" if options.decoder in GRAPH_DECODERS else "transition"


class Decoder:
    def __init__(self, model: Model) -> None:
        self.model = model

    @cached_property
    def _fast_backend(self) -> Backend:
        return FastNetwork(self.model)

    @cached_property
    def _dynet_backend(self) -> Backend:
        from hbparse.backends.dynet.reading import ReferenceNetwork  # parsing alone needs no DyNet

        return ReferenceNetwork(self.model)

    def __reduce__(self) -> tuple[type["Decoder"], tuple[Model]]:
        return Decoder, (self.model,)  # the backends are rebuilt, not copied

    def check(self, options: Options) -> None:
        """Refuse options that this model cannot serve, and say what would."""
        size, labels = self.model.architecture, self.model.inventory.labels
        wants_encoder = {
            f"the {options.decoder} decoder": options.decoder in GRAPH_DECODERS,
            "--guidance": bool(options.guidance),
            "--retag": options.retag,
        }
        for feature, wanted in wants_encoder.items():
            if wanted and not size.has_encoder:
                raise HbparseError(
                    f"{feature} needs a model of the default or fast preset; this one has the "
                    "paper preset, which suits bounded, backtrack, beam and greedy decoding"
                )
        if options.decoder in SIBLING_DECODERS and not size.sibling_size:
            raise HbparseError(
                f"the {options.decoder} decoder needs a model trained with --siblings; "
                "this one suits eisner, mst and ilp"
            )
        if options.cutoff and not size.cutoff_size:
            raise HbparseError(
                "this model has no cutoff; add one with "
                "`hbparse train-cutoff TRAIN -m MODEL --dev DEV`"
            )
        for name in options.at_most_one:
            if label_classes(labels, [name]).all():
                known = ", ".join(sorted(labels))
                raise HbparseError(f"--at-most-one: no label {name!r}; this model has {known}")
        if options.at_most_one:
            require_solver()

    def decode(self, sentences: Sequence[Sentence], options: Options) -> list[Parse]:
        """One result a sentence. A problem is raised, or with `skip_invalid` recorded."""
        parses = self._decode(sentences, options)
        if had_to_compile():
            _compile_the_rest()
        return parses

    def _decode(self, sentences: Sequence[Sentence], options: Options) -> list[Parse]:
        parses = [Parse([], problem=sentence.problem) for sentence in sentences]
        admitted: dict[int, KeptArcs | None] = {}
        for index, sentence in enumerate(sentences):
            try:
                if sentence.words:
                    admitted[index] = self.admit(sentence, options)
            except HbparseError as error:
                if not options.skip_invalid:
                    raise
                parses[index].problem = str(error)
        on_dynet = options.backend == "dynet"
        groups = [[index] for index in admitted] if on_dynet else [[*admitted]]
        for group in filter(None, groups):
            kept = [arcs for index in group if (arcs := admitted[index])]
            with _DYNET_LOCK if on_dynet else nullcontext():
                found = self._run(self.batch([sentences[i] for i in group], kept, options), options)
            for index, parse in zip(group, found, strict=True):
                if parse.problem and not options.skip_invalid:
                    raise HbparseError(parse.problem)
                if parse.timed_out:
                    log.warning("%s", sentences[index].error(_OUT_OF_TIME))
                parses[index] = parse
        return parses

    def admit(self, sentence: Sentence, options: Options) -> KeptArcs | None:
        """Check that a sentence can be parsed; return its arcs to keep, if any are wanted."""
        inventory, by_graph = self.model.inventory, options.decoder in GRAPH_DECODERS
        require_tags(sentence, self.model.lexicon.tag_column)
        if len(sentence.words) > limits.SENTENCE_WORDS:
            raise sentence.error(too_long(limits.SENTENCE_WORDS))
        is_cubic = by_graph and (options.decoder != "mst" or options.scores)
        if is_cubic and len(sentence.words) > limits.CUBIC_SENTENCE_WORDS:
            advice = "the transition decoders, and mst without --scores, take longer ones"
            raise sentence.error(f"{too_long(limits.CUBIC_SENTENCE_WORDS)}; {advice}")
        if not options.keep_heads:
            return None
        kept = kept_arcs(sentence, inventory, inventory.multi_root and not by_graph)
        if not by_graph and not is_reachable(kept, inventory):
            raise sentence.error(
                "no projective tree can keep the given arcs, and this model has no SWAP; "
                "use --decoder mst, or a model trained with --swap"
            )
        return kept

    def batch(self, sentences: list[Sentence], kept: list[KeptArcs], options: Options) -> Batch:
        backend = self._dynet_backend if options.backend == "dynet" else self._fast_backend
        return Batch(self.model, backend, sentences, kept, keep_states=options.cutoff)

    def _run(self, batch: Batch, options: Options) -> list[Parse]:
        if options.decoder in GRAPH_DECODERS:
            parses = GraphDecoder(batch, options).decode()
        else:
            parses = decode_by_transitions(batch, options)
        calibration = self.model.tuning.calibration.get(decoder_family(options))
        for parse, tags in zip(parses, batch.tags(), strict=True):
            parse.tags = tags
            for tree in parse.trees:
                if tree.evidence is not None:
                    tree.probabilities = arc_probabilities(tree.evidence, calibration).tolist()
        return parses


@cache
def _compile_the_rest() -> None:
    model, sentence, all_options = warm_up_work()
    for options in all_options:
        Decoder(model)._decode([sentence], options)
