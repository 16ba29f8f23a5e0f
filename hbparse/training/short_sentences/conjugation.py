"""Putting a finite verb in another person, tense or mood, by a dictionary in UniMorph's terms.

What a tense of the dictionary is called in the treebank is learned from its unambiguous forms.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from hbparse.io.conll.layout import FEATS, FORM, LEMMA
from hbparse.io.conll.sentence import Row, feature_pairs
from hbparse.languages.speech import Speaker, agreement
from hbparse.network.model.lexicon import Entry
from hbparse.training.short_sentences.words import Usage, commonest

Tense = frozenset[str]  # a cell's features, but for its person and number
_NUMBERS = {"SG": "s", "PL": "p"}
_PERSONS = frozenset("123")
_NOT_FINITE = frozenset(["NFIN", "V.PTCP", "V.CVB", "V.MSDR"])
_IMPERATIVE, _PRESENT = "IMP", "PRS"
_UNSEEN = 0.01  # the count of a form, which may be archaic
_FEWEST_FORMS = 3  # of a tense, to tell what the treebank calls it


class _Cell(NamedTuple):
    tense: Tense
    speaker: str  # as much of a `Speaker` as the dictionary gives


class Verb(NamedTuple):
    word: Row
    lemma: str  # the dictionary's
    tense: Tense


class Conjugation:
    def __init__(self, entries: Iterable[Entry], usage: Usage) -> None:
        self._usage, cells = usage, dict[str, _Cell | None]()
        self._forms = defaultdict[str, dict[_Cell, list[str]]](dict)
        self._cells = defaultdict[str, list[tuple[str, _Cell]]](list)  # by form
        for form, upos, lemma, features in entries:
            if upos == "VERB" and features:
                if features not in cells:
                    cells[features] = _cell(features)
                if cell := cells[features]:
                    self._forms[lemma].setdefault(cell, []).append(form)
                    self._cells[form].append((lemma, cell))
        self._names = self._learned_names()

    def _learned_names(self) -> dict[Tense, dict[str, str]]:
        """Each tense's Mood and Tense: by the treebank's forms, or failing that the silver's."""
        names = {}
        for finite in self._usage.finite, self._usage.gold_finite:
            votes = defaultdict[Tense, Counter[tuple[str, str]]](Counter)
            for form, features in finite.items():
                if len(tenses := self._tenses(form)) == 1:
                    votes[tenses.pop()][_mood_and_tense(features)] += 1
            for tense, counts in votes.items():
                if counts.total() >= _FEWEST_FORMS:
                    names[tense] = dict(zip(("Mood", "Tense"), commonest(counts), strict=True))
        return names

    def _tenses(self, form: str) -> set[Tense]:
        """But for the imperative."""
        return {x.tense for _, x in self._cells.get(form, ()) if _IMPERATIVE not in x.tense}

    def analysed(self, word: Row) -> Verb | None:
        """None unless the dictionary bears out its lemma, and its tense where there is a choice."""
        form, lemma = word[FORM].lower(), _letters(word[LEMMA])
        named, tenses = _mood_and_tense(word[FEATS]), self._tenses(form)
        for own, (tense, _) in self._cells.get(form, ()) if named[0] != "Imp" else ():
            names = self._names.get(tense)
            is_right = names and (len(tenses) == 1 or (*names.values(),) == named)
            if is_right and lemma.endswith(_letters(own)):
                return Verb(word, own, tense)
        return None

    def in_another_tense(self, verb: Verb, speaker: Speaker, random: Random) -> Verb:
        """One that the form itself shows, since the sentence will not."""
        tenses = [
            tense
            for (tense, own), forms in self._forms[verb.lemma].items()
            if own == speaker and tense in self._names and len(self._tenses(forms[0])) == 1
        ]
        return verb._replace(tense=random.choice(tenses)) if tenses else verb

    def inflected(self, verb: Verb, speaker: Speaker, random: Random) -> Row | None:
        return self._row(verb, speaker, self._names[verb.tense], random)

    def order(self, verb: Verb, speaker: Speaker, random: Random) -> Row | None:
        """A treebank that has no imperatives takes them for the present tense."""
        names = self._usage.imperative or next(
            (own for tense, own in self._names.items() if _PRESENT in tense), {}
        )
        tenses = (cell.tense for cell in self._forms[verb.lemma] if _IMPERATIVE in cell.tense)
        tense = next(tenses, None)
        return self._row(verb._replace(tense=tense), speaker, names, random) if tense else None

    def is_order(self, verb: Verb, form: str) -> bool:
        cells = self._forms[verb.lemma].items()
        return any(form in forms for cell, forms in cells if _IMPERATIVE in cell.tense)

    def _row(self, verb: Verb, speaker: str, names: dict[str, str], random: Random) -> Row | None:
        cells = self._forms[verb.lemma]
        fitting = (_Cell(verb.tense, part) for part in (speaker, speaker[1], ""))
        if not (cell := next(filter(cells.__contains__, fitting), None)):
            return None
        counts = [self._usage.counts[form] + _UNSEEN for form in cells[cell]]
        (form,) = random.choices(cells[cell], counts)
        features = feature_pairs(verb.word[FEATS]) | dict.fromkeys(("Mood", "Tense"), "") | names
        if cell.speaker == speaker:
            features["Gender"] = ""  # as Russian's past has in place of a person
        shown = agreement(speaker if cell.speaker == speaker else cell.speaker)
        features |= {name: x for name, x in shown.items() if name in self._usage.verb_features}
        return self._usage.verb(form, verb.word, features)


def _cell(features: str) -> _Cell | None:
    names = frozenset(features.split(";"))
    speaker = "".join(sorted(names & _PERSONS)) + "".join(_NUMBERS.get(x, "") for x in names)
    return None if names & _NOT_FINITE else _Cell(names - _PERSONS - {*_NUMBERS}, speaker)


def _mood_and_tense(features: str) -> tuple[str, str]:
    pairs = feature_pairs(features)
    return pairs.get("Mood", ""), pairs.get("Tense", "")


def _letters(lemma: str) -> str:
    return lemma.lower().replace("ё", "е")
