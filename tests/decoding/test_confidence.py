"""Arc probabilities: over an n-best list, and from a model that is not calibrated."""

import json
import re
from collections import defaultdict
from dataclasses import replace

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import hbparse
from hbparse import HbparseError
from hbparse.cli.main import cli
from hbparse.decoders.scheduling.confidence import share_probability
from hbparse.decoders.scheduling.parse import Tree
from hbparse.io.conll.sentence import Sentence, bare_word
from hbparse.network.model.file import load_model, save_model
from hbparse.pipeline.model_stages import ModelStages
from hbparse.tools.editor.assistant import Assistant
from hbparse.tools.editor.progress import Progress

from support import FIXTURES, rows_of

MODEL = FIXTURES / "v3-text.model"
# Not st.floats, which refuses to run once a library has turned subnormal numbers off.
PROBABILITIES = st.integers(0, 10_000).map(lambda n: n / 10_000)


def output(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture
def text(tmp_path):
    (tmp_path / "a.txt").write_text("I saw the man with the telescope on the hill.\n")
    return tmp_path / "a.txt", "--input", "text"


@pytest.fixture
def uncalibrated(tmp_path):
    model = load_model(MODEL)
    save_model(replace(model, tuning=replace(model.tuning, calibration={})), tmp_path / "m")
    return tmp_path / "m"


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from("ab"), PROBABILITIES), min_size=1))
def test_the_probabilities_of_rival_arcs_add_up_to_one_at_most(arcs):
    ranked = [Tree([head], [label], None, probabilities=[p]) for head, label, p in arcs]
    share_probability(ranked)
    hundredths = defaultdict(set)
    for tree in ranked:
        shown = f"{tree.probabilities[0]:.2f}"
        hundredths[*tree.heads, *tree.labels].add(int(shown.replace(".", "")))
    assert sum(value for [value] in hundredths.values()) <= 100
    assert ranked[0].probabilities == [arcs[0][2]]


def test_an_n_best_file_has_the_probabilities_that_its_picture_shows(text, tmp_path):
    output("parse", *text, "-m", MODEL, "--n-best", 6, "--scores", "-o", tmp_path / "n.conllu")
    rows = [row for row in rows_of((tmp_path / "n.conllu").read_text()) if row[0].isdecimal()]
    written = [float(row[9].partition("ArcProb=")[2]) for row in rows]
    shown = re.findall(r"\? (\d\.\d\d)", output("show", tmp_path / "n.conllu", "--doubt", 2))
    assert shown == [f"{probability:.2f}" for probability in written]
    by_word = defaultdict(dict)
    for row, probability in zip(rows, written, strict=True):
        assert by_word[row[0]].setdefault((row[6], row[7]), probability) == probability
    assert max(map(len, by_word.values())) > 1
    assert max(sum(arcs.values()) for arcs in by_word.values()) <= 1.0001


def test_an_uncalibrated_model_gives_scores_and_no_confidence(uncalibrated, text):
    parsed = output("parse", *text, "-m", uncalibrated, "--scores")
    assert "hbparse_score" in parsed
    assert "ArcProb" not in parsed
    record = output("parse", *text, "-m", uncalibrated, "--scores", "--output-format", "jsonl")
    assert "confidence" not in json.loads(record)["sentences"][0]["words"][0]
    match = output("find", 'pattern { X [form="man"] }', *text, "-m", uncalibrated, "--json")
    assert json.loads(match)["confidence"] is None


def test_what_needs_confidence_refuses_an_uncalibrated_model(uncalibrated, text):
    for command in (["find", "pattern { X -> Y }", "--min-confidence", 0.1], ["review"]):
        with pytest.raises(HbparseError, match="calibrated"):
            output(*command, *text, "-m", uncalibrated)


def test_the_editor_parses_with_an_uncalibrated_model_and_doubts_nothing(uncalibrated):
    assistant = Assistant(ModelStages(load_model(uncalibrated)))
    sentence = Sentence([bare_word(1, "It"), bare_word(2, "sank")])
    [parsed] = assistant.reparsed([(sentence, progress := Progress.of(sentence))])
    assert 0 in parsed.heads()
    assert [doubt.probability for doubt in assistant.doubts(parsed, progress)] == [0, 0]


def test_stored_output_that_is_marked_as_uncalibrated_opens(tmp_path):
    (tmp_path / "a.conllu").write_text(
        "# hbparse_calibrated = no\n1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\tArcProb=0.9990\n\n"
    )
    word = {"id": 1, "form": "Go", "head": 0, "deprel": "root", "confidence": 0.999}
    record = {"id": "a", "sentences": [{"text": "Go", "words": [word], "calibrated": False}]}
    (tmp_path / "a.jsonl").write_text(json.dumps(record) + "\n")
    for name in ("a.conllu", "a.jsonl"):
        [document] = hbparse.read(tmp_path / name)
        assert [(word.form, word.confidence) for word in document.words] == [("Go", 0.999)]
    assert "calibrated" not in output("parse", tmp_path / "a.conllu", "-m", MODEL)
