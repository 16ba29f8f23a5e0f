"""Tests on public data, whose folders come from the environment."""

import json
import re

import pytest
from click.testing import CliRunner

from hbparse import HbparseError
from hbparse.cli.main import cli
from hbparse.decoders.transitions.oracle import oracle
from hbparse.io.conll.reader import read_conll
from hbparse.io.conll.treebank import read_treebank
from hbparse.training.splitter.spacing import running_text, written

from support import official, official_scores, run, unpredicted
from toy import Configuration

UNCLEAR = [
    "columns-format",
    "duplicate-id",
    "id-starting-from-2",
    "id-with-extra-0",
    "invalid-line",
    "invalid-word-id",
    "nan-id",
    "nonsequential-id",
    "word-id-sequence",
]
CLEAR = ["non-unix-newline", "extra-empty-line", "missing-final-line", "lowercase-feature"]


def kept(text, predicted=(3, 6, 7)):
    """DEPS and empty nodes go with the tree that is replaced."""
    return unpredicted(re.sub(r"(?m)^\d+\.\d+\t.*\n", "", text), (*predicted, 8))


@pytest.mark.parametrize(
    ("model", "decoder", "las"), [("english", "bounded", 90), ("english-fast", "greedy", 87.5)]
)
def test_the_bundled_models_on_english(treebanks, tmp_path, model, decoder, las):
    gold, output = treebanks / "en_ewt" / "en_ewt-ud-test.conllu", tmp_path / "out.conllu"
    run("parse", gold, "-m", model, "--decoder", decoder, "--retag", "-o", output)
    official("udvalidate", "--lang", "en", "--level", 2, output)
    filled = (2, 3, 6, 7)  # a few lemmas are blank
    assert kept(output.read_text(), filled) == kept(gold.read_text(), filled)
    ours, theirs = json.loads(run("eval", gold, output, "--json")[0]), official_scores(gold, output)
    for name in ("UAS", "LAS", "UPOS"):
        assert ours[name.lower()] == pytest.approx(theirs[name], abs=0.006)
    assert ours["las"] >= las


def test_the_bundled_model_from_raw_english(treebanks, tmp_path):
    gold, output = treebanks / "en_ewt" / "en_ewt-ud-test.conllu", tmp_path / "out.conllu"
    text = running_text(list(map(written, read_conll(gold))))
    run("parse", "--input", "text", "-o", output, stdin=text)
    ours, theirs = json.loads(run("eval", gold, output, "--json")[0]), official_scores(gold, output)
    assert ours["las"] == pytest.approx(theirs["LAS"], abs=0.006)
    floors = {"Words": 98.8, "Sentences": 86, "UPOS": 96, "UFeats": 96, "Lemmas": 96.5, "LAS": 87}
    assert {name: theirs[name] for name, floor in floors.items() if theirs[name] < floor} == {}


def test_the_oracle_rebuilds_all_of_latin(treebanks):
    for tree in read_treebank(treebanks / "la_perseus" / "la_perseus-ud-train.conllu"):
        configuration = Configuration.first(len(tree.heads))
        for action in oracle(tree.heads, [0] * len(tree.heads)):
            configuration = configuration.after(action)
        assert list(configuration.tree[0]) == tree.heads


def test_the_conformance_files(conllu_cases, fast_model):
    refused, paths = set(), list(conllu_cases.glob("*/*.conllu"))
    for path in paths:
        result = CliRunner().invoke(cli, ["parse", str(path), "-m", str(fast_model)])
        if result.exception:
            assert isinstance(result.exception, HbparseError), path
            assert str(result.exception).startswith(f"{path}:")
            refused.add(path.stem)
        if path.parent.name == "valid":
            assert kept(result.stdout) == kept(path.read_text()), path
    assert set(UNCLEAR) <= refused
    assert set(CLEAR) <= {path.stem for path in paths} - refused
