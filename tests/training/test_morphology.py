"""A dictionary's features and lemmas, in a treebank's terms. Its names for features are made up, so
they can only have been learned."""

import pickle
import shutil
from dataclasses import replace

import conllu
import pytest

import hbparse
from hbparse.io.conll.reader import read_conll
from hbparse.io.conll.treebank import read_treebank
from hbparse.network.model.file import load_model, save_model
from hbparse.network.model.lexicon import Entry
from hbparse.network.model.paradigms import lexicon_of
from hbparse.pipeline.tagging.morphology import morphology_of
from hbparse.training.examples import Examples
from hbparse.training.lexicon.conventions import conventions_for, learned_conventions
from hbparse.training.lexicon.silver_correction import SilverCorrector, silver_corrector
from hbparse.training.silver import Silver
from hbparse.training.tuning import Grid, dev_score, lexicon_grids, with_best_settings

from languages import treebank

TRAIN, DEV = treebank(250, seed=1), treebank(40, seed=2)
ONE, MANY = "Number=Sing", "Number=Plur"
IRREGULAR = [
    Entry("kuzos", "NOUN", "kuzos", "ONE"),
    Entry("vixos", "NOUN", "vaxo", "MANY"),
    Entry("fuxat", "VERB", "firar", "MANY;NOW"),
    Entry("fuxat", "VERB", "fuxar", "NOW;ONE"),
]
HEEDED = {"lexicon_weight": 4.0, "lexicon_upos_weight": 1.0, "lemma_doubt": 0.3}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train").write_text(TRAIN)
    return tmp_path


def sentences(text):
    with open("sentences", "w", encoding="utf-8") as file:
        file.write(text)
    return list(read_conll("sentences"))


def words_of(read):
    return [word for sentence in read for word in sentence.words]


def regular(text, one="ONE", many="MANY"):
    """The dictionary of a treebank's nouns and verbs."""
    for _, _, lemma, upos, *_ in words_of(sentences(text)):
        if upos == "NOUN":
            yield from (Entry(lemma, upos, lemma, one), Entry(lemma + "s", upos, lemma, many))
        elif upos == "VERB":
            yield Entry(lemma[:-1] + "t", upos, lemma, f"NOW;{one}")
            yield Entry(lemma[:-1] + "nt", upos, lemma, f"{many};NOW")


@pytest.fixture
def taught(made_up_model):
    """The model, with a dictionary and what some sentences teach about it."""

    def make(entries=IRREGULAR, read=None):
        model, lexicon = load_model(made_up_model), lexicon_of([*regular(TRAIN), *entries])
        conventions = learned_conventions(lexicon, read or sentences(TRAIN))
        tuning = replace(model.tuning, **HEEDED)
        return replace(model, lexicon=lexicon, conventions=conventions, tuning=tuning)

    return make


def parsed(model, text, place):
    """A word's lemma and features."""
    save_model(model, "m")
    [sentence] = hbparse.load("m").parse([text.split()])
    row = sentence.serialize().strip().split("\n")[place - len(sentence)].split("\t")
    return row[2], row[5]


def word(form, lemma, upos, features):
    return f"1\t{form}\t{lemma}\t{upos}\t{upos[0]}\t{features}\t0\troot\t_\t_\n\n"


def test_the_dictionary_gives_what_the_network_cannot_know(made_up_model, taught):
    before, after = load_model(made_up_model), taught()
    assert parsed(before, "Los kuzos bakant .", 1) == ("kuzo", MANY)
    assert parsed(after, "Los kuzos bakant .", 1) == ("kuzos", ONE)
    assert parsed(after, "Los vixos bakant .", 1) == ("vaxo", MANY)
    assert parsed(after, "Los zuzos bakant .", 1) == ("zuzo", MANY)


def test_the_network_chooses_among_the_analyses_and_given_features_do_too(taught):
    model = taught()
    assert parsed(model, "Lo mirko fuxat .", 2) == ("fuxar", ONE + "|Tense=Pres")
    save_model(model, "m")
    given = conllu.parse(word("fuxat", "_", "VERB", MANY + "|Tense=Pres"))
    [[verb]] = hbparse.load("m").parse(given)
    assert (verb["lemma"], verb["feats"]["Number"]) == ("firar", "Plur")


def test_features_that_fit_outweigh_an_entry_that_has_none(taught):
    verbs = sorted({e for e in regular(TRAIN) if e.upos == "VERB"})
    entries = [e._replace(features="") if n % 3 else e for n, e in enumerate(verbs)]
    lexicon = lexicon_of([*entries, *IRREGULAR, Entry("fuxat", "VERB", "faxar")])
    model = replace(taught(), lexicon=lexicon)
    model.conventions = learned_conventions(lexicon, sentences(TRAIN))
    assert morphology_of(model).lemmas("fuxat", "VERB", ONE + "|Tense=Pres", [], 0.3) == ["fuxar"]


