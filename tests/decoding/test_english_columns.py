from dataclasses import replace

import conllu
import pytest

import hbparse
from hbparse.network.model.file import load_model, save_model
from hbparse.network.model.ready import model_path
from hbparse.pipeline.tagging.english_columns import corrections

from support import conll, tagged_trees

FINITE = "Mood=Ind|Number={}|Person={}|Tense={}|VerbForm=Fin".format
TAGS = {
    "one": ("NOUN", "NN", "Number=Sing"),
    "many": ("NOUN", "NNS", "Number=Plur"),
    "me": ("PRON", "PRP", "Number=Sing|Person=1"),
    "you": ("PRON", "PRP", "Person=2"),
    "who": ("PRON", "WP", "PronType=Rel"),
    "past": ("VERB", "VBD", FINITE("Plur", 1, "Past")),
    "present": ("VERB", "VBP", FINITE("Plur", 1, "Pres")),
    "done": ("VERB", "VBN", "Tense=Past|VerbForm=Part"),
    "doing": ("VERB", "VBG", "Tense=Pres|VerbForm=Part"),
    "is": ("AUX", "VBZ", FINITE("Sing", 3, "Pres")),
    "modal": ("AUX", "MD", "VerbForm=Fin"),
    "x": ("X", "X", "_"),
}


def corrected(text, word):
    """The lemma, XPOS and features of a word, from 1. Words are form/tags/head/label."""
    forms, tags, heads, labels = zip(*(item.split("/") for item in text.split()), strict=True)
    columns = {1: list(forms), 2: ["?"] * len(forms)}
    columns |= {3 + part: [TAGS[tag][part] for tag in tags] for part in range(3)}
    trees = tagged_trees(columns, heads, labels)
    for change in corrections(trees):
        trees.change(*change)
    return [trees.column(place).tolist()[word - 1] for place in (2, 4, 5)]


@pytest.mark.parametrize(
    ("text", "word", "number", "person"),
    [
        ("lid/one/4/nsubj of/x/3/case jars/many/1/nmod fell/past/0/root", 4, "Sing", 3),
        ("jars/many/3/nsubj:pass got/past/3/aux:pass sold/done/0/root", 2, "Plur", 3),
        ("Jo/one/4/nsubj and/x/3/cc Al/one/1/conj left/past/0/root", 4, "Plur", 3),
        ("you/you/2/nsubj came/past/0/root and/x/4/cc left/past/2/conj", 4, "Sing", 2),
        ("cows/many/0/root that/who/3/nsubj left/past/1/acl:relcl", 3, "Plur", 3),
        ("waiting/doing/2/csubj helped/past/0/root", 2, "Sing", 3),
        ("I/me/2/nsubj row/present/0/root", 2, "Sing", 1),
        # These keep what they had.
        ("Jo/one/4/nsubj or/x/3/cc Al/one/1/conj left/past/0/root", 4, "Plur", 1),
        ("staff/one/2/nsubj row/present/0/root", 2, "Plur", 1),
        ("staff/one/2/nsubj were/past/0/root", 2, "Plur", 1),
        ("lot/one/2/nsubj came/past/0/root", 2, "Plur", 1),
        ("left/past/0/root", 1, "Plur", 1),
    ],
)
def test_a_verb_agrees_with_its_subject(text, word, number, person):
    assert f"|Number={number}|Person={person}|" in corrected(text, word)[2]


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("'s/is/2/aux eaten/done/0/root", "have"),
        ("’S/is/3/aux been/done/3/cop fun/one/0/root", "have"),
        ("'s/is/3/aux been/done/3/aux eating/doing/0/root", "have"),
        ("'s/is/2/aux:pass eaten/done/0/root figs/many/2/obj", "have"),
        ("'s/is/2/aux:pass eaten/done/0/root", "be"),
        ("'s/is/3/aux being/doing/3/aux:pass eaten/done/0/root", "be"),
        ("'s/is/2/cop fun/one/0/root", "be"),
        ("'d/modal/2/aux eat/x/0/root", "?"),
        ("'d/modal/3/aux have/x/3/aux eaten/done/0/root", "?"),
        ("'s/x/2/case fun/one/0/root", "?"),
    ],
)
def test_a_clitic_is_have_before_an_active_participle(text, lemma):
    assert corrected(text, 1)[0] == lemma


def test_had_takes_the_tags_of_a_past_verb():
    text = "cows/many/3/nsubj 'd/modal/3/aux eaten/done/0/root"
    assert corrected(text, 2) == ["have", "VBD", FINITE("Plur", 3, "Past")]


def test_only_a_model_that_asks_is_corrected_and_given_values_stay(tmp_path):
    """The given tree makes the singular noun the subject, which no tagger would expect."""
    model = load_model(model_path("english-fast"))

    def parsed(rules, text):
        save_model(replace(model, tuning=replace(model.tuning, column_rules=rules)), tmp_path / "m")
        return next(hbparse.load(tmp_path / "m").parse(conllu.parse(text), keep_heads=True))

    text = conll(("Today", "_", 3, "nsubj"), ("they", "_", 3, "obj"), ("laughed", "_", 0, "root"))
    assert [parsed(rules, text)[2]["feats"]["Number"] for rules in (0.0, 1.0)] == ["Plur", "Sing"]
    text = conll(("He", "_", 3, "nsubj"), ("'s", "_", 3, "aux"), ("eaten", "_", 0, "root"))
    texts = text, text.replace("'s\t_", "'s\town")
    assert [parsed(1.0, text)[1]["lemma"] for text in texts] == ["have", "own"]
