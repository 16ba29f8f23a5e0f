"""The sentences were written for these tests, and are model-labelled."""

import conllu
import pytest

import hbparse
from hbparse.languages.table import language_named
from hbparse.pipeline.tagging.person_columns import person_corrections

from support import conll, tagged_trees

THIRD = "Number=Sing|Person=3"
NOT_FINITE = ("gerudert", "ramé")


def corrected(code, text, word, features=THIRD):
    """The features of a word, from 1, where all had `features`. Words are form/tag/head/label."""
    forms, tags, heads, labels = zip(*(item.split("/") for item in text.split()), strict=True)
    given = ["_" if form in NOT_FINITE else features for form in forms]
    columns = {1: list(forms), 3: list(tags), 5: given}
    trees = tagged_trees(columns, heads, labels)
    for change in person_corrections(language_named(code).speech, trees):
        trees.change(*change)
    return trees.column(5).tolist()[word - 1]


@pytest.mark.parametrize(
    ("code", "text", "word", "number", "person"),
    [
        ("de", "Wir/PRON/2/nsubj rudern/VERB/0/root", 2, "Plur", 1),
        ("de", "ich/PRON/3/nsubj bin/AUX/3/aux gerudert/VERB/0/root", 2, "Sing", 1),
        ("fr", "J’/PRON/3/nsubj avais/AUX/3/aux:tense ramé/VERB/0/root", 2, "Sing", 1),
        ("fr", "Rames/VERB/0/root -tu/PRON/1/nsubj", 1, "Sing", 2),
        ("fr", "Rames/VERB/0/root -tu/PRON/1/nsubj", 2, "Sing", 2),
        ("fr", "Est/AUX/3/cop vous/PRON/3/nsubj ramez/VERB/0/root", 3, "Plur", 2),
        ("es", "Yo/PRON/2/nsubj remaba/VERB/0/root", 2, "Sing", 1),
        ("ru", "вы/PRON/2/nsubj гребёте/VERB/0/root", 2, "Plur", 2),
        # These keep what they had.
        ("de", "ich/PRON/4/nsubj und/X/3/cc Jo/X/1/conj rudern/VERB/0/root", 4, "Sing", 3),
        ("de", "das/PRON/2/nsubj gefällt/VERB/0/root ihr/PRON/2/nsubj", 2, "Sing", 3),
        ("de", "ich/PRON/3/nsubj bin/AUX/3/cop es/PRON/0/root", 3, "Sing", 3),
        ("fr", "nous/PRON/2/obj aide/VERB/0/root", 2, "Sing", 3),
        ("fr", "Est/AUX/3/cop vous/PRON/3/nsubj ramez/VERB/0/root", 1, "Sing", 3),
        ("pt", "vocês/PRON/2/nsubj rema/VERB/0/root", 2, "Sing", 3),
    ],
)
def test_a_subject_pronoun_and_its_verb_take_its_person(code, text, word, number, person):
    assert corrected(code, text, word) == f"Number={number}|Person={person}"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Case=Nom|Person=3", "Case=Nom|Person=1"),
        ("Number=Sing", "Number=Sing"),
        ("Number=Sing|Person=Third", "Number=Sing|Person=Third"),
    ],
)
def test_no_feature_is_added_and_other_conventions_stay(before, after):
    assert corrected("nl", "wij/PRON/2/nsubj roeien/VERB/0/root", 1, before) == after


def test_a_ready_model_is_corrected_and_given_features_stay():
    parser = hbparse.load("de")
    text = conll(("Wo",), ("geht",), ("ihr",), ("hin",), ("?",))
    given = text.replace("geht\t_\t_\t_\t_", "geht\t_\t_\t_\tPerson=3")
    plain, kept = parser.parse(conllu.parse(text + given))
    assert [sentence[1]["feats"]["Person"] for sentence in (plain, kept)] == ["2", "3"]
