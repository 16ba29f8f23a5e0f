"""Single stages of a recipe."""

import numpy as np
import pytest

import hbparse
from hbparse.network.model.file import load_model
from hbparse.network.model.multilingual import in_language
from hbparse.network.model.ready import model_path
from hbparse.network.model.vocabulary import UNKNOWN
from hbparse.training.recipes.blend import blended_weights

from support import TRAIN


def test_a_blend_mixes_a_new_word_with_the_unknown_one_and_keeps_a_new_class():
    start, trained = np.zeros((UNKNOWN + 2, 1)), np.ones((UNKNOWN + 3, 1))
    start[UNKNOWN] = -1
    words, classes = (blended_weights(x, start, trained, 0.6) for x in ("a.table", "a.weight"))
    assert words[-2:, 0] == pytest.approx([0.6, 0.2])
    assert classes[-2:, 0] == pytest.approx([0.6, 1])


def test_a_student_parses_its_words_before_it_is_trained(xlm_roberta):
    from hbparse.training.recipes.student_start import start_for

    teacher = in_language(load_model(model_path("multilingual")), "en")
    start, small = start_for(teacher, [TRAIN] * 4), start_for(teacher, [TRAIN])
    assert len(small.vocabularies.words) < small.architecture.word_size
    assert start.transformer is None
    parsed = hbparse.Parser(start).parse(hbparse.read(TRAIN), retag=True)
    assert hbparse.evaluate(TRAIN, parsed).las > 40
