import numpy as np
import pytest

import hbparse
from hbparse.errors import HbparseError
from hbparse.io.conll.treebank import read_treebank

from support import DEV

WORDS = [tree.sentence.column(1) for tree in read_treebank(DEV)][:30]


@pytest.fixture(scope="module")
def parser(fast_model):
    return hbparse.load(fast_model)


def scores(parser, sentences, **options):
    return [parsed.score for parsed in parser.parse(sentences, "greedy", **options)]


def test_a_new_model_parses_in_8_bits_which_are_close_to_float32(parser):
    in_bytes, in_floats = (scores(parser, WORDS, precision=p) for p in ("int8", "float32"))
    assert scores(parser, WORDS) == in_bytes != in_floats
    assert np.median(abs(np.divide(in_bytes, in_floats) - 1)) < 0.1
    assert in_floats == pytest.approx(scores(parser, WORDS, backend="dynet"), rel=1e-3)


def test_a_parse_in_8_bits_does_not_depend_on_its_batch(parser):
    assert scores(parser, WORDS) == [scores(parser, [words])[0] for words in WORDS]


def test_dynet_has_no_8_bits(parser):
    with pytest.raises(HbparseError, match="float32"):
        parser.parse(WORDS, backend="dynet", precision="int8")
