import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import hbparse
from hbparse import HbparseError
from hbparse.network.model.edit_scripts import script_between
from hbparse.network.model.presets import PRESETS
from hbparse.network.model.provenance import UNTRAINED, SilverRecord
from hbparse.training import curriculum
from hbparse.training.hyperparameters import hyperparameters_of
from hbparse.training.losses import Objective
from hbparse.training.preparation import prepare
from hbparse.training.training_options import TrainingOptions

from languages import treebank
from support import DEV, TEST, TRAIN, conll, interrupted_at_part, read_token_lists

QUICK = {"preset": "fast", "splitter": False}
PAIR = conll(("dogs", "NOUN", 2, "nsubj"), ("bark", "VERB", 0, "root"))


@pytest.fixture
def batches(monkeypatch):
    """The lengths of the sentences of each batch that is learned from."""
    seen, real = [], Objective.losses

    def watched(objective, batch):
        seen.append(batch.tokens.lengths.tolist())
        return real(objective, batch)

    monkeypatch.setattr(Objective, "losses", watched)
    return seen


@pytest.fixture
def pairs(tmp_path):
    """Silver trees, known by their length."""
    (tmp_path / "silver").write_text(PAIR * 4000)
    return tmp_path / "silver"


def test_silver_trees_teach_what_gold_ones_are_too_few_for(tmp_path):
    for name, count, seed in [("gold", 4, 1), ("silver", 400, 2), ("dev", 30, 3)]:
        (tmp_path / name).write_text(treebank(count, seed))
    files, scores = (tmp_path / "gold", tmp_path / "dev"), []
    for silver in ([], [tmp_path / "silver"]):
        parser = hbparse.train(*files, silver=silver, epochs=3, **QUICK)
        scores.append(parser.info()["training"]["dev_las"])
    assert scores[0] < 80 < 95 < scores[1]


def test_silver_adds_the_classes_that_fit_the_treebanks_scheme(tmp_path):
    gold, silver = treebank(30, 1).replace("\tobj\t", "\tobl\t"), treebank(300, 2)
    gold = gold.replace("Number=Plur|Tense=Pres", "Number=Sing|Tense=Pres")
    gold = re.sub(r"(\w+ant)\t\w+", r"\1\t\1", gold)
    foreign = treebank(50, 3).replace("Tense=Pres", "Tense=Fut").replace("\tcase\t", "\tprep\t")
    for name, text in [("gold", gold), ("silver", silver + foreign)]:
        (tmp_path / name).write_text(text)
    options = TrainingOptions(silver=[tmp_path / "silver"], **QUICK)
    model = prepare([tmp_path / "gold"], None, options).model
    assert ("VERB", "V", "Number=Plur|Tense=Pres") in model.targets.combinations
    assert script_between("bakant", "bakar") in model.targets.classes["lemma"]
    assert {"obj", "prep"} & {*model.inventory.labels} == {"obj"}
    assert "Fut" not in str(model.targets.classes)


def test_gold_keeps_its_share_and_silver_words_is_a_limit(pairs, batches):
    hbparse.train(DEV, TEST, silver=pairs, silver_words=6000, epochs=1, **QUICK)
    is_silver = np.array([set(lengths) == {2} for lengths in batches])
    words = np.array(list(map(sum, batches)))
    assert words[is_silver].sum() == 6000
    early = words[is_silver].size * 5 // 6
    assert np.average(~is_silver[:early], weights=words[:early]) == pytest.approx(0.12, abs=0.03)
    assert np.average(~is_silver[-5:], weights=words[-5:]) > 0.25


def test_a_run_resumes_in_the_middle_of_its_silver(pairs, batches, tmp_path, monkeypatch):
    monkeypatch.setattr(curriculum, "_PART_WORDS", 2000)

    with interrupted_at_part(3):
        hbparse.train(DEV, TEST, tmp_path / "m", silver=pairs, epochs=1, **QUICK)
    batches.clear()
    hbparse.train(DEV, TEST, tmp_path / "m", silver=pairs, resume=True)
    assert sum(sum(lengths) for lengths in batches if set(lengths) == {2}) == 2000


@pytest.mark.parametrize(("silver", "dropout"), [(600_000, 0.125), (5_000_000, 0)])
def test_dropout_fades_as_silver_grows(silver, dropout):
    record = {"preset": "default", "words": 200_000, "epochs": 1, "learning_rate": 1}
    model = SimpleNamespace(
        provenance=UNTRAINED.changed(**record, silver=SilverRecord([], silver, 0))
    )
    assert hyperparameters_of(model).dropout == dropout


def test_a_bad_silver_file_is_refused_before_training(pairs, batches):
    pairs.write_text(PAIR + PAIR.replace("\t0\t", "\t1\t"))
    with pytest.raises(HbparseError, match=r"silver:[45]: .*cycle"):
        hbparse.train(DEV, TEST, silver=pairs, **QUICK)
    assert not batches


def test_several_jobs_learn_and_repeat_themselves(tmp_path):
    for name in "ab":
        parser = hbparse.train(TRAIN, DEV, tmp_path / name, epochs=10, jobs=2, **QUICK)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert hbparse.evaluate(TEST, parser.parse(read_token_lists(TEST))).uas > 60


def test_jobs_share_the_silver_between_them(pairs, batches):
    hbparse.train(DEV, TEST, silver=pairs, epochs=1, jobs=2, **QUICK)
    assert sum(sum(lengths) for lengths in batches if set(lengths) == {2}) == 4000  # in this one


def test_with_silver_a_model_keeps_only_the_commonest_spellings(monkeypatch):
    monkeypatch.setitem(PRESETS, "fast", replace(PRESETS["fast"], most_words=20))
    every = prepare([TRAIN], DEV, TrainingOptions(**QUICK)).model.vocabularies.spellings
    model = prepare([TRAIN], DEV, TrainingOptions(silver=[TEST], **QUICK)).model
    assert model.vocabularies.spellings == every[:20] != every
