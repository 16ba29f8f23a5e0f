"""The scripts that prepare what the models of other languages learn from."""

import gzip
import json
import re
import runpy
import sys
from importlib import import_module
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

import hbparse
from hbparse.io.conll.layout import FORM, MISC
from hbparse.io.conll.reader import read_conll
from hbparse.network.model.file import load_model

from support import FIXTURES, ROOT, TRAIN


def lexicon(script, code, text, *flags):
    """From form to lemmas."""
    Path("raw.txt").write_text(text, "utf-8")
    script("language_lexicon", code, ".", "lexicon.tsv", "raw.txt", *flags)
    lemmas = {}
    for line in Path("lexicon.tsv").read_text("utf-8").splitlines():
        lemma, form, _ = line.split("\t")
        lemmas.setdefault(form, []).append(lemma)
    return lemmas


def german_dictionary():
    verbs = {
        "fahren": {"PA2": ["gefahren"], "PRÄ": {"S": {"3": "fährt"}}, "KJ2": {"P": "führen"}},
        "führen": {"INF": "führen", "PRT": {"S": {"1": "führte", "2": None}}},
        "abfahren": {"hasPrefix": True, "PRÄ": {"S": {"3": ["fährt", "ab"]}}},
    }
    tables = {"verbs": verbs, "words": {"Zug": {"G": "M", "NOM": {"PLU": "Züge"}}}}
    for name, table in (tables | {"adjectives": {}}).items():
        Path(f"{name}.json").write_text(json.dumps(table))


def test_a_german_verb_apart_from_its_particle_has_its_own_lemma(script):
    german_dictionary()
    assert lexicon(script, "de", "") == {
        **{"abfährt": ["abfahren"], "fährt": ["fahren"], "gefahren": ["fahren"]},
        **{"führen": ["fahren", "führen"], "führte": ["führen"], "Züge": ["Zug"]},
    }


def test_a_small_lexicon_keeps_the_text_s_forms_with_all_of_their_lemmas(script):
    german_dictionary()
    found = lexicon(script, "de", "Führte er Züge?", "--forms", 4)
    assert found == {"führen": ["fahren", "führen"], "führte": ["führen"], "Züge": ["Zug"]}


def test_dutch_forms_are_spelled_from_their_headwords(script):
    headwords = {
        "v": "beloven willen wandelen zetten nemen ondernemen bellen opbellen komen voorkomen",
        "n": "naam kat brief vrijheid auto",
        "adj": "laag duur",
    }
    lines = [f"{w} /x/ <{kind}>\ngloss\n" for kind in headwords for w in headwords[kind].split()]
    Path("nl.dict.dz").write_bytes(gzip.compress("".join(lines).encode()))
    listed = "opruimen opruim opruimt opruimde opruimden opgeruimd opgeruimde opgebeld"
    listed += " innen int inde inden geïnd handen hand ondergenomen"
    Path("usr/share/dict").mkdir(parents=True)
    Path("usr/share/dict/dutch").write_text("\n".join(listed.split()), "utf-8")
    wanted = {
        "op_ruimen": "opgeruimd opruimden",
        "innen": "geïnd",
        "onder_nemen": "ondergenomen",
        "beloven": "beloof belooft beloofde beloofd",
        "willen": "wil wilt wou",
        "wandelen": "wandel wandelde gewandeld wandelend",
        "zetten": "zet zette gezet",
        "ondernemen": "onderneemt ondernam ondernomen",
        "op_bellen": "opbelt opgebeld",
        "voor_komen": "voorkwam voorgekomen",
        **{"naam": "namen", "kat": "katten", "brief": "brieven", "vrijheid": "vrijheden"},
        **{"auto": "auto's", "laag": "lage lager laagste", "duur": "dure duurder"},
    }
    found = lexicon(script, "nl", "Het is voorgekomen.")
    pairs = [(lemma, form) for lemma, forms in wanted.items() for form in forms.split()]
    assert [(lemma, form) for lemma, form in pairs if lemma not in found.get(form, [])] == []
    assert "hand" not in found
    assert (found["opruimden"], found["ondernam"]) == (["op_ruimen"], ["ondernemen"])


