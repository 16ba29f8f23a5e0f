import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hbparse
from hbparse import HbparseError
from hbparse.network.model.edit_scripts import read_script, script_between

from languages import treebank
from support import rows_of, run

LEMMA, UPOS, XPOS, FEATS = 2, 3, 4, 5
GOLD = treebank(12, seed=3)


def changed(text, **values):
    places = {"lemma": LEMMA, "upos": UPOS, "xpos": XPOS, "feats": FEATS}
    lines = [line.split("\t") for line in text.split("\n")]
    for columns in filter(lambda columns: columns[0].isdecimal(), lines):
        for name, value in values.items():
            columns[places[name]] = value
    return "\n".join(map("\t".join, lines))


def column(text, place):
    return [row[place] for row in rows_of(text) if row[0].isdecimal()]


@pytest.fixture(scope="module")
def parse(made_up_model):
    parser = hbparse.load(made_up_model)
    return lambda text, **options: "".join(
        sentence.serialize() for sentence in parser.parse(conllu.parse(text), **options)
    )


@pytest.mark.parametrize(
    ("options", "replaced"),
    [
        ({}, []),
        ({"retag": True}, [UPOS]),
        ({"overwrite": "lemma,feats"}, [LEMMA, FEATS]),
        ({"overwrite": ["xpos"]}, [XPOS]),
    ],
)
def test_given_values_are_replaced_only_where_named(parse, options, replaced):
    given = changed(GOLD, lemma="own", upos="X", xpos="own", feats="Own=Yes")
    parsed = parse(given, **options)
    places = (LEMMA, UPOS, XPOS, FEATS)
    assert [place for place in places if column(parsed, place) != column(given, place)] == replaced


def test_blank_features_mean_none_only_in_a_file_that_has_some(parse, made_up_model, tmp_path):
    blank, wanted = changed(GOLD, feats="_"), column(GOLD, FEATS)
    assert column(parse(blank), FEATS) == column(parse(GOLD, overwrite="feats"), FEATS)
    (tmp_path / "in").write_text(blank + GOLD)
    expected = ["_"] * len(wanted) + wanted
    assert column(parse(blank + GOLD), FEATS) == expected
    flags = ["-m", made_up_model, "--batch-size", 1]
    assert column(run("parse", tmp_path / "in", *flags)[0], FEATS) == expected


def test_predicted_tags_agree_with_a_given_one(parse):
    parsed = parse(changed(GOLD, upos="ADP", xpos="_", feats="_"))
    assert {(row[XPOS], row[FEATS]) for row in rows_of(parsed) if row[0].isdecimal()} == {
        ("A", "_")
    }


def test_a_column_that_the_treebank_leaves_blank_is_not_predicted(tmp_path):
    (tmp_path / "t").write_text(changed(GOLD, lemma="_", feats="_"))
    parser = hbparse.train(tmp_path / "t", preset="fast", epochs=1, splitter=False)
    assert parser.info()["predicts"] == ["upos", "xpos"]
    with pytest.raises(HbparseError, match="cannot overwrite feats"):
        parser.parse([], overwrite=["feats"])


words = st.text(st.sampled_from("abAßİı中 -|\\é"), min_size=1, max_size=6)


@given(words, words)
def test_an_edit_script_turns_its_form_into_its_lemma(form, lemma):
    assert read_script(script_between(form, lemma)).apply(form) == lemma


@pytest.mark.parametrize(
    ("seen", "new"),
    [
        (("Ponies", "pony"), ("Cities", "city")),
        (("gemacht", "machen"), ("gesagt", "sagen")),
        (("Hunden", "Hund"), ("Tischen", "Tisch")),
    ],
)
def test_an_edit_script_carries_over_to_words_of_its_kind(seen, new):
    assert read_script(script_between(*seen)).apply(new[0]) == new[1]
