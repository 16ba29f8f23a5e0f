"""Each language's profile: over its bundled network, and over one that only cuts at spaces and
around punctuation."""

import tomllib
from pathlib import Path

import numpy as np
import pytest

from hbparse.network.model.file import load_model
from hbparse.network.model.splitter_model import (
    ENDS_SENTENCE,
    ENDS_TOKEN,
    ENDS_WORD,
    QUESTIONS,
    Fusions,
)
from hbparse.pipeline.splitting.text_splitter import TextSplitter

from support import FIXTURES, bundled_splitter, split

CASES = tomllib.loads(Path(__file__).with_name("language_cases.toml").read_text("utf-8"))
UNSPACED = ("ja", "zh")  # only a network can find their words


class NaiveNetwork:
    def logits(self, characters):
        marks = [chr(code) for code in characters.entries["code"]]
        is_letter = np.array([mark.isalnum() for mark in marks] + [False])
        logits = np.full((len(marks), QUESTIONS), -1, np.float32)
        logits[~(is_letter[:-1] & is_letter[1:]), ENDS_WORD] = logits[:, ENDS_TOKEN] = 1
        logits[[mark in ".!?" for mark in marks], ENDS_SENTENCE] = 1
        return logits


def naive_splitter(code):
    model = load_model(FIXTURES / "v2-text.model")
    model.splitter.settings.language, model.splitter.settings.fusions = code, Fusions({}, [], [])
    splitter = TextSplitter(model.splitter)
    splitter._windows = NaiveNetwork()
    return splitter


def marked(splitter, text):
    found = split(splitter, text)
    sentences = (
        "".join(t.row[1] + ("·" if "SpaceAfter=No" in t.row[9] else " ") for t in s.tokens())
        for s in found
    )
    return " | ".join(sentence.rstrip(" ·") for sentence in sentences)


def unmarked(case):
    return case.replace("·", "").replace("| ", "")


@pytest.mark.parametrize(("code", "case"), [(c, case) for c in CASES for case in CASES[c]])
def test_it_is_split_as_marked(code, case):
    if code in UNSPACED:
        assert marked(bundled_splitter(code), unmarked(case.replace(" | ", ""))) == case
    else:
        assert marked(bundled_splitter(code), unmarked(case)) == case
        assert marked(naive_splitter(code), unmarked(case)) == case


@pytest.mark.parametrize(
    ("code", "case"), [("sv", "Svar·:·nej·."), ("pt", "Ele ajudou·-·a·. | Depois saiu·.")]
)
def test_what_only_looks_like_an_ending_or_an_abbreviation_is_left_alone(code, case):
    assert marked(naive_splitter(code), unmarked(case)) == case


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("de", "Indem Tim am Tag drei km übers Feld läuft", "an+dem über+das"),
        ("fr", "Delehanty parle du delphinarium auquel il pense", "de+le à+lequel"),
        ("pt", "A polimerase afastou-se dos poros e aos poucos", "afastou+se de+os a+os"),
        ("pt", "Que deem o n.º à Winehouse nesses dias", "a+a em+esses"),
    ],
)
def test_what_only_looks_like_a_contraction_stays_whole(code, text, expected):
    found = split(bundled_splitter(code), text)
    cut = [token.words for sentence in found for token in sentence.tokens() if len(token.words) > 1]
    assert " ".join("+".join(word[1] for word in words) for words in cut) == expected


@pytest.mark.parametrize("text", ["It was 20 °C. We swam.", "It is good :) We like it."])
def test_a_measure_or_an_emoticon_can_end_a_sentence(text):
    assert "| We" in marked(bundled_splitter("en"), text)
