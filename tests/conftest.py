import os
from pathlib import Path

import pytest
from hypothesis import settings

import hbparse

from languages import treebank
from support import DEV, TRAIN

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def paper_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "paper.model"
    hbparse.train(TRAIN, DEV, path, preset="paper", epochs=18)
    return path


@pytest.fixture(scope="session")
def fast_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "fast.model"
    hbparse.train(TRAIN, DEV, path, preset="fast", epochs=16, language="en")
    return path


@pytest.fixture(scope="session")
def made_up_model(tmp_path_factory):
    """Of a language with lemmas, features and fused tokens."""
    folder = tmp_path_factory.mktemp("models")
    (folder / "train").write_text(treebank(250, seed=1))
    hbparse.train(folder / "train", None, folder / "m", preset="fast", epochs=12, language="xx")
    return folder / "m"


def _folder(variable):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to run this test")
    return Path(os.environ[variable])


@pytest.fixture
def treebanks():
    return _folder("HBPARSE_TREEBANKS")


@pytest.fixture
def conllu_cases():
    return _folder("HBPARSE_CONLLU_CASES")
