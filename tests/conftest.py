import os
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

import hbparse
from hbparse.network.model.file import load_model, save_model
from hbparse.network.model.ready import model_path

from languages import treebank
from named import named_file
from support import DEV, ROOT, TRAIN

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.load_profile("seeded")
os.environ["HBPARSE_MODELS"] = str(ROOT / "tests" / "no models")  # not those of whoever runs this
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """Trains a model, unless another of this run's workers already has."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own

    def train(name, *files, **options):
        if not (shared / name).exists():
            draft = tmp_path_factory.mktemp("models") / name
            hbparse.train(*files, draft, **options)
            with suppress(FileExistsError):  # a parser that has it open must not see it change
                os.link(draft, shared / name)
        return shared / name

    return train


@pytest.fixture(scope="session")
def paper_model(trained):
    return trained("paper.model", TRAIN, DEV, preset="paper", epochs=18)


@pytest.fixture(scope="session")
def fast_model(trained):
    return trained("fast.model", TRAIN, DEV, preset="fast", epochs=16, language="en")


@pytest.fixture(scope="session")
def made_up_model(trained, tmp_path_factory):
    """Of a language with lemmas, features and fused tokens."""
    path = tmp_path_factory.mktemp("treebanks") / "train"
    path.write_text(treebank(250, seed=1))
    return trained("m", path, None, preset="fast", epochs=12, language="xx")


@pytest.fixture(scope="session")
def nameless_model(tmp_path_factory):
    """`english-fast`, without its names."""
    path = tmp_path_factory.mktemp("models") / "nameless.model"
    save_model(replace(load_model(model_path("english-fast")), recogniser=None), path)
    return path


@pytest.fixture(scope="session")
def names_model(trained, nameless_model, tmp_path_factory):
    """That, with the names of `named.py`."""
    path = named_file(tmp_path_factory.mktemp("names") / "train.conllu", 200)
    return trained("names.model", None, None, from_model=nameless_model, entities=path, epochs=20)


def _folder(variable):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to run this test")
    return Path(os.environ[variable])


@pytest.fixture
def treebanks():
    return _folder("HBPARSE_TREEBANKS")


@pytest.fixture
def recipe_inputs():
    return _folder("HBPARSE_INPUTS")


@pytest.fixture
def conllu_cases():
    return _folder("HBPARSE_CONLLU_CASES")


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("install Chromium to run this test")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_QUIET)


@pytest.fixture(scope="session")
def xlm_roberta():
    hub = pytest.importorskip("huggingface_hub")
    if not hub.try_to_load_from_cache("FacebookAI/xlm-roberta-base", "model.safetensors"):
        pytest.skip("run `hf download FacebookAI/xlm-roberta-base model.safetensors` first")
