"""Readers of the dictionaries in `sources/lexicons.tsv`, each given the folder of its packages.

They yield a lemma, a form and its UPOS. `words` are those of the raw text, in lower case.
"""

import csv
import gzip
import json
import re
import sys
from collections import defaultdict
from functools import partial

from dutch_inflection import adjective_forms, attested_verbs, noun_forms, verb_forms
from iberian_inflection import Inflection

# They double the first letter of an enclitic, and keep one of the two: "dammi" is "dam" and "mi".
_ITALIAN_IMPERATIVES = {"dare": "dac dal dam", "dire": "dic dil dim", "fare": "fac fal fam"}
_ITALIAN_IMPERATIVES |= {"andare": "vat"}
_LEXIQUE_UPOS = {"NOM": "NOUN", "VER": "VERB", "ADJ": "ADJ"}
_OPEN_CORPORA_UPOS = {"NOUN": "NOUN", "ADJF": "ADJ", "ADJS": "ADJ", "COMP": "ADJ"}
_OPEN_CORPORA_UPOS |= dict.fromkeys(["VERB", "INFN", "PRTF", "PRTS", "GRND"], "VERB")
_OPEN_CORPORA_NAMES = {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"}
_OPEN_TAAL = "usr/share/dict/dutch"
_WIKDICT_UPOS = {"n": "NOUN", "v": "VERB", "adj": "ADJ"}
_WIKDICT_HEADWORD = re.compile(r"^(\w+) (?:/.*/ )?<(\w+)[,>]", re.MULTILINE)
_WIKDICT_TRANSLATIONS = re.compile(r"<(\w+)(?:,.*)?>\n(?:1\. )?(.*?)(?: \d\.)?$", re.MULTILINE)


def morphy(folder, words):
    for name, upos in {"words": "NOUN", "verbs": "VERB", "adjectives": "ADJ"}.items():
        tables = json.loads(next(folder.rglob(f"{name}.json")).read_text("utf-8"))
        for lemma, table in tables.items():
            yield from ((lemma, form, upos) for form in _german_forms(table))


def _german_forms(table):
    for key, cell in table.items():
        if isinstance(cell, dict):
            yield from _german_forms(cell)
        elif key == "PA2":  # its alternatives
            yield from cell
        elif isinstance(cell, list):  # apart from its particle, a verb has its own lemma
            yield "".join(reversed(cell))
        elif cell and key not in ("G", "hasPrefix"):
            yield cell


def lexique(folder, words):
    with next(folder.rglob("Lexique383.txt")).open(encoding="latin-1") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if upos := _LEXIQUE_UPOS.get(row["4_cgram"]):
                lemma, form = row["3_lemme"], row["1_ortho"]
                yield lemma, form, upos
                if "oe" in form:  # it has no ligatures
                    yield re.sub("oe(?=[ui])", "œ", lemma), re.sub("oe(?=[ui])", "œ", form), upos


def morph_it(folder, words):
    for upos in ("NOUN", "VERB", "ADJ"):
        lemmas = _lookup_table(folder, f"it_lemma_lookup_{upos.lower()}")
        yield from ((lemma, form, upos) for form, lemma in lemmas.items())
    for lemma, forms in _ITALIAN_IMPERATIVES.items():
        yield from ((lemma, form, "VERB") for form in forms.split())


def open_corpora(folder, words):
    """It has five million forms, so only the lexemes of `words` are read."""
    sys.path.append(str(folder))
    from pymorphy3 import MorphAnalyzer

    analyser = MorphAnalyzer(lang="ru")
    lexemes = {
        reading.normalized
        for word in filter(analyser.word_is_known, words)
        for reading in analyser.parse(word)
    }
    for inflected in (form for lexeme in lexemes for form in lexeme.lexeme):
        if upos := _OPEN_CORPORA_UPOS.get(inflected.tag.POS):
            lemma = inflected.normal_form.replace("ё", "е")  # as the treebank spells lemmas
            if inflected.tag.grammemes & _OPEN_CORPORA_NAMES:
                lemma, upos = lemma.title(), "PROPN"
            for form in {inflected.word, inflected.word.replace("ё", "е")}:
                yield lemma, form, upos


def swedish(folder, words):
    forms = defaultdict(list)
    for form, lemma in _lookup_table(folder, "sv_lemma_lookup").items():
        forms[lemma].append(form)
    for lemma, upos in _headwords(folder):
        yield from ((lemma, form, upos) for form in (lemma, *forms[lemma]))


def dutch(folder, words):
    headwords = _headwords(folder)
    verbs = {lemma for lemma, upos in headwords if upos == "VERB" and lemma.endswith("n")}
    listed = {*filter(str.islower, (folder / _OPEN_TAAL).read_text("utf-8").splitlines())}
    verbs |= attested_verbs(listed)  # the headwords lack a tenth of a text's verbs
    listed |= words.keys()
    for verb in verbs:
        for lemma, forms in verb_forms(verb, listed, words).items():
            yield from ((lemma, form, "VERB") for form in forms)
    for lemma, upos in headwords:
        if upos != "VERB":
            forms = (noun_forms if upos == "NOUN" else adjective_forms)(lemma)
            yield from ((lemma, form, upos) for form in forms)


def iberian(code, folder, words):
    """WikDict has few of their headwords, so the lemmas are its translations into them."""
    lemmas = {
        (lemma, _WIKDICT_UPOS[kind])
        for kind, translations in _WIKDICT_TRANSLATIONS.findall(_wikdict(folder))
        for lemma in translations.split(", ")
        if kind in _WIKDICT_UPOS and lemma.islower() and " " not in lemma
    }
    return Inflection(code).entries(lemmas, words)


def _lookup_table(folder, name):
    """From form to lemma."""
    return json.loads(gzip.decompress(next(folder.rglob(f"{name}.json.gz")).read_bytes()))


def _headwords(folder):
    """Those of WikDict's dictionaries, with their UPOS."""
    found = _WIKDICT_HEADWORD.findall(_wikdict(folder))
    return {(lemma, _WIKDICT_UPOS[kind]) for lemma, kind in found if kind in _WIKDICT_UPOS}


def _wikdict(folder):
    paths = folder.rglob("*.dict.dz")
    return "\n".join(gzip.decompress(path.read_bytes()).decode() for path in paths)


READERS = {"de": morphy, "fr": lexique, "it": morph_it, "ru": open_corpora}
READERS |= {"nl": dutch, "sv": swedish} | {c: partial(iberian, c) for c in ("es", "pt")}