def test_a_lemma_with_inner_capitals_is_for_a_form_that_has_some(taught):
    morphology = morphology_of(taught([*IRREGULAR, Entry("VIXos", "NOUN", "VIXo", "MANY")]))
    assert morphology.analyses("Vixos").lemmas == ("vaxo",)
    assert "VIXo" in morphology.analyses("VIXos").lemmas


def test_a_feature_that_the_treebank_omits_stays_out(taught):
    read = sentences(TRAIN.replace(f"N\t{ONE}", "N\t_"))
    assert morphology_of(taught(read=read)).corrected("kuzos", "NOUN", MANY) == "_"


def test_features_that_were_never_seen_together_are_put_together(taught):
    pasts = [Entry(f"zab{x}ix", "VERB", f"zab{x}ar", "ONE;THEN") for x in "bdfgklmnprstvz"]
    seen = "".join(word(e.form, e.lemma, e.upos, ONE + "|Tense=Past") for e in pasts)
    model = taught([*pasts, Entry("vuxant", "VERB", "vuxar", "MANY;THEN")], sentences(TRAIN + seen))
    assert parsed(model, "Los mirkos vuxant .", 2) == ("vuxar", MANY + "|Tense=Past")


def test_a_few_imperatives_that_are_spelled_like_indicatives_are_enough(taught):
    verbs = sorted({e for e in regular(TRAIN) if e.features == "NOW;ONE"})
    orders = [verb._replace(features="IMP;ONE") for verb in verbs]
    seen = "".join(word(e.form, e.lemma, e.upos, "Mood=Imp|" + ONE) for e in verbs[:3])
    model = taught([*orders, Entry("vux", "VERB", "vuxar", "IMP;ONE")], sentences(TRAIN + seen))
    corrected, present = morphology_of(model).corrected, ONE + "|Tense=Pres"
    assert "Mood=Imp" in corrected("vux", "VERB", present)
    assert corrected(verbs[-1].form, "VERB", present) == present


def test_a_dictionary_that_is_often_wrong_is_not_trusted(taught):
    nouns = sorted({e for e in regular(TRAIN) if e.upos == "NOUN"})
    wrong = [
        e._replace(lemma="z" + e.lemma, features=["ONE", "MANY"][n % 4 < 2])
        for n, e in enumerate(nouns)
    ]
    model, lexicon = taught(), lexicon_of([*wrong, *IRREGULAR])
    conventions = learned_conventions(lexicon, sentences(TRAIN))
    model = replace(model, lexicon=lexicon, conventions=conventions)
    assert parsed(model, "Los kuzos bakant .", 1)[1] == MANY
    assert parsed(model, "Los vixos bakant .", 1)[0] == "vixo"


@pytest.mark.parametrize(("uses", "found"), [(1, ("vaxo", MANY)), (2, ("vixo", ONE))])
def test_one_slip_never_beats_the_dictionary(taught, uses, found):
    model = taught(read=sentences(TRAIN + word("vixos", "vixo", "NOUN", ONE) * uses))
    morphology = morphology_of(model)
    [lemma] = morphology.lemmas("vixos", "NOUN", MANY, ["vixo"], 0.3)
    assert (lemma, morphology.corrected("vixos", "NOUN", ONE)) == found


def compounds(mark=""):
    nouns = sorted({e.lemma for e in regular(TRAIN) if e.upos == "NOUN"})
    pairs = zip(nouns[:40], nouns[40:], strict=False)
    return "".join(word(f"{a}{b}s", a + mark + b, "NOUN", MANY) for a, b in pairs)


def test_an_unknown_compound_goes_by_its_last_part_if_the_treebank_s_do(taught):
    text = "Los tabakuzos bakant ."
    assert parsed(taught(), text, 1) == ("tabakuzo", MANY)
    model = taught(read=sentences(TRAIN + compounds()))
    assert parsed(model, text, 1) == ("tabakuzos", ONE)
    assert parsed(model, "Los tabavixos bakant .", 1) == ("tabavaxo", MANY)


def test_a_compound_is_divided_as_the_treebank_divides_them(taught):
    entries = [*IRREGULAR, Entry("vaxo", "NOUN", "vaxo", "ONE")]
    model = taught(entries, sentences(TRAIN + compounds("#")))
    assert parsed(model, "Los kuzosvixos bakant .", 1) == ("kuzos#vaxo", MANY)


