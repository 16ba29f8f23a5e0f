import shutil
from functools import partial
from pathlib import Path

import pytest

import hbparse
from hbparse import HbparseError
from hbparse.network.backends.dynet.network import Network
from hbparse.training.preparation import prepare
from hbparse.training.training_options import TrainingOptions

from languages import treebank
from support import DEV, FIXTURES, TRAIN, interrupted_at_part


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


MADE_UP = treebank(30, seed=1)
TINY_RUN = {"preset": "fast", "splitter": False, "siblings": False}


@pytest.fixture(scope="module")
def cut_short(tmp_path_factory):
    """A folder with the data, and the files of a run that was stopped in its second epoch."""
    folder = tmp_path_factory.mktemp("run")
    for name in ("train", "silver"):
        (folder / name).write_text(MADE_UP)

    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        with interrupted_at_part(1):
            hbparse.train(
                "train", None, "m", silver="silver", epochs=2, jobs=2, language="de", **TINY_RUN
            )
    return folder


@pytest.fixture
def resume(cut_short, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(cut_short, tmp_path / "run"))
    return partial(hbparse.train, "train", None, "m", silver="silver", resume=True)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("train", "\tlo\tDET", "\tla\tDET", "lemmas"),
        ("train", "\tNOUN\tN\t", "\tNOUN\tV\t", "XPOS"),
        ("train", "Number=Plur", "Number=Sing", "features"),
        ("silver", "\tlo\tDET", "\tla\tDET", "--silver"),
        ("silver", "\tnsubj\t", "\tobl\t", "--silver"),
    ],
)
def test_one_changed_annotation_is_noticed(resume, file, old, new, message):
    Path(file).write_text(MADE_UP.replace(old, new, 1))
    with pytest.raises(HbparseError, match=f"cannot resume.*{message}"):
        resume()


@pytest.mark.parametrize("change", [{"jobs": 1}, {"language": "fr"}])
def test_changed_jobs_or_language_are_noticed(resume, change):
    with pytest.raises(HbparseError, match=f"cannot resume.*--{next(iter(change))}"):
        resume(**change)


def test_there_is_no_confidence_until_training_ends(resume):
    assert next(hbparse.load("m").parse([["Lo"]], scores=True)).words[0].confidence is None
    finished = resume(language="German")
    assert finished.info()["training"]["jobs"] == 2
    assert next(finished.parse([["Lo"]], scores=True)).words[0].confidence > 0


@pytest.mark.parametrize(
    ("names", "language"),
    [
        (["extra", "hu_a-ud-train"], "hu"),
        (["hu_a-ud-train", "hu_b-ud-train"], "hu"),
        (["en_a-ud-train", "hu_a-ud-train"], "mul"),
        (["extra"], None),
    ],
)
def test_all_the_files_decide_the_language(tmp_path, names, language):
    paths = [shutil.copy(DEV, tmp_path / name) for name in names]
    assert prepare(paths, DEV, TrainingOptions(**TINY_RUN)).model.language == language


def test_further_training_takes_the_dropout_given_and_then_keeps_it(interrupted, monkeypatch):
    rates = []
    monkeypatch.setattr(Network, "drop", lambda self, values: rates.append(self.dropout) or values)
    for epochs, given in [(2, {"dropout": 0.4}), (3, {})]:
        rates.clear()
        hbparse.train(TRAIN, DEV, interrupted, resume=True, epochs=epochs, **given)
        assert set(rates) == {0.4}
