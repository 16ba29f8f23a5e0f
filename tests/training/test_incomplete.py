"""Training on partial trees, and on none."""

import json
from itertools import islice, pairwise
from random import Random

import numpy as np
import pytest

import hbparse
from hbparse import HbparseError
from hbparse.decoders.graph.induction import expectation_maximisation
from hbparse.training.preparation import prepare
from hbparse.training.training_options import TrainingOptions

from languages import treebank
from support import DEV, TEST, TRAIN, all_trees, conll, read_token_lists, run

QUICK = {"preset": "fast", "splitter": False}


def blanked(text, share):
    """Of the heads, and apart from them of the labels."""
    random, lines = Random(0), [line.split("\t") for line in text.split("\n")]
    for columns in filter(lambda columns: columns[0].isdecimal(), lines):
        columns[6:8] = ["_" if random.random() < share else value for value in columns[6:8]]
    return "\n".join(map("\t".join, lines))


@pytest.mark.parametrize(("preset", "epochs", "least"), [("fast", 10, 90), ("paper", 4, 60)])
def test_partial_trees_teach_whole_ones(tmp_path, preset, epochs, least):
    (tmp_path / "train").write_text(blanked(treebank(150, 1), 0.5))
    (tmp_path / "test").write_text(treebank(30, 2))
    with pytest.raises(HbparseError, match=r"missing.*--partial"):
        hbparse.train(tmp_path / "train")
    parser = hbparse.train(
        tmp_path / "train", partial=True, preset=preset, epochs=epochs, splitter=False
    )
    parsed = parser.parse(read_token_lists(tmp_path / "test"))
    assert hbparse.evaluate(tmp_path / "test", parsed).las > least
    assert "_" not in parser.info()["labels"]


def test_a_partial_tree_with_a_cycle_is_refused(tmp_path):
    (tmp_path / "t").write_text(conll(("a", "X", 2), ("b", "X", 1), ("c",)))
    with pytest.raises(HbparseError, match=r"t:1: .*cycle"):
        hbparse.train(tmp_path / "t", DEV, partial=True)


def test_several_files_train_as_one(tmp_path):
    (tmp_path / "both").write_text(DEV.read_text() + TEST.read_text())
    records = [
        hbparse.train(t, TRAIN, epochs=1, **QUICK).info()["training"]
        for t in ([DEV, TEST], tmp_path / "both")
    ]
    assert records[0] | {"treebank": "both"} == records[1]


def test_the_likelihood_is_that_of_enumeration_and_never_falls():
    random = np.random.default_rng(0)
    sentences = [np.append(0, random.integers(1, 4, size)) for size in random.integers(1, 5, 30)]
    rounds = list(islice(expectation_maximisation(sentences, random.normal(size=(4, 2, 4))), 25))
    assert all(later[0] >= earlier[0] - 1e-6 for earlier, later in pairwise(rounds))
    likelihood, model = rounds[-1]
    totals = (
        model.scores(t)[all_trees(len(t) - 1), range(1, len(t))].sum(axis=1) for t in sentences
    )
    assert sum(map(np.logaddexp.reduce, totals)) == pytest.approx(likelihood)
    assert likelihood > rounds[0][0] + 10


def test_unsupervised_training_ignores_trees_and_gives_an_ordinary_model(tmp_path):
    for name, share in [("a", 0), ("b", 1)]:
        (tmp_path / "t").write_text(blanked(TRAIN.read_text(), share))
        parser = hbparse.train(tmp_path / "t", None, tmp_path / name, unsupervised=True, epochs=6)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert parser.info()["labels"] == ["dep", "root"]
    for decoder in ("bounded", "mst"):
        assert (
            hbparse.evaluate(TEST, parser.parse(read_token_lists(TEST), decoder)).uas > 45
        )  # neighbours get under 40


def test_head_rules_are_used_where_the_tags_allow(tmp_path):
    def has_rules(path, **options):
        start = prepare([path], path, TrainingOptions(unsupervised=True, **options))
        return start.model.provenance.unsupervised.head_rules

    (other := tmp_path / "other").write_text(conll(("a", "DT"), ("dog", "NN")))
    assert has_rules(DEV)
    assert (has_rules(DEV, head_rules=False), has_rules(other)) == (False, False)


def test_info_counts_the_classes_of_trees():
    trees = [(2, 0), (3, 4, 0, 3), (3, 4, 5, 5, 0), (2, 0, 1, 2, 1), ("_",)]
    text = "".join(conll(*(("w", "_", head) for head in heads)) for heads in trees)
    assert json.loads(run("info", "-", "--json", stdin=text)[0]) == {
        **{"sentences": 5, "words": 17, "trees": 4, "projective": 25},
        **{"gap_degree_1": 75, "well_nested": 75, "well_nested_gap_degree_1": 50},
    }


def test_partial_training_needs_some_arcs(tmp_path, caplog):
    (bare := tmp_path / "bare").write_text(blanked(treebank(20, 1), 1))
    for train, dev, purpose in [(bare, None, "learn from"), (DEV, bare, "score on")]:
        with pytest.raises(HbparseError, match=f"bare: there are no arcs to {purpose}"):
            hbparse.train(train, dev, partial=True, **QUICK)
    prepare([DEV, bare], DEV, TrainingOptions(partial=True, **QUICK))
    assert "bare has no arcs" in caplog.text
