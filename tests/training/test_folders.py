import gzip

import pytest

import hbparse
from hbparse.errors import HbparseError
from hbparse.training.treebank_folders import open_folder

from languages import treebank
from support import run


def folder_with(path, *names):
    path.mkdir()
    for seed, name in enumerate(names):
        text = treebank(10 + seed, seed).encode()
        (path / name).write_bytes(gzip.compress(text) if name.endswith(".gz") else text)
    return path


def test_the_command_finds_the_files_and_the_language(tmp_path):
    parts = ["train-a.conllu", "train-b.conllu.gz", "dev.conllu", "test.conllu", "train.txt"]
    folder = folder_with(tmp_path / "UD_Finnish-TDT", *(f"fi_tdt-ud-{part}" for part in parts))
    quick = "--preset", "fast", "--epochs", 1, "--no-splitter"
    _, log = run("train", f"{folder}/", "-o", tmp_path / "m", *quick)
    info = hbparse.load(tmp_path / "m").info()
    assert (info["language"], info["training"]["sentences"]) == ("fi", 10 + 11)
    assert "the dev file is" in log
    assert "fi_tdt-ud-dev.conllu" in log


def test_the_folders_name_tells_what_the_files_do_not(tmp_path):
    names = "train.conllu", "train.conllu.gz", "._train.conllu", "constrained.conllu"
    found = open_folder(folder_with(tmp_path / "UD_Ancient_Greek-Perseus", *names))
    assert found[1:] == ([str(tmp_path / found.name / "train.conllu")], None, "grc")


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["xx_a-ud-test.conllu"], "has no training file"),
        (["train.conllu", "a-dev.conllu", "b-dev.conllu"], "cannot tell the dev file"),
        (["train+dev.conllu", "train-dev.conllu"], "cannot tell the dev file"),
    ],
)
def test_an_unclear_folder_is_refused(tmp_path, names, message):
    with pytest.raises(HbparseError, match=message):
        hbparse.train(folder_with(tmp_path / "t", *names))


def test_a_model_is_never_written_over_a_file_of_the_folder(tmp_path):
    folder = folder_with(tmp_path / "t", "train.conllu", "dev.conllu")
    with pytest.raises(HbparseError, match="needs that file"):
        hbparse.train(folder, None, folder / "dev.conllu")
