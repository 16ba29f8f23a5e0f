"""The sentences were written for these tests, and are model-labelled."""

import conllu
import pytest

import hbparse
from hbparse.languages.table import language_named
from hbparse.pipeline.tagging.person_columns import person_corrections

from support import conll, tagged_trees

THIRD = "Number=Sing|Person=3"


def corrected(code, text, word, features=THIRD):
    """The features of a word, from 1, where all had `features`. Words are form/tag/head/label."""
    forms, tags, heads, labels = zip(*(item.split("/") for item in text.split()), strict=True)
    columns = {1: list(forms), 3: list(tags), 5: [features] * len(forms)}
    persons = language_named(code).persons
    trees = tagged_trees(columns, heads, labels)
    for change in person_corrections(persons, trees):
        trees.change(*change)
    return trees.column(5).tolist()[word - 1]


@pytest.mark.parametrize(
    ("code", "text", "word", "number", "person"),
    [
        ("de", "Wir/PRON/2/nsubj rudern/VERB/0/root", 2, "Plur", 1),
        ("de", "ich/PRON/3/nsubj kann/AUX/3/aux rudern/VERB/0/root", 2, "Sing", 1),
        ("fr", "J’/PRON/3/nsubj avais/AUX/3/aux:tense ramé/VERB/0/root", 2, "Sing", 1),
        ("fr", "Rames/VERB/0/root -tu/PRON/1/nsubj", 1, "Sing", 2),
        ("es", "Remas/VERB/0/root", 1, "Sing", 2),
        ("es", "remáis/VERB/0/root", 1, "Plur", 2),
        ("it", "remiamo/VERB/0/root", 1, "Plur", 1),
        ("it", "chiamo/VERB/0/root", 1, "Sing", 1),
        ("ru", "гребёте/VERB/0/root", 1, "Plur", 2),
        ("zh", "你们/PRON/0/root", 1, "Plur", 2),
        # These keep what they had.
        ("de", "ich/PRON/2/nsubj hat/VERB/0/root", 2, "Sing", 3),
        ("de", "ich/PRON/4/nsubj und/X/3/cc Jo/X/1/conj rudern/VERB/0/root", 4, "Sing", 3),
        ("fr", "nous/PRON/2/obj aide/VERB/0/root", 2, "Sing", 3),
        ("es", "remas/NOUN/0/root", 1, "Sing", 3),
        ("es", "consiste/VERB/0/root", 1, "Sing", 3),
    ],
)
def test_a_word_takes_the_person_of_its_form_or_else_of_its_subject(
    code, text, word, number, person
):
    assert corrected(code, text, word) == f"Number={number}|Person={person}"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Case=Dat|Person=3", "Case=Dat|Person=1"),
        ("Number=Sing", "Number=Sing"),
        ("Number=Sing|Person=Third", "Number=Sing|Person=Third"),
        ("Number=Sing|Person=1|Poss=Yes", "Number=Sing|Person=1|Poss=Yes"),
    ],
)
def test_no_feature_is_added_and_other_conventions_stay(before, after):
    assert corrected("nl", "ons/PRON/0/root", 1, before) == after


def test_a_ready_model_is_corrected_and_given_features_stay():
    parser = hbparse.load("zh")
    text = conll(("我",), ("等",), ("你",))
    given = text.replace("你\t_\t_\t_\t_", "你\t_\t_\t_\tPerson=3")
    plain, kept = parser.parse(conllu.parse(text + given))
    assert [word["feats"]["Person"] for word in (plain[0], plain[2], kept[2])] == ["1", "2", "3"]
