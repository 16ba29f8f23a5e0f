import gzip
import re
import shutil
import unicodedata
import zlib
from dataclasses import replace
from random import Random

import conllu
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hbparse
from hbparse import HbparseError, limits
from hbparse.io.conll.reader import read_conll
from hbparse.network.model.edit_scripts import folded
from hbparse.network.model.file import load_model, save_model
from hbparse.network.model.lexicon import Entry, Lexicon
from hbparse.network.model.paradigms import lexicon_of
from hbparse.pipeline.tagging.known_lemmas import KnownLemmas
from hbparse.training.examples import Examples
from hbparse.training.lexicon.files import with_lexicons
from hbparse.training.lexicon.silver_correction import SilverCorrector
from hbparse.training.training_options import TrainingOptions

from languages import treebank
from support import DEV, FIXTURES, TRAIN, conll, interrupted_at_part

QUICK = {"preset": "fast", "splitter": False, "siblings": False, "epochs": 1}
TABLE = "zugo\tzágix\tN;PL\nfirar\tfirat\tV;PRS;3;SG\n\nfirar\tfuxi\tSG;V.PTCP\n"
ENTRIES = {("zugo", "NOUN", "zugo"), ("zágix", "NOUN", "zugo")}
ENTRIES |= {(form, "VERB", "firar") for form in ("firar", "firat", "fuxi")}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train").write_text(treebank(30, seed=1))
    (tmp_path / "table").write_text(TABLE)
    (tmp_path / "list").write_text("mirko\n")
    return tmp_path


def read(folder, data, name="file", **options):
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    model = load_model(FIXTURES / "v2-text.model")
    return with_lexicons(model, TrainingOptions(lexicon=name, **options))


def lemma_of(parser, noun):
    return next(parser.parse([["Los", noun, "bakant", "."]]))[1]["lemma"]


SPELLED = st.text("aAbé -İ", min_size=1, max_size=7)
ROWS = st.lists(st.tuples(SPELLED, st.sampled_from(["N", "V"]), SPELLED, st.sampled_from("12")))


@settings(deadline=None)
@given(ROWS, st.sampled_from(["", "bab"]))
def test_a_search_finds_what_a_scan_finds(rows, stem):
    rows = [
        (stem + form, upos, stem + lemma[:1], features) for form, upos, lemma, features in rows
    ] + rows
    lexicon = lexicon_of(Entry(*row) for row in rows)
    stored = {(folded(form), *rest) for form, *rest in rows}
    assert ({*lexicon}, len(lexicon)) == (stored, len(stored))
    assert lexicon == lexicon_of(Entry(*row) for row in reversed(rows * 2))
    forms = {row[0] for row in stored}
    for form in {"", "\udc80", "zz", *(text for row in rows for text in (row[0], row[2]))}:
        assert {*lexicon.entries_of(form)} == {row for row in stored if row[0] == folded(form)}
        word = "éz" + folded(form)
        cuts = [cut for cut in range(3, len(word) - 1) if word[cut:] in forms]
        cut, found = lexicon.last_part(word, 3, 2)
        assert ([cut] if found else []) == cuts[:1]


def test_a_form_may_have_any_number_of_lemmas():
    entries = [Entry("a", "NOUN", f"b{number}") for number in range(50)]
    assert {*lexicon_of(entries).entries_of("A")} == {*entries}


def test_words_that_inflect_alike_share_a_paradigm():
    random, endings = Random(0), [f"{a}{b}" for a in "aeiou" for b in "klmnprst"]
    stems = ["".join(random.choices("bdfgvz", k=8)) for _ in range(500)]

    def size(count):
        rows = (Entry(s + x, "VERB", s + "ar", x.upper()) for s in stems for x in endings[:count])
        lexicon = lexicon_of(rows)
        return len(lexicon.stems + lexicon.cells + lexicon.tables)

    assert size(40) < 1.3 * size(2)


@pytest.mark.parametrize(
    ("data", "name", "options"),
    [
        (TABLE, "file", {}),
        (gzip.compress(TABLE.encode(), mtime=0), "file.gz", {}),
        ("\ufeff# a note\r\n" + TABLE.replace("\n", " \t\r\n").rstrip(), "file", {}),
        (unicodedata.normalize("NFD", TABLE * 2), "file", {}),
        (TABLE.replace("N;PL", "N|NOM(PL)\tzág|ix"), "file", {}),
        (TABLE.encode("utf-16"), "file", {}),
        (re.sub(r"[^\t\n]+", r'"\g<0>"', TABLE), "file", {}),
        ("broken\t\tN\n" + TABLE + "cut", "file", {"skip_invalid": True}),
    ],
)
def test_a_table_as_it_is_saved(folder, data, name, options):
    assert {entry[:3] for entry in read(folder, data, name, **options)} == ENTRIES


