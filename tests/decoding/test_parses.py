import pytest

from hbparse.conll.sentence import Sentence, bare_word
from hbparse.decoding.decode import decode
from hbparse.model.file import load_model
from hbparse.model.ready import bundled_models
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.pipeline import Pipeline

TEXTS = ["They ran", "Yes", "She saw the dog"]


@pytest.mark.parametrize("asked", [{}, {"n_best": 3}, {"scores": True}, {"decoder": "mst"}])
def test_the_arrays_hold_each_sentences_best_tree(asked):
    pipeline = Pipeline(load_model(bundled_models()["english-fast"]))
    options = ParseOptions(**asked)
    rows = [[bare_word(*word) for word in enumerate(text.split(), 1)] for text in TEXTS]
    parses = decode(pipeline.encode(list(map(Sentence, rows)), options), options)
    assert parses.heads.tolist() == [2, 0, 0, 2, 0, 4, 2]
    names = [parses.label_names[label] for label in parses.labels]
    assert names == ["nsubj", "root", "root", "nsubj", "root", "det", "obj"]
    assert bool(parses.objects) == bool(asked)
    assert [parse.trees[0].heads for parse in parses] == [[2, 0], [0], [2, 0, 4, 2]]
    assert parses[2].trees[0].labels == names[3:]
