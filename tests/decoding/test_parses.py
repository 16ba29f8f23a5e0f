import pytest

from hbparse import limits
from hbparse.decoders.scheduling.decode import decode
from hbparse.io.conll.layout import DEPREL, HEAD
from hbparse.io.conll.sentence import Sentence, bare_word
from hbparse.network.model.file import load_model
from hbparse.network.model.ready import bundled_models
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions

from support import random_model

TEXTS = ["They ran", "Yes", "She saw the dog"]


@pytest.mark.parametrize("asked", [{}, {"n_best": 3}, {"scores": True}, {"decoder": "mst"}])
def test_the_arrays_hold_each_sentences_best_tree(asked):
    pipeline = ModelStages(load_model(bundled_models()["english-fast"]))
    options = ParseOptions(**asked)
    rows = [[bare_word(*word) for word in enumerate(text.split(), 1)] for text in TEXTS]
    parses = decode(pipeline.encode(list(map(Sentence, rows)), options), options)
    assert parses.heads.tolist() == [2, 0, 0, 2, 0, 4, 2]
    names = [parses.label_names[label] for label in parses.labels]
    assert names == ["nsubj", "root", "root", "nsubj", "root", "det", "obj"]
    assert bool(parses.objects) == bool(asked)
    assert [parse.trees[0].heads for parse in parses] == [[2, 0], [0], [2, 0, 4, 2]]
    assert parses[2].trees[0].labels == names[3:]


@pytest.mark.parametrize("decoder", [None, "greedy", "beam"])
def test_only_a_search_over_the_limit_fails_whatever_its_batch(decoder, monkeypatch):
    pipeline = ModelStages(load_model(bundled_models()["english-fast"]))
    options, texts = ParseOptions(decoder), [*TEXTS, "We ran and " * 4, "They sang and " * 30]
    sentences = [Sentence([bare_word(*w) for w in enumerate(text.split(), 1)]) for text in texts]
    free = decode(pipeline.encode(sentences, options), options)
    for limit in (free.predictions[3] - 5, free.predictions[3] + 5):
        monkeypatch.setattr(limits, "SEARCH_STATES", limit)
        for chosen in ([0, 1, 2, 3, 4], [3]):
            parses = decode(pipeline.encode([sentences[i] for i in chosen], options), options)
            expected = [free[i].trees if free.predictions[i] < limit else [] for i in chosen]
            assert [parse.trees for parse in parses] == expected


@pytest.mark.parametrize("asked", [{}, {"n_best": 2}, {"scores": True}, {"decoder": "mst"}])
@pytest.mark.parametrize("preset", ["default", "paper"])
def test_decoding_in_parts_changes_nothing(preset, asked, monkeypatch):
    model, trees = random_model(preset)
    if "decoder" in asked and preset == "paper":
        asked = {"decoder": "beam"}
    sentences = [tree.sentence for tree in trees[:12]]
    for word in (word for sentence in sentences for word in sentence.words[1:]):
        word[HEAD] = word[DEPREL] = "_"
    options = ParseOptions(**asked, grammar=True, keep_heads="scores" in asked)

    def parsed():
        return [
            (r.outputs, r.parse.predictions) for r in ModelStages(model).run(sentences, options)
        ]

    whole = parsed()
    monkeypatch.setattr("hbparse.decoders.scheduling.decode._PART_WORDS", 20)
    for (outputs, count), (expected, expected_count) in zip(parsed(), whole, strict=True):
        assert ([s.lines for s in outputs], count) == ([s.lines for s in expected], expected_count)