def test_features_are_read_in_any_order(folder):
    table = (
        "firar\tfirat\tV;SG;PRS\nfirar\tfirat\tPRS;V;SG\nfirar\tfirar\tV;NFIN\nzugo\tzugos\tNOUN\n"
    )
    found = {(entry.form, entry.features) for entry in read(folder, table)}
    assert found == {("firat", "PRS;SG"), ("firar", "NFIN"), ("zugo", ""), ("zugos", "")}


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (TABLE + "firar\tfirant\n", "file", "file.*5.*a lemma, a form and features"),
        (TABLE + "firar\n", "file", "file.*5.*with tabs"),
        ("zugo\nfirar\tfirat\tV\n", "file", "file.*2.*one word"),
        ("zugo\t120\n", "file", "file.*1.*or else one word"),
        ("firar firat V;PRS\n", "file", "file.*1.*with tabs"),
        ("V;PRS\tfirar\tfirat\n", "file", "file.*1.*'firat' is not a list of features"),
        ("2\nzugo/S\nfirar/V\n", "xx.dic", "xx.dic.*1.*Hunspell"),
        (TABLE.encode("latin-1"), "file", "file.*1.*--encoding"),
        ("\n# nothing\n", "file", "file holds no words"),
    ],
)
def test_a_mistake_is_named(folder, data, name, message):
    with pytest.raises(HbparseError, match=message):
        read(folder, data, name)


def test_a_lexicon_of_another_language_gets_a_warning(folder, caplog):
    read(folder, "lo\nde\nlu\n.\n" + "".join(f"{word[2]}\n" for word in words(folder / "train")))
    assert "check its language" not in caplog.text
    read(folder, "the 120\nof 80\n")
    assert "check its language" in caplog.text


def words(path):
    return [word for sentence in read_conll(path) for word in sentence.words]


def test_the_limit_holds_for_writing_and_for_loading(folder, monkeypatch):
    model = replace(load_model(FIXTURES / "v2-text.model"), lexicon=read(folder, TABLE))
    save_model(model, "m")
    monkeypatch.setattr(limits, "LEXICON_BYTES", 10)
    with pytest.raises(HbparseError, match="over the limit of 10 bytes"):
        read(folder, TABLE)
    with pytest.raises(HbparseError, match="damaged: its lexicon"):
        hbparse.load("m")
    with pytest.raises(ValueError, match="malformed"):
        Lexicon(zlib.compress(b"a\tb\n"), zlib.compress(b""), b"", 1).check()


def test_it_needs_a_model_that_predicts_lemmas():
    with pytest.raises(HbparseError, match="--lexicon needs a model that predicts lemmas"):
        hbparse.train(TRAIN, DEV, preset="paper", lexicon="table")


def test_it_is_added_to_a_finished_model_and_kept_by_fine_tuning(folder, made_up_model):
    (folder / "train").write_text(treebank(250, seed=1))
    (folder / "table").write_text("zugo\tzagos\tN;PL\n")
    before = load_model(shutil.copy(made_up_model, "m"))
    assert lemma_of(hbparse.load("m"), "zagos") == "zago"
    hbparse.train("train", None, "m", resume=True, lexicon="table")
    assert lemma_of(hbparse.load("m"), "zagos") == "zugo"
    assert all((load_model("m").weights[name] == w).all() for name, w in before.weights.items())
    tuned = hbparse.train("train", from_model="m", lexicon="list", **QUICK)
    assert (lemma_of(tuned, "zagos"), tuned.info()["lemma_lexicon"]) == ("zugo", 3)


def test_a_list_of_words_decides_between_scripts(made_up_model):
    model = load_model(made_up_model)
    model.tuning = replace(model.tuning, known_lemma_bonus=100.0)
    for listed in ("mirko", "mirkos"):
        model.lexicon = lexicon_of([Entry(listed, "", listed)])
        save_model(model, "m")
        assert lemma_of(hbparse.load("m"), "mirkos") == listed


def test_an_unfinished_run_refuses_another_lexicon():
    with interrupted_at_part(1):
        hbparse.train("train", None, "m", lexicon="table", **QUICK | {"epochs": 2})
    for change, flag in [({"lexicon": "list"}, "--lexicon"), ({"vary_case": 0.5}, "--vary-case")]:
        with pytest.raises(HbparseError, match=f"cannot resume.*{flag}"):
            hbparse.train("train", None, "m", resume=True, **change)
    assert hbparse.train("train", None, "m", resume=True).info()["lemma_lexicon"] == len(ENTRIES)


