import re
from dataclasses import replace

import numpy as np
import pytest

import hbparse
from hbparse.evaluation.compare import Contest, compare_decoders
from hbparse.evaluation.trials import run_trial
from hbparse.io.conll.treebank import read_treebank
from hbparse.network.model.file import load_model
from hbparse.network.model.stored_search import StoredSearch
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.training import default_search, tuning

from support import DEV, FIXTURES, TRAIN, random_model


def test_each_setting_gets_the_value_that_dev_likes_best(monkeypatch):
    model, trees = random_model("default")
    liked = {grid.setting: grid.values[1] for grid in tuning.grids(model, guided=True)}

    def closeness(candidate, dev, grid):
        return -abs(getattr(candidate.tuning, grid.setting) - liked[grid.setting])

    monkeypatch.setattr(tuning, "dev_score", closeness)
    chosen = tuning.tuned(model, trees[:10], guided=True).tuning
    assert {name: getattr(chosen, name) for name in liked} == liked
    assert len(liked) >= 7


def test_the_stored_search_is_the_first_that_comes_near_the_beam(monkeypatch):
    model, trees = random_model("default")
    greedy, wide = StoredSearch("backtrack", 1, 1.0), StoredSearch("beam", 50, 0.0)
    monkeypatch.setattr(default_search, "_CANDIDATES", (greedy, wide))
    assert default_search.chosen_search(model, trees[:20]) == greedy  # the other is too much work
    monkeypatch.setattr(default_search, "_MOST_WORK", 100)
    assert default_search.chosen_search(model, trees[:20]) == wide
    monkeypatch.setattr(default_search, "_TOLERANCE", 100)
    assert default_search.chosen_search(model, trees[:20]) == greedy


def test_a_narrow_search_is_trusted_less_on_a_smaller_dev_set(monkeypatch, caplog):
    caplog.set_level("INFO", "hbparse")
    model, trees = random_model("default")
    monkeypatch.setattr(default_search, "_CANDIDATES", (StoredSearch("backtrack", 1, 1.0),))
    for copies in (1, 9):
        default_search.chosen_search(model, trees[:20] * copies)
    small, large = map(float, re.findall(r"about (\S+) points", caplog.text))
    assert small > large


def test_the_scores_that_tuning_logs_are_those_of_real_parses(caplog):
    caplog.set_level("INFO", "hbparse")
    model, trees = load_model(FIXTURES / "v1-default.model"), read_treebank(DEV)
    chosen = tuning.tuned(model, trees, guided=True)
    line = re.search("label guidance.*", caplog.text)[0]
    logged = [float(score) for score in re.findall(r"\d: (\d+\.\d\d)", line)]
    assert run_trial(ModelStages(chosen), trees, ParseOptions("bounded")).las == pytest.approx(
        max(logged), abs=0.01
    )


@pytest.mark.parametrize("decoder", ["bounded", "mst"])
def test_arc_probabilities_are_calibrated_on_dev(decoder):
    model, trees = random_model("default")
    model = replace(model, weights={name: 2 * value for name, value in model.weights.items()})

    model = tuning.tuned(model, trees, guided=False)
    trial = run_trial(ModelStages(model), trees, ParseOptions(decoder, scores=True))
    claimed = np.concatenate([parse.trees[0].probabilities for parse in trial.parses])
    assert claimed.mean() == pytest.approx(trial.marks.arc.mean(), abs=0.02)


def test_a_trained_model_keeps_its_calibration(fast_model):
    assert set(load_model(fast_model).tuning.calibration) == {"transition", "graph"}


def test_compare_keeps_the_b_that_is_best_on_dev():
    pipeline = ModelStages(load_model(FIXTURES / "v1-default.model"))
    test, dev, widths = read_treebank(DEV), read_treebank(TRAIN), (1, 2, 16)
    scores = {b: run_trial(pipeline, dev, ParseOptions("beam", b)).las for b in widths}
    _, chosen = compare_decoders(pipeline, test, dev, Contest(["beam"], widths)).decoders
    assert scores[chosen.b] == max(scores.values()) > min(scores.values())


def test_guidance_can_be_left_out_of_a_model_or_added(tmp_path, monkeypatch):
    # What so small a model really likes best differs from one processor to another.
    monkeypatch.setattr(tuning, "dev_score", lambda model, *_: 100 * model.tuning.arc_guidance)

    def weights(**options):
        hbparse.train(DEV, dev=DEV, output=output, epochs=1, **plain, **options)
        chosen = load_model(output).tuning
        return chosen.arc_guidance, chosen.label_guidance

    output, plain = tmp_path / "m.model", {"splitter": False, "vary_case": 0}
    assert weights(guidance=False) == weights(resume=True) == (0, 0)
    with pytest.raises(hbparse.HbparseError, match="another setting of --guidance"):
        weights(resume=True, guidance=True)
    with pytest.raises(hbparse.HbparseError, match="--guidance needs an arc scorer"):
        weights(preset="paper", guidance=True)
    assert weights(preset="fast", guidance=True)[0] > 0


@pytest.mark.parametrize(("loss", "kept"), [(0.02, 1.0), (0.2, 0.0)])
def test_englishs_rules_stay_on_unless_dev_clearly_loses(monkeypatch, loss, kept):
    model = replace(random_model("default")[0], language="en")
    monkeypatch.setattr(tuning, "dev_score", lambda m, *_: -loss * m.tuning.column_rules)
    for language, expected in [("en", kept), ("fr", 0.0)]:
        grids = tuning.grids(replace(model, language=language), guided=False)
        assert tuning.with_best_settings(model, [], grids).tuning.column_rules == expected
