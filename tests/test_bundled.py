"""The bundled models. The sentences were written for these tests, and are model-labelled."""

import runpy
import zlib

import pytest

import hbparse
from hbparse.languages.table import language_named
from hbparse.network.model.file import load_model
from hbparse.network.model.multilingual import settings_in_language
from hbparse.network.model.ready import FOLDER, bundled_models, ready_facts, splitter_path
from hbparse.pipeline.constrain import obeys_grammar
from hbparse.pipeline.parse_options import ParseOptions

from support import ROOT, conll, run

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


def test_the_english_models_stay_under_thirty_megabytes():
    assert sum(bundled_models()[name].stat().st_size for name in NAMES) < 30e6


def test_the_wheel_stays_under_ninety_eight_megabytes():
    files = [path for path in FOLDER.parent.rglob("*.*") if "__pycache__" not in path.parts]
    entry = 220  # bytes that a wheel spends on listing a file
    assert sum(entry + len(zlib.compress(path.read_bytes())) for path in files) < 98e6


def test_the_cards_and_the_readme_have_the_figures_of_the_files_of_facts():
    pages = runpy.run_path(ROOT / "scripts" / "model_tables.py")["pages"]()
    stale = [path.name for path, text in pages.items() if path.read_text("utf-8") != text]
    assert stale == [], "run scripts/model_tables.py"
    for facts in ready_facts():
        assert f"| {facts.scores['las']:.2f} |" in pages[FOLDER / f"{facts.name}.md"]


def test_each_language_of_a_bundled_model_has_a_splitter():
    codes = {code for facts in ready_facts() for code in facts.languages}
    assert [code for code in codes if not splitter_path(language_named(code))] == []


def lemmas_and_labels(words):
    return " ".join(f"{word.lemma or '_'}:{word.deprel}" for word in words)


SMALL_MODELS = {
    "de": {
        "Der Zug fährt um sechs ab.": (
            "der:det Zug:nsubj fahren:root um:case sechs:obl ab:compound:prt .:punct"
        ),
        "Hunde bellen.": "Hund:nsubj bellen:root .:punct",
        "KÖCHE NAHMEN DEN ZUG": "Koch:nsubj nehmen:root der:det Zug:obj",
    },
    "es": {
        "Los perros ladran.": "el:det perro:nsubj ladrar:root .:punct",
        "¿Quieres verlo?": "¿:punct querer:root ver:xcomp él:obj ?:punct",
        "CIERRA LA VENTANA": "cerrar:root el:det ventana:obj",
    },
    "fr": {
        "Les chiens aboient.": "le:det chien:nsubj aboyer:root .:punct",
        "Viendront-elles ?": "venir:root eux:nsubj ?:punct",
        "FERMEZ LA FENÊTRE": "fermer:root le:det fenêtre:obj",
    },
    "it": {
        "I cani abbaiano.": "il:det cane:nsubj abbaiare:root .:punct",
        "Dammelo subito!": "dare:root me:iobj lo:obj subito:advmod !:punct",
        "CHIUDI LA FINESTRA": "chiudere:root il:det finestra:obj",
    },
    "ja": {
        "猫は泳がない。": "猫:nsubj は:case 泳ぐ:root ない:mark 。:punct",
        "寒かった。": "寒い:root た:aux 。:punct",
        "窓を開けて": "窓:obj を:case 開ける:root て:mark",
    },
    "nl": {
        "De kinderen hebben opgeruimd.": "de:det kind:nsubj hebben:aux op_ruimen:root .:punct",
        "Vogels zingen.": "vogel:nsubj zingen:root .:punct",
        "SLUIT HET RAAM": "sluiten:root het:det raam:obj",
    },
    "pt": {
        "Os cães ladram.": "o:det cão:nsubj ladrar:root .:punct",
        "Ela contou-nos a história.": "ela:nsubj contar:root nós:iobj o:det história:obj .:punct",
        "FECHE A JANELA": "fechar:root o:det janela:obj",
    },
    "ru": {
        "Я этого не ждал.": "я:nsubj это:obj не:advmod ждать:root .:punct",
        "Собаки лают.": "собака:nsubj лаять:root .:punct",
        "ЗАКРОЙТЕ ОКНО": "закрыть:root окно:obj",
    },
    "sv": {
        "Tåget går klockan sex.": "tåg:nsubj gå:root klocka:nmod sex:obl .:punct",
        "Hon skrev böckerna.": "hon:nsubj skriva:root bok:obj .:punct",
        "STÄNG FÖNSTRET": "stänga:root fönster:obj",
    },
    "zh": {
        "我不喜欢咖啡。": "我:nsubj 不:advmod 喜欢:root 咖啡:obj 。:punct",
        "我不喜歡咖啡。": "我:nsubj 不:advmod 喜歡:root 咖啡:obj 。:punct",
        "請關上窗戶": "請:aux 關上:root 窗戶:obj",
    },
}


@pytest.mark.parametrize("code", SMALL_MODELS)
def test_a_language_s_small_model_gives_every_column_and_no_warning(code, caplog):
    cases = SMALL_MODELS[code]
    documents = list(hbparse.load(code).parse_documents(list(cases), scores=True))
    assert [lemmas_and_labels(document.words) for document in documents] == list(cases.values())
    assert all(word.upos and 0 < word.confidence <= 1 for word in documents[0].words)
    assert any(word.feats for word in documents[0].words) or code == "ja"  # which has almost none
    assert [record for record in caplog.records if record.levelname == "WARNING"] == []


def test_fine_tuning_on_new_labels_and_tags_does_not_put_them_everywhere(tmp_path):
    (data := tmp_path / "new.conllu").write_text(
        conll(("Na", "FILLER", 2, "filler"), ("gut", "ADJ", 0, "root"))
    )
    parser = hbparse.train(data, data, from_model="german", epochs=1)
    [(text, expected), *_] = SMALL_MODELS["de"].items()
    [document] = parser.parse_documents([text])
    assert lemmas_and_labels(document.words) == expected


def test_auto_finds_every_small_model():
    texts = {code: " ".join(cases) for code, cases in SMALL_MODELS.items()}
    parser = hbparse.load()
    documents = [next(parser.parse_documents([text])) for text in texts.values()]
    assert [document.language for document in documents] == list(texts)
    assert {"en", *texts} == {f.languages[0] for f in ready_facts() if not f.extra}


def test_the_grammar_is_no_default_where_the_treebank_breaks_it():
    model = load_model(FOLDER / "multilingual.model")
    each = {code: settings_in_language(model, code) for code in model.languages}
    assert [code for code, own in each.items() if not obeys_grammar(own, ParseOptions())] == ["ko"]


@pytest.fixture(scope="module")
def multilingual(xlm_roberta):
    return hbparse.load("multilingual")


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("de", "Wir fahren zum Hafen.", "wir:nsubj fahren:root zu:case der:det Hafen:obl .:punct"),
        ("fi", "Koira näki kissan.", "koira:nsubj nähdä:root kissa:obj .:punct"),
        ("ja", "猫が魚を食べた。", "猫:nsubj が:case 魚:obj を:case 食べる:root た:aux 。:punct"),
        ("bg", "Този влак тръгва днес.", "_:det _:nsubj _:root _:advmod _:punct"),
    ],
)
def test_the_multilingual_model_follows_each_document_s_language(
    multilingual, code, text, expected
):
    [document] = multilingual.parse_documents([text])
    assert document.language == code
    assert lemmas_and_labels(document.words) == expected
