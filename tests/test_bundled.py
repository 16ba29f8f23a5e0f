"""The bundled models. The sentences were written for these tests, and are model-labelled."""

import pytest

import hbparse
from hbparse.model.ready import bundled_models

from support import run

NAMES = ["english", "english-fast"]


@pytest.fixture(scope="module")
def english():
    return hbparse.load()


def arcs(sentence):
    return " ".join(f"{token['head']}:{token['deprel']}" for token in sentence)


@pytest.mark.parametrize("name", NAMES)
def test_text_gets_every_column(name):
    text = "We can't stay. The last trains left."
    first, second = hbparse.load(name).parse_text(text)
    assert arcs(first) == "4:nsubj 4:aux 4:advmod 0:root 4:punct"
    assert [token["lemma"] for token in second] == ["the", "last", "train", "leave", "."]
    assert [token["upos"] for token in second] == ["DET", "ADJ", "NOUN", "VERB", "PUNCT"]
    assert (second[2]["xpos"], second[2]["feats"]) == ("NNS", {"Number": "Plur"})
    assert second.serialize() in run("parse", "--input", "text", "-m", name, stdin=text)[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Most people like music.", "2:amod 3:nsubj 0:root 3:obj 3:punct"),
        ("Will this plan work?", "4:aux 3:det 4:nsubj 0:root 4:punct"),
    ],
)
def test_words_that_mostly_have_another_tag(english, text, expected):
    assert [arcs(sentence) for sentence in english.parse_text(text)] == [expected]


@pytest.mark.parametrize("text", ['"Nothing," said the judge.', '"The red one," asked Tom.'])
def test_a_quoted_fragment_is_no_second_subject(english, text):
    [sentence] = english.parse_text(text)
    assert [token["id"] for token in sentence.filter(deprel="nsubj")] == [len(sentence) - 1]


@pytest.mark.parametrize("name", NAMES)
def test_lemmas_come_from_the_lexicon_and_never_from_a_slip(name):
    text = "Daniel strode past the wolves. She'd baked two loaves, and the LED blinked."
    lemmas = {w["form"]: w["lemma"] for s in hbparse.load(name).parse_text(text) for w in s}
    wanted = {"Daniel": "Daniel", "strode": "stride", "wolves": "wolf", "loaves": "loaf"}
    assert lemmas.items() >= (wanted | {"'d": "have", "LED": "LED"}).items()


@pytest.mark.parametrize(
    ("text", "root"),
    [
        ("Bees make honey.", "make"),
        ("Mayor Opens New Library", "Opens"),
        ("Remove lid before heating.", "Remove"),
        ("THE PRINTER NEEDS MORE PAPER.", "NEEDS"),
    ],
)
def test_short_and_oddly_cased_sentences_have_their_verbs(english, text, root):
    [sentence] = english.parse_text(text)
    assert [(word["form"], word["upos"]) for word in sentence.filter(head=0)] == [(root, "VERB")]


def test_together_they_stay_under_thirty_megabytes():
    assert sorted(paths := bundled_models()) == NAMES
    assert sum(path.stat().st_size for path in paths.values()) < 30e6