def test_a_letter_is_spelled_as_the_treebank_spells_it(taught):
    entries = [e._replace(lemma=e.lemma.replace("a", "ä")) for e in [*regular(TRAIN), *IRREGULAR]]
    lexicon = lexicon_of(entries)
    model = replace(
        taught(), lexicon=lexicon, conventions=learned_conventions(lexicon, sentences(TRAIN))
    )
    assert parsed(model, "Los vixos bakant .", 1)[0] == "vaxo"


def test_a_diminutive_goes_under_its_noun_if_the_treebank_s_do(taught):
    nouns = sorted({e.lemma for e in regular(TRAIN) if e.upos == "NOUN"})[:6]
    small = [Entry(f"{x}linos", "NOUN", f"{x}lino", "MANY") for x in nouns]
    seen = "".join(word(f"{x}linos", x, "NOUN", MANY) for x in nouns[1:])
    model = taught(small, sentences(TRAIN + seen))
    assert parsed(model, f"Los {nouns[0]}linos bakant .", 1)[0] == nouns[0]


@pytest.mark.parametrize("start", ["", "lu", "lu_"])
def test_a_particle_rejoins_its_verb_where_the_treebank_s_do(taught, start):
    read = sentences(TRAIN)
    for sentence in read:
        if "lu" in sentence.column(1):
            sentence.words[2][2] = start + sentence.words[2][2]
    model = taught(read=read)
    assert parsed(model, "Lo mirko fuxat lu .", 2)[0] == start + "fuxar"
    assert parsed(model, "Lo mirko fuxat .", 2)[0] == "fuxar"
    lemmas = [x[2] for x in words_of(read)]
    for sentence in read:
        SilverCorrector(model).correct(sentence)
    assert [x[2] for x in words_of(read)] == lemmas


def test_dev_drops_a_dictionary_that_is_wrong_about_its_words(taught):
    own = {entry.form for entry in regular(TRAIN)}
    swapped = regular(DEV, one="MANY", many="ONE")
    model = taught([e._replace(lemma="z" + e.lemma) for e in swapped if e.form not in own])
    sentences(DEV)
    dev, without = read_treebank("sentences"), replace(model, lexicon=None, conventions=None)
    tuned = with_best_settings(model, dev, lexicon_grids(model))
    for grid in (Grid("", (), "mst", (column,)) for column in ("feats", "lemma")):
        scores = [dev_score(each, dev, grid) for each in (model, without, tuned)]
        assert scores[0] < scores[1] <= scores[2]


def write_table(folder, entries):
    rows = (f"{e.lemma}\t{e.form}\t{e.upos[0]};{e.features}\n" for e in entries)
    (folder / "table").write_text("".join(rows))


def test_a_finished_model_learns_a_dictionary_and_fine_tuning_keeps_that(folder, made_up_model):
    write_table(folder, [*regular(TRAIN), *IRREGULAR])
    hbparse.train("train", None, shutil.copy(made_up_model, "given"), resume=True, lexicon="table")
    model = load_model("given")
    assert parsed(model, "Los kuzos bakant .", 1) == ("kuzos", ONE)
    trees = read_treebank("train")
    assert conventions_for(model, trees[:50], False) is model.conventions
    assert conventions_for(model, trees * 2, False).words == 2 * len(words_of(sentences(TRAIN)))


def test_a_student_is_shown_corrected_features(folder, monkeypatch):
    shown, real = set(), Examples.__init__

    def watched(examples, model, trees):
        shown.update((w[2], w[5]) for tree in trees for w in tree.sentence.words if w[1] == "kuzos")
        real(examples, model, trees)

    monkeypatch.setattr(Examples, "__init__", watched)
    write_table(folder, [*regular(TRAIN), *IRREGULAR])
    (folder / "silver").write_text(word("kuzos", "kuzo", "NOUN", MANY))
    quick = {"preset": "fast", "splitter": False, "siblings": False, "epochs": 1}
    hbparse.train("train", silver="silver", lexicon="table", **quick)
    assert shown == {("kuzos", ONE)}


@pytest.mark.parametrize(("in_dev", "features"), [(ONE, ONE), (MANY, MANY)])
def test_silver_is_left_alone_where_dev_would_be_spoiled(folder, taught, in_dev, features):
    model = taught()
    (folder / "silver").write_text(word("kuzos", "kuzos", "NOUN", MANY))
    (folder / "dev").write_text(word("kuzos", "kuzos", "NOUN", in_dev))
    silver = Silver(["silver"], None, "utf-8", False)
    [sentence] = silver.sentences()
    corrector = silver_corrector(model, silver, read_treebank("dev"))
    pickle.loads(pickle.dumps(corrector)).correct(sentence)  # as a job gets it
    assert sentence.words[0][5] == features
