"""Spelling the forms of Spanish and Portuguese lemmas, for a lexicon, by the rules in `sources/`.

A form starts as its stem, a capital for the conjugation, `!` if the stem is stressed, and its
ending: `pensA!o`. An infinitive does not show whether its stem changes, so both spellings are
given. The wrong one is no word, and is never looked up.
"""

import re
import tomllib
from collections import defaultdict
from pathlib import Path

_INFINITIVE = re.compile("(.+)([aeií])r")
_NON_FINITE = re.compile("d[oa]s?$")
_SHORT_WORD = 4


class Inflection:
    def __init__(self, code):
        path = Path(__file__).with_name("sources") / f"{code}_inflection.toml"
        self._rules = tomllib.loads(path.read_text("utf-8"))

    def entries(self, lemmas, words):
        """From pairs of a lemma and its UPOS to a lemma, a form and its UPOS."""
        verbs = {re.sub("(?<=r)-?se$", "", lemma) for lemma, upos in lemmas if upos == "VERB"}
        verbs |= self._rules["whole"].keys()
        paradigms = {(verb, "VERB"): self._conjugated(verb, verbs) for verb in verbs}
        more = self._verbs_among(words, set().union(*paradigms.values()))
        paradigms |= {(verb, "VERB"): self._conjugated(verb, verbs) for verb in more}
        paradigms |= {pair: self._declined(*pair) for pair in lemmas if pair[1] != "VERB"}
        readings = defaultdict(set)
        for (lemma, upos), forms in paradigms.items():
            for form in forms:
                readings[form, upos].add(lemma)
        for (form, upos), found in readings.items():
            # The lemmas include misspellings, and some plurals and feminines.
            sound = {x for x in found if upos == "VERB" or len(readings[x, upos]) == 1} or found
            yield from ((lemma, form, upos) for lemma in sound & words.keys() or sound)

    def _verbs_among(self, words, explained):
        """Those that look like infinitives, and have a participle or a gerund of their own."""
        for word in words:
            if len(word) > _SHORT_WORD and (infinitive := _INFINITIVE.fullmatch(word)):
                marked = filter(_NON_FINITE.search, self._marked(*infinitive.groups()))
                if any(x in words and x not in explained for x in map(self._spelled, marked)):
                    yield word

    def _declined(self, lemma, upos):
        singulars = {lemma, *(self._first("feminine", lemma) if upos == "ADJ" else ())}
        return singulars | {form for word in singulars for form in self._first("plural", word)}

    def _first(self, kind, word):
        """The forms by the first rule that fits."""
        for pattern, *endings in self._rules[kind]:
            if re.search(f"{pattern}$", word):
                return [re.sub(f"{pattern}$", ending, word, count=1) for ending in endings]
        return []

    def _conjugated(self, verb, verbs):
        if verb in self._rules["whole"]:
            return {verb} | self._listed(self._rules["whole"][verb])
        forms = set()
        for root, listed in self._rules["roots"].items():
            if verb.endswith(root):
                forms |= {verb.removesuffix(root) + form for form in self._listed(listed)}
        if not (infinitive := _INFINITIVE.fullmatch(verb)):
            return forms
        stem, vowel = infinitive.groups()
        marked = self._marked(stem, vowel)
        # Or "puede" would be a form of "podar".
        has_twin = vowel == "a" and not verbs.isdisjoint([f"{stem}er", f"{stem}ir"])
        if not has_twin or verb.endswith("entar"):
            changes = self._rules["stem_changes"]
            marked |= {re.sub(*change, form) for change in changes for form in marked}
        return forms | {verb, *map(self._spelled, marked)}

    def _marked(self, stem, vowel):
        vowel = vowel.replace("í", "i")
        return {stem + vowel.upper() + ending for ending in self._rules["endings"][vowel].split()}

    def _listed(self, forms):
        """`tuv+past` stands for that stem with each of those endings."""
        found = set()
        for stem, _, tense in (form.partition("+") for form in forms.split()):
            endings = self._rules["endings"][tense].split() if tense else [""]
            found |= {stem + ending for ending in endings}
        return found

    def _spelled(self, form):
        for pattern, replacement in self._rules["spelling"]:
            form = re.sub(pattern, replacement, form)
        return re.sub("[AEI!]", "", form)
