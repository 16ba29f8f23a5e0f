from dataclasses import replace
from random import Random

import pytest

import hbparse
from hbparse.io.conll.treebank import gold_tree
from hbparse.network.model.file import load_model
from hbparse.training.case_variants import case_variant
from hbparse.training.examples import Examples
from hbparse.training.preparation import prepare
from hbparse.training.training_options import TrainingOptions

from languages import treebank
from support import DEV, FIXTURES, TRAIN, sentence

MODEL = load_model(FIXTURES / "v2-text.model")


def variants(words, share=1.0, language=None):
    model = replace(MODEL, provenance=MODEL.provenance.changed(vary_case=share), language=language)
    tree, random = gold_tree(sentence(*words), False), Random(1)
    found = [copy for _ in range(400) if (copy := case_variant(tree, model, random))]
    assert tree.sentence.column(1) == [word[0] for word in words]
    for copy in found:
        assert [w[2:] for w in copy.sentence.words] == [w[2:] for w in tree.sentence.words][
            : len(copy.heads)
        ]
        assert copy.heads == list(map(int, copy.sentence.column(6)))
    return [" ".join(copy.sentence.column(1)) for copy in found]


def test_every_way_of_writing_a_sentence():
    words = [("Ann", "PROPN", 4, "nsubj"), ("ca", "AUX", 4, "aux", "SpaceAfter=No")]
    words += [("n't", "ADV", 4, "advmod"), ("fix", "VERB", 0, "root"), ("the", "DET", 6, "det")]
    words += [("iPod", "PROPN", 4, "obj"), (".", "PUNCT", 4, "punct")]
    cased = ["ANN CA N'T FIX THE IPOD", "ann ca n't fix the ipod"]
    cased += ["Ann Ca n't Fix the iPod", "Ann Ca n't Fix The iPod"]
    expected = {"Ann ca n't fix the iPod", *cased, *(text + " ." for text in cased)}
    assert set(variants(words)) == expected
    assert 20 < len(variants(words, share=0.1)) < 60
    assert not variants(words, share=0)


@pytest.mark.parametrize(
    ("form", "language", "expected"),
    [
        ("мир", None, {"МИР", "Мир"}),
        ("iki", "tr", {"İKİ", "İki"}),
        ("Irmak", "tr", {"IRMAK", "ırmak"}),
        ("山", None, set()),
        (".", None, set()),
    ],
)
def test_other_scripts(form, language, expected):
    assert set(variants([(form, "X", 0, "root")], language=language)) == expected


def test_both_gold_and_silver_are_varied(tmp_path, monkeypatch):
    shown, real = [], Examples.__init__

    def watched(examples, model, trees):
        shown.append((len(trees), any(t.sentence.words[1][1].isupper() for t in trees)))
        real(examples, model, trees)

    monkeypatch.setattr(Examples, "__init__", watched)
    (path := tmp_path / "trees").write_text(treebank(40, seed=1))
    options = {"preset": "fast", "splitter": False, "siblings": False, "epochs": 1}
    parser = hbparse.train(path, path, silver=path, vary_case=0.5, **options)
    (gold, has_gold_capitals), silver = shown
    assert (50 < gold < 70, has_gold_capitals, silver) == (True, True, (40, True))
    assert parser.info()["training"]["sentences"] == 40


@pytest.mark.parametrize(
    ("options", "is_varied"),
    [
        ({}, True),
        ({"preset": "fast"}, True),
        ({"vary_case": 0}, False),
        ({"preset": "paper"}, False),
    ],
)
def test_a_model_that_tags_learns_varied_case_by_default(options, is_varied):
    start = prepare([TRAIN], DEV, TrainingOptions(**options))
    copies = [case_variant(tree, start.model, Random(n)) for n, tree in enumerate(start.train)]
    assert any(copies) == is_varied
