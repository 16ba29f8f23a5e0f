"""Compiling every kernel at once, for programs that must not wait for Numba later."""

from dataclasses import replace
from functools import cache

import numpy as np

from hbparse.decoders.scheduling.registry import DECODERS
from hbparse.io.conll.layout import DEPREL, HEAD, LEMMA, UPOS
from hbparse.io.conll.sentence import Sentence
from hbparse.io.conll.treebank import GoldTree
from hbparse.network.kernels.cache import compiled_here
from hbparse.network.model.initial import empty_model, grown_to_cover, with_all_weights
from hbparse.network.model.model import Model, Tuning
from hbparse.network.model.paradigms import lexicon_of
from hbparse.network.model.presets import PRESETS
from hbparse.pipeline.model_stages import ModelStages, warm_up_sentence
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.tagging.names import best_names


def _ungrammatical() -> Sentence:
    sentence = warm_up_sentence()
    sentence.words[0][UPOS] = "PUNCT"
    return sentence


def warm_up_model() -> tuple[Model, GoldTree]:
    """Random weights, with every part that has kernels of its own."""
    tree = GoldTree(warm_up_sentence(), [2, 0, 2], ["dep", "root", "dep"])
    tree.sentence.words[0][LEMMA] = "a"
    for word, head, label in zip(tree.sentence.words, tree.heads, tree.labels, strict=True):
        word[HEAD], word[DEPREL] = str(head), label
    size = PRESETS["fast"].with_scorers(PRESETS["fast"].architecture, True, True)
    model = grown_to_cover(empty_model(size, "upos"), [tree], min_word_count=1)
    model.tuning = Tuning(arc_guidance=1.0, label_guidance=1.0, grandparent_weight=1.0)
    return with_all_weights(model, np.random.default_rng(0)), tree


@cache
def compile_parsing() -> None:
    pipeline = ModelStages(replace(warm_up_model()[0], language="en"))
    sentences = [warm_up_sentence(), *pipeline.split.string("A b c.")]
    for name in (name for name, decoder in DECODERS.items() if not decoder.is_solver):
        pipeline.run(sentences, ParseOptions(name, scores=True, keep_heads=True, grammar=True))
    for name in ("beam", "backtrack"):
        pipeline.run(sentences, ParseOptions(name, merge=True))
    pipeline.run([_ungrammatical()], ParseOptions("mst", keep_heads=True, grammar=True))
    lexicon_of([]).lemmas_of("a")
    best_names(np.zeros((1, 1), np.float32), np.arange(2), [])


def finish_compiling() -> None:
    """After a run that had to compile, and could save the code, compile the rest."""
    if compiled_here and all(compiled_here.values()):
        compile_parsing()
