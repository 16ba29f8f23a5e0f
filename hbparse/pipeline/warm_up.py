"""Compiling every kernel at once, so that only the very first run waits for Numba."""

from dataclasses import replace

import numpy as np

from hbparse.conll.sentence import HEAD, UPOS, XPOS, Sentence, bare_word
from hbparse.conll.treebank import GoldTree
from hbparse.decoding.options import DECODERS, Options
from hbparse.model.initial import empty_model, grown_to_cover, with_all_weights
from hbparse.model.model import Model, Tuning
from hbparse.training.presets import PRESETS


def warm_up_sentence() -> Sentence:
    """One that any model can parse."""
    words = [bare_word(number, form) for number, form in enumerate("abc", 1)]
    for word in words:
        word[UPOS] = word[XPOS] = "X"
    words[0][HEAD] = "2"
    return Sentence([*words])


def warm_up_work() -> tuple[Model, Sentence, list[Options]]:
    """A model of random weights, and options that between them reach every kernel."""
    sentence = warm_up_sentence()
    tree = GoldTree(sentence, [2, 0, 2], ["dep", "root", "dep"])
    size = replace(PRESETS["fast"].architecture, sibling_size=1)
    model = grown_to_cover(empty_model(size, "upos"), [tree], min_word_count=1)
    model.tuning = Tuning(arc_guidance=1.0, label_guidance=1.0)
    options = [Options(name, scores=True, keep_heads=True) for name in DECODERS]
    return with_all_weights(model, np.random.default_rng(0)), sentence, options
