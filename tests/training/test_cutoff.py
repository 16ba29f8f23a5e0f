import shutil

import numpy as np
import pytest

import hbparse
from hbparse.evaluation.cutoff import judged_searches
from hbparse.evaluation.trials import run_trial
from hbparse.io.conll.treebank import read_treebank
from hbparse.network.model.file import load_model
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions

from support import DEV, TRAIN

pytestmark = pytest.mark.xdist_group("cutoff")


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """A parser that is often wrong, and the same with a cutoff."""
    folder = tmp_path_factory.mktemp("cutoff")
    hbparse.train(TRAIN, DEV, folder / "plain", preset="paper", epochs=11)
    hbparse.train_cutoff(TRAIN, folder / "plain", TRAIN, folder / "cutoff", epochs=12)
    return folder / "plain", folder / "cutoff"


def test_the_parser_stays_frozen_and_dev_loses_nothing(models):
    before, after = map(load_model, models)
    for name, weight in before.weights.items():
        assert np.array_equal(weight, after.weights[name])
    full, cut = (
        run_trial(
            ModelStages(after), read_treebank(TRAIN), ParseOptions("backtrack", cutoff=cutoff)
        )
        for cutoff in (False, True)
    )
    assert cut.predictions < full.predictions
    assert cut.las >= full.las


def test_the_saved_cutoff_tells_right_parses_from_wrong(models):
    searches = judged_searches(ModelStages(load_model(models[1])), read_treebank(TRAIN))
    verdicts = {True: [], False: []}
    for verdict, _, right, words, _ in (search.leaves[0] for search in searches):
        verdicts[right == words].append(verdict)
    assert np.mean(verdicts[True]) > np.mean(verdicts[False]) + 0.2


def test_resuming_keeps_the_cutoff_or_sets_its_model_aside(models, tmp_path, caplog):
    path = shutil.copy(models[1], tmp_path / "m")
    assert hbparse.train(TRAIN, DEV, path, resume=True).info()["cutoff"]
    assert not hbparse.train(TRAIN, DEV, path, resume=True, epochs=20).info()["cutoff"]
    assert hbparse.load(tmp_path / "m.old1").info()["cutoff"]
    assert "m.old1" in caplog.text