def test_a_run_that_stored_no_features_goes_on_with_the_same_table(folder):
    with interrupted_at_part(1):
        hbparse.train("train", None, "m", lexicon="table", **QUICK | {"epochs": 2})
    for path in folder.glob("m*"):
        model = load_model(path)
        model.lexicon = lexicon_of(entry._replace(features="") for entry in model.lexicon)
        save_model(model, path, bits=32)
    hbparse.train("train", None, "m", resume=True, lexicon="table")
    assert load_model("m").lexicon == read(folder, TABLE)


PAST, BASE = ("VERB", "_", "Tense=Past"), ("VERB", "_", "VerbForm=Inf")
ONE, MANY = ("NOUN", "_", "Number=Sing"), ("NOUN", "_", "Number=Plur")


@pytest.fixture
def english(folder):
    model = load_model(FIXTURES / "v2-text.model")
    rates = {"\t".join(t): r for t, r in [(PAST, 0.02), (BASE, 1.0), (ONE, 1.0), (MANY, 0.02)]}
    scripts = ["\t".join(["lower", "", "", cut, ""]) for cut in ("", "s", "es", "d", "ed")]
    seen = {"saw\tVERB": ["see"], "species\tNOUN": ["species"]}
    targets = replace(model.targets, classes={"lemma": scripts}, lemmas=seen, unchanged_rates=rates)
    rows = "see saw V,saw saw V,grind ground V,ground ground V,ache ache N,arms arms N,arm arm N"
    rows += ",specie species N,goose geese N,LCD LCD N,corpus corpora N"
    lexicon = read(folder, rows.replace(" ", "\t").replace(",", "\n"))
    return replace(model, targets=targets, lexicon=lexicon)


@pytest.mark.parametrize(
    ("form", "tags", "lemmas"),
    [
        ("saw", PAST, ["see"]),
        ("saw", BASE, ["saw"]),
        ("ground", PAST, ["grind"]),
        ("ground", BASE, ["ground"]),
        ("ground", ONE, []),
        ("arms", MANY, []),
        ("species", MANY, ["species"]),
        ("Geese", ONE, ["goose"]),
        ("GEESE", MANY, ["goose"]),
        ("CORPORA", ONE, []),
        ("LCD", ONE, ["LCD"]),
    ],
)
def test_the_tags_choose_among_listed_lemmas(english, form, tags, lemmas):
    assert KnownLemmas(english).attested(form, *tags) == lemmas


@pytest.mark.parametrize(
    ("form", "silver", "right"),
    [("geese", "geese", "goose"), ("aches", "ach", "ache"), ("vlogs", "vlog", "vlog")],
)
def test_a_silver_lemma_is_corrected_only_on_evidence(english, folder, form, silver, right):
    (folder / "silver").write_text("\t".join(["1", form, silver, *MANY, "0", "root", "_", "_\n"]))
    [sentence] = read_conll("silver")
    SilverCorrector(english).correct(sentence)
    assert sentence.words[0][2] == right


def test_a_student_is_shown_the_corrected_lemmas(folder, monkeypatch):
    shown, real = set(), Examples.__init__

    def watched(examples, model, trees):
        shown.update(w[2] for tree in trees for w in tree.sentence.words if w[1] == "zágix")
        real(examples, model, trees)

    monkeypatch.setattr(Examples, "__init__", watched)
    (folder / "silver").write_text("1\tzágix\tzági\tNOUN\tN\tNumber=Plur\t0\troot\t_\t_\n")
    hbparse.train("train", silver="silver", lexicon="table", **QUICK)
    assert shown == {"zugo"}


def test_a_listed_name_is_its_own_lemma(english, folder):
    model = replace(english, lexicon=read(folder, "Wales\nbales\n"))
    found = [
        KnownLemmas(model).attested(x, "PROPN", "_", "Number=Plur") for x in ("Wales", "Bales")
    ]
    assert found == [["Wales"], []]


@pytest.mark.parametrize(
    ("words", "listed", "lemma"),
    [
        ("Los FIRANT bakant .", "FIRANT", "FIRANT"),
        ("Los FIRANT bakant .", "mirko", "firar"),
        ("LOS FIRANT BAKANT .", "FIRANT", "firar"),
    ],
)
def test_an_acronym_is_not_a_verb_in_capitals(made_up_model, words, listed, lemma):
    entries = [Entry(listed, "NOUN", listed), Entry("firant", "VERB", "firar")]
    save_model(replace(load_model(made_up_model), lexicon=lexicon_of(entries)), "m")
    tagged = conll(*zip(words.split(), ["DET", "VERB", "VERB", "PUNCT"], strict=True))
    assert next(hbparse.load("m").parse(conllu.parse(tagged)))[1]["lemma"] == lemma
