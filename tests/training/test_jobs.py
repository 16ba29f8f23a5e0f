"""How `train --jobs` merges its jobs' weights, with stand-ins whose changes are known."""

from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from hbparse.network.model.presets import PRESETS
from hbparse.training import local_sgd
from hbparse.training.gradient_steps import RoundResult

START = np.array([1.0, -2.0])
PRESET = PRESETS["fast"]


class Steps:
    """Job j halves its weights and adds j + 1, so a job that starts from the wrong ones shows."""

    def __init__(self, model, curriculum, preset, seed, jobs):
        self.weights, self.rate = model.weights["w"], preset.learning_rate

    def __call__(self, asked):
        start = asked.weights["w"] if asked.weights else self.weights
        self.weights = start / 2 + asked.share.job + 1
        return RoundResult(
            {"w": self.weights}, loss=self.rate * 10**asked.share.job, words=10**asked.share.job
        )


def trained(monkeypatch, jobs, updates):
    monkeypatch.setattr(local_sgd, "GradientSteps", Steps)
    model = SimpleNamespace(weights={"w": START})
    curriculum = SimpleNamespace(part_words=updates, batch_words=1)
    with closing(local_sgd.LocalSgd(model, curriculum, PRESET, 1, jobs)) as sgd:
        return sgd, sgd.run_part(0, "", show_progress=False)


@pytest.mark.parametrize("jobs", [2, 3])
def test_jobs_go_on_from_their_mean_change_with_nesterov_momentum(monkeypatch, jobs):
    sgd, report = trained(monkeypatch, jobs, updates=8 * 20 * jobs)
    weights, velocity = START, 0
    for _ in range(8):  # rounds of twenty updates
        change = -weights / 2 + (jobs + 1) / 2
        velocity = 0.5 * velocity + change
        weights = weights + change + 0.5 * velocity
    assert sgd.weights["w"] == pytest.approx(weights)
    assert report.words == 8 * int("1" * jobs)
    assert report.loss == pytest.approx(PRESET.learning_rate * {2: 2, 3: 6**0.5}[jobs])


def test_one_job_keeps_its_own_weights_and_rate(monkeypatch):
    sgd, report = trained(monkeypatch, 1, updates=50)
    assert sgd.weights["w"] == pytest.approx((START / 2 + 1) / 2 + 1)
    assert sgd.average_weights["w"] == pytest.approx(0.2 * (START / 2 + 1) + 0.8 * sgd.weights["w"])
    assert report.loss == pytest.approx(PRESET.learning_rate)
