"""The ready models' least accuracy, on the start of the test files that their recipes name."""

import lzma
from functools import cache

import pytest

from hbparse.network.model.file import load_model
from hbparse.network.model.ready import bundled_models, ready_facts
from hbparse.training.recipes.inputs import files_of
from hbparse.training.recipes.recipe import read_recipe
from hbparse.training.recipes.scoring import scores_on

from support import ROOT

COLUMNS = ("upos", "feats", "lemma", "las", "text_las")
# On so few words, retraining moves a score by a point or two. The floors allow for that.
FLOORS = {
    ("chinese", "zh_gsd"): (94.5, 97.0, 98.5, 79.5, 74.0),
    ("dutch", "nl_alpino"): (96.5, 96.0, 93.5, 86.0, 86.0),
    ("english", "en_ewt"): (96.5, 95.5, 97.0, 89.0, 87.0),
    ("english-fast", "en_ewt"): (96.5, 95.0, 97.5, 88.0, 86.0),
    ("french", "fr_gsd"): (96.5, 96.0, 97.5, 87.0, 86.5),
    ("german", "de_gsd"): (95.5, 90.0, 97.0, 83.0, 81.5),
    ("italian", "it_parlamint"): (97.5, 96.5, 97.5, 89.0, 88.5),
    ("japanese", "ja_gsd"): (97.0, 98.5, 98.0, 89.0, 86.5),
    ("portuguese", "pt_bosque"): (97.5, 96.0, 97.0, 90.5, 89.5),
    ("russian", "ru_gsd"): (95.5, 90.5, 95.0, 87.0, 85.0),
    ("spanish", "es_gsd"): (95.5, 94.5, 97.5, 89.0, 88.5),
    ("swedish", "sv_talbanken"): (97.5, 96.0, 97.5, 88.0, 87.5),
    ("multilingual", "cs_cac"): (97.5, 86.0, 93.5, 89.0, 89.0),
    ("multilingual", "he_iahltwiki"): (94.5, 88.0, 94.5, 85.5, 74.0),
    ("multilingual", "pl_pud"): (93.0, 83.0, 89.0, 83.5, 82.5),
}
NAMES_FLOOR = 60
LOWER_NAMES_FLOORS = {
    "japanese": 54,  # the start of its test file is ten points harder than the whole
    "russian": 52,  # it learned other conventions than the test file has
}
WORDS, WORDS_FOR_AN_ENCODER = 1_500, 500
FACTS = {facts.name: facts for facts in ready_facts() if not facts.added}


@pytest.fixture
def scores(recipe_inputs, tmp_path, request):
    def on_start_of(name, path):
        if FACTS[name].encoder:
            request.getfixturevalue("xlm_roberta")
        most = WORDS_FOR_AN_ENCODER if FACTS[name].encoder else WORDS
        with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
            lines, words = [], 0
            while (line := file.readline()) and (words < most or line.strip()):
                lines.append(line)
                words += line[0].isdigit()
        (start := tmp_path / path.name.removesuffix(".xz")).write_text("".join(lines), "utf-8")
        return scores_on(load_model(FACTS[name].path), start).scores

    return on_start_of


@cache
def inputs_of(name):
    return read_recipe(ROOT / "data" / f"{name}.toml").inputs


def test_every_ready_model_has_a_floor():
    assert {name for name, _ in FLOORS} == bundled_models().keys()


@pytest.mark.parametrize(("name", "treebank"), FLOORS)
def test_trees_and_tags(scores, recipe_inputs, name, treebank):
    [folder] = [x.path for x in inputs_of(name).treebanks if x.path.endswith(f"/{treebank}")]
    [test] = files_of(recipe_inputs / folder, "test")
    found, floors = scores(name, test), zip(COLUMNS, FLOORS[name, treebank], strict=True)
    assert {key: found[key] for key, floor in floors if found[key] < floor} == {}


@pytest.mark.parametrize("name", FACTS)
def test_names(scores, recipe_inputs, name):
    if not (files := [test.file for test in FACTS[name].tests if "names" in test.scores]):
        pytest.skip("it has no scored names")
    path = next(x.path for x in inputs_of(name).test if f"/{files[0]}" in f"/{x.path}")
    assert scores(name, recipe_inputs / path)["names"] >= LOWER_NAMES_FLOORS.get(name, NAMES_FLOOR)
