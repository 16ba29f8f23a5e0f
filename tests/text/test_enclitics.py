"""Spanish, Italian and Portuguese enclitics, over the bundled networks and a small lexicon."""

import math
from copy import deepcopy

import pytest

from hbparse.languages.table import language_named
from hbparse.network.model.file import load_splitter
from hbparse.network.model.lexicon import Entry
from hbparse.network.model.paradigms import lexicon_of
from hbparse.network.model.ready import splitter_path
from hbparse.network.model.splitter_model import Fusions
from hbparse.pipeline.splitting.enclitics import Enclitics
from hbparse.pipeline.splitting.known_words import KnownWords
from hbparse.pipeline.splitting.text_splitter import TextSplitter

from support import split

VERBS = {
    "es": "ver ve|decir diciendo|dejar deja|ser es|sentir sentía|partir parte",
    "it": "andare|sapere saperlo|dire dite ditemi|parere par|parlare parla",
}


def words(code, text, fused=None):
    """`fused` replaces the treebank's multiword tokens."""
    paradigms = map(str.split, VERBS.get(code, "").split("|"))
    entries = [Entry(form, "VERB", forms[0]) for forms in paradigms for form in forms]
    known = KnownWords(dictionary=lexicon_of(entries))
    network = deepcopy(load_splitter(splitter_path(language_named(code))))
    if fused:
        network.settings.fusions = Fusions(fused, [], [])
    found = split(TextSplitter(network, known), text)
    return " ".join("+".join(w[1] for w in t.words) for s in found for t in s.tokens())


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("es", "Déjame ir al parque para vernos", "Deja+me ir a+el parque para ver+nos"),
        ("es", "Quiero decírselo", "Quiero decir+se+lo"),
        ("es", "DÉJALO Y HAZLO", "DEJA+LO Y HAZ+LO"),
        ("es", "Sentíase mal diciéndolo", "Sentía+se mal diciendo+lo"),
        ("es", "Hay que acompañarla", "Hay que acompañar+la"),
        ("es", "Si Louise ve éste en parte", "Si Louise ve éste en parte"),
        ("it", "Voglio andarmene senza saperlo", "Voglio andar+me+ne senza saper+lo"),
        ("it", "Ditemi chi parla ai canadesi", "Dite+mi chi parla a+i canadesi"),
        ("it", "Eccomi nella diocesi dell'isola", "Ecco+mi in+la diocesi di+l' isola"),
        ("pt", "Contou-nos que quer dizer-te", "Contou+nos que quer dizer+te"),
        ("pt", "Escapou-se-lhe ao levá-lo", "Escapou+se+lhe a+o levá+lo"),
        ("pt", "Far-se-á e eu levá-lo-ia", "Fará+se e eu levaria+lo"),
        ("pt", "VENDE-SE CASA", "VENDE+SE CASA"),
    ],
)
def test_only_a_verb_and_its_pronouns_are_cut(code, text, expected):
    assert words(code, text) == expected


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("it", "Aspettami e poi salutalo", "Aspetta+mi e poi saluta+lo"),
        ("it", "Li ho salutati", "Li ho salutati"),
        ("it", "Forse piove", "Forse piove"),
        ("es", "Vino Marcelo", "Vino Marcelo"),
        ("es", "Si lo tomase", "Si lo tomase"),
    ],
)
def test_a_dictionary_with_features_tells_an_order_and_its_pronoun(code, text, expected):
    cells = {"aspetta": "2;IMP", "saluta": "2;IMP", "marce": "2;IMP", "salutati": "PL", "for": "SG"}
    cells |= {"toma": "2;IMP", "tomase": "3;SBJV"}
    verbs = [Entry(x, "VERB", x[:5], features) for x, features in cells.items()]
    lexicon = lexicon_of([*verbs, Entry("casa", "NOUN", "casa", "SG")])
    network = load_splitter(splitter_path(language_named(code)))
    found = split(TextSplitter(network, KnownWords(["forse"], (), lexicon)), text)
    assert " ".join("+".join(w[1] for w in t.words) for s in found for t in s.tokens()) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No volveré al Arsenal", "No volveré a+el Arsenal"),
        ("El club al que fue al llegar", "El club a+el que fue a+el llegar"),
        ("Al llegar habló con Al Gore", "A+el llegar habló con Al Gore"),
    ],
)
def test_spanish_al_is_two_words_unless_it_is_in_a_name(text, expected):
    assert words("es", text) == expected


def test_a_dictionary_of_verbs_alone_cuts_no_word_that_it_lacks():
    lexicon = lexicon_of([Entry("fa", "VERB", "fare", "2;IMP")])
    network = load_splitter(splitter_path(language_named("it")))
    [found] = split(TextSplitter(network, KnownWords([], (), lexicon)), "Il lavoro è facile")
    assert found.column(1) == ["Il", "lavoro", "è", "facile"]


@pytest.mark.parametrize(("token", "is_verb"), [("Marcela", False), ("twittarla", True)])
def test_an_unknown_verb_is_not_very_short(token, is_verb):
    enclitics = Enclitics(language_named("it").typography, lexicon_of([]), lambda _: math.inf)
    assert bool(enclitics.words([token], cut={0})) == is_verb


@pytest.mark.parametrize("word", ["bem-me-quer", "dia-a-dia", "Aracaju-SE", "SÉRIE-A"])
def test_other_portuguese_words_with_hyphens_are_no_multiword_tokens(word):
    assert "+" not in words("pt", f"Falou sobre {word} ontem")


def test_portuguese_follows_its_treebank():
    assert words("pt", "Quer levá-lo", {"tê-los": ["ter", "los"]}) == "Quer levar+lo"
    assert "+" not in words("pt", "Contou-nos tudo", {"do": ["de", "o"]})