@pytest.mark.parametrize(
    ("code", "translations", "text", "wanted"),
    [
        (
            "es",
            {
                "v": "pensar, buscar, seguir, leer, construir, conocer, enviar, proponer, podar, "
                "poder, dormirse, darse cuenta",
                "n": "luz, canción, año, años",
                "adj": "francés, francesa",
            },
            "ubicar ubicado lugar",
            {
                **{"pensar": "piensen pensábamos", "buscar": "busqué", "leer": "leyó leído"},
                **{"seguir": "sigo siguió", "construir": "construye construido"},
                **{"conocer": "conozco", "enviar": "envía", "proponer": "propuso propuesto"},
                **{"poder": "puede pudiera", "dormir": "duerme durmió", "haber": "han"},
                **{"ubicar": "ubique", "luz": "luces", "canción": "canciones", "año": "años"},
                **{"francés": "francesa francesas"},
            },
        ),
        (
            "pt",
            {
                "v": "colocar, passear, sentir, subir, sair, possuir, compor, produzir, manter",
                "n": "animal, homem, nação",
                "adj": "europeu",
            },
            "mantiver mantido",
            {
                **{"colocar": "coloquei", "passear": "passeia", "sentir": "sinto", "subir": "sobe"},
                **{"sair": "sai saiu saíram sairá", "possuir": "possui possuído", "ver": "vejamos"},
                **{"compor": "compõe compuseram", "produzir": "produz", "manter": "mantivesse"},
                **{"animal": "animais", "homem": "homens", "nação": "nações"},
                **{"europeu": "europeias"},
            },
        ),
    ],
)
def test_iberian_forms_are_spelled_from_translations(script, code, translations, text, wanted):
    lines = [f"mot /x/ <{kind}>\n1. {words} 2.\ngloss\n" for kind, words in translations.items()]
    Path("fr.dict.dz").write_bytes(gzip.compress("".join(lines).encode()))
    found = lexicon(script, code, text)
    lemmas = {form: [lemma] for lemma, forms in wanted.items() for form in forms.split()}
    assert {form: found.get(form) for form in lemmas} == lemmas
    assert "lugar" not in found


def test_a_student_parses_its_words_before_it_is_trained(script, xlm_roberta):
    script("student_start", "multilingual", "en", *[TRAIN] * 4, "-o", "start.model")
    assert load_model("start.model").transformer is None
    parsed = hbparse.load("start.model").parse(hbparse.read(TRAIN), retag=True)
    assert hbparse.evaluate(TRAIN, parsed).las > 40


def test_words_are_labelled_in_raw_text_as_the_treebank_has_them(script):
    words, random = [first + last for first in "甲乙丙" for last in "子丑寅"], Random(1)
    (folder := Path("zh_toy")).mkdir()
    for part, count in [("train", 400), ("dev", 5)]:
        sentences = [[*random.choices(words, k=6), "。"] for _ in range(count)]
        rows = (
            [f"{n}\t{w}\t_\tX\t_\t_\t{n - 1}\tdep\t_\tSpaceAfter=No\n" for n, w in enumerate(s, 1)]
            for s in sentences
        )
        (folder / f"zh_toy-ud-{part}.conllu").write_text("".join("".join(r) + "\n" for r in rows))
    save_bert = pytest.importorskip("encoders").save_bert
    save_bert(Path("bert"), alphabet="甲乙丙子丑寅。", hidden_size=64, initializer_range=0.02)
    Path("raw.txt").write_text("丙寅甲子乙丑。甲寅 乙子。\n\n丙 丑\n")
    script("label_words", "raw.txt", "words.conllu", folder, "--encoder", "bert")
    found = list(read_conll("words.conllu"))
    assert ["|".join(s.column(FORM)) for s in found] == [
        "丙寅|甲子|乙丑|。",
        "甲寅|乙子|。",
        "丙|丑",
    ]
    assert found[1].column(MISC)[:2] == ["_", "SpaceAfter=No"]


def test_a_ready_model_keeps_only_its_commonest_spellings(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    cut = runpy.run_path(str(ROOT / "scripts" / "bundle.py"))["without_rarest_spellings"]
    model = load_model(FIXTURES / "v3-default.model")
    small = cut(model, 10)
    assert small.vocabularies.spellings == model.vocabularies.spellings[:10]
    assert small.weights["spellings.table"].shape == small.shapes()["spellings.table"]
    assert (small.weights["spellings.table"][-1] == model.weights["spellings.table"][12]).all()


def test_japanese_words_keep_their_spaces_and_a_quote_stays_in_its_sentence(script, monkeypatch):
    pytest.importorskip("torch")

    def by_character(text):
        found = re.findall(r"(\s*)(\S)", text)
        return [SimpleNamespace(white_space=gap, surface=form) for gap, form in found]

    monkeypatch.setitem(sys.modules, "fugashi", SimpleNamespace(Tagger=lambda: by_character))
    Path("raw.txt").write_text("「あ。」と。い\u3000う\n", "utf-8")
    script("japanese_words", "words.conllu", "raw.txt")
    first, second = read_conll("words.conllu")
    assert "|".join(first.column(FORM)) == "「|あ|。|」|と|。"
    assert second.column(MISC) == ["_", "SpaceAfter=No"]


@pytest.mark.parametrize("name", ["swedish", "german"])
def test_a_ready_models_facts_and_card_name_its_lexicons_licence(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    path, tables = ROOT / "hbparse" / "bundled" / name, import_module("source_tables")
    model = load_model(path.with_suffix(".model"))
    licence = json.loads(path.with_suffix(".json").read_text())["licence"]
    terms = import_module("model_card").terms(model)
    assert (licence, terms in path.with_suffix(".md").read_text("utf-8")) == (
        tables.licence_of(model),
        True,
    )
    assert ("ODbL" in licence) == ("ODbL" in terms) == (name == "swedish")
