"""A finished model stays until its successor is finished."""

import shutil
import subprocess
import time
from functools import partial

import pytest

import hbparse
from hbparse.training import cutoff, train_model
from hbparse.training.checkpoints import RunFiles

from support import COMMAND, DEV, FIXTURES, TEST, TRAIN, interrupted_at_part

FINISHED = FIXTURES / "v3-default.model"  # 12 epochs on TRAIN and DEV, with a cutoff


@pytest.fixture
def path(tmp_path):
    return shutil.copy(FINISHED, tmp_path / "m")


@pytest.fixture
def every_epoch_is_best(monkeypatch):
    scores = iter(range(100, 1000))
    monkeypatch.setattr(train_model, "_dev_scores", lambda *_: {"uas": 0, "las": next(scores)})


def stop(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize("kind", ["afresh", "from itself", "resumed"])
def test_a_stopped_run_spares_the_model_and_can_be_resumed(
    path, kind, monkeypatch, every_epoch_is_best
):
    data, done, options = {
        "afresh": ((DEV, TEST), 0, {"preset": "fast"}),
        "from itself": ((DEV, TEST), 0, {"from_model": path}),
        "resumed": ((TRAIN, DEV), 12, {}),
    }[kind]
    train = partial(hbparse.train, *data, path, epochs=done + 3, **options)
    for part, resume in [(done + 1, kind == "resumed"), (done + 2, True)]:
        with interrupted_at_part(part):
            train(resume=resume)
        assert path.read_bytes() == FINISHED.read_bytes()
        assert hbparse.load(f"{path}.checkpoint.best").info()["training"]["best_epoch"] == part
    with monkeypatch.context() as patch:
        patch.setattr(train_model, "tuned", stop)
        with pytest.raises(KeyboardInterrupt):
            train(resume=True)
    assert path.read_bytes() == FINISHED.read_bytes()
    train(resume=True)
    info = hbparse.load(path).info()
    assert (info["training"]["best_epoch"], info["calibrated"]) == (done + 3, True)
    assert not list(path.parent.glob("*checkpoint*"))


def test_with_no_earlier_model_the_output_is_the_best_so_far(tmp_path, every_epoch_is_best):
    for part in (1, 2):
        with interrupted_at_part(part):
            hbparse.train(DEV, TEST, tmp_path / "m", preset="fast", epochs=3, resume=True)
        assert hbparse.load(tmp_path / "m").info()["training"]["best_epoch"] == part


def test_two_stopped_runs_lose_neither_the_model_nor_each_other(path):
    for seed in (5, 6):
        with interrupted_at_part(1):
            hbparse.train(DEV, TEST, path, preset="fast", epochs=2, seed=seed)
    assert path.read_bytes() == FINISHED.read_bytes()
    for seed, output in [(5, f"{path}.old1"), (6, path)]:
        assert hbparse.train(DEV, TEST, output, resume=True).info()["training"]["seed"] == seed


def test_a_stop_before_the_last_files_are_removed_can_be_resumed(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(RunFiles, "_remove_unfinished", stop)
        with pytest.raises(KeyboardInterrupt):
            hbparse.train(DEV, TEST, path, preset="fast", epochs=1)
    finished = path.read_bytes()
    hbparse.train(DEV, TEST, path, resume=True)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (finished, [path])


def test_a_stopped_cutoff_spares_the_model(path, monkeypatch):
    monkeypatch.setattr(cutoff, "_with_threshold", stop)
    with pytest.raises(KeyboardInterrupt):
        hbparse.train_cutoff(DEV, path, TEST, path, epochs=1)
    assert path.read_bytes() == FINISHED.read_bytes()


def test_a_killed_command_spares_the_model(path):
    line = [*COMMAND, "train", DEV, "--from", path, "-o", path, "--epochs", "9999"]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None and not path.with_suffix(".checkpoint").exists():
                time.sleep(0.02)
            assert process.poll() is None
        finally:
            process.kill()
    assert path.read_bytes() == FINISHED.read_bytes()
    info = hbparse.train(DEV, None, path, resume=True, epochs=1).info()
    assert info["training"]["fine_tuned_from"]["epochs"] == 12
