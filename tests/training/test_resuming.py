import shutil

import pytest

import hbparse
from hbparse import HbparseError

from support import DEV, FIXTURES, TRAIN


@pytest.fixture
def interrupted(tmp_path):
    for name in ("m", "m.checkpoint"):
        shutil.copy(FIXTURES / "v1-interrupted.model", tmp_path / name)
    return tmp_path / "m"


def test_starting_again_sets_an_unfinished_run_aside(interrupted, caplog):
    before = interrupted.read_bytes()
    (interrupted.parent / "m.old1").write_text("taken")
    hbparse.train(TRAIN, DEV, interrupted, preset="fast", epochs=1)
    kept = [interrupted.with_name(name) for name in ("m.old1", "m.old2", "m.old2.checkpoint")]
    assert [path.read_bytes() for path in kept] == [b"taken", before, before]
    assert "m.old2" in caplog.text
    assert hbparse.train(TRAIN, DEV, kept[1], resume=True).info()["training"]["epochs_done"] == 2


@pytest.mark.parametrize(
    ("change", "flag"),
    [
        ({"seed": 5}, "--seed"),
        ({"swap": False}, "other flags"),
        ({"embeddings": "v.txt"}, "--embeddings"),
        ({"multi_root": True}, "--multi-root"),
        ({"silver": DEV}, "--silver"),
        ({"preset": "fast"}, "preset"),
    ],
)
def test_a_changed_setting_is_refused(interrupted, monkeypatch, change, flag):
    monkeypatch.chdir(interrupted.parent)
    interrupted.with_name("v.txt").write_text("the 0.5 1.0\n")
    before = interrupted.read_bytes()
    with pytest.raises(HbparseError, match=f"cannot resume.*{flag}"):
        hbparse.train(TRAIN, DEV, interrupted, resume=True, **change)
    assert interrupted.read_bytes() == before


@pytest.mark.parametrize("scorer", ["siblings", "grandparents"])
def test_a_scorer_cannot_be_dropped_on_the_way(tmp_path, scorer):
    path = shutil.copy(FIXTURES / "v2-default.model", tmp_path / "m")
    with pytest.raises(HbparseError, match=f"cannot resume.*--{scorer}"):
        hbparse.train(TRAIN, DEV, path, resume=True, **{scorer: False})
