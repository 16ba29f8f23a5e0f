"""New words, tagged as the treebank would, and new sentences of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from hbparse.io.conll.layout import BLANK, DEPREL, FEATS, FORM, HEAD, LEMMA, MISC, UPOS, XPOS
from hbparse.io.conll.names import note_in, with_note
from hbparse.io.conll.sentence import Row, Sentence, bare_word, base_label, feature_pairs
from hbparse.languages.speech import agreement

_INFLECTIONS = ("Mood", "Tense", "Number")
_SMALL_WORDS = ("PRON", "PUNCT")
Tags = tuple[str, ...]  # a lemma, a UPOS, an XPOS and features
Value = TypeVar("Value")


@dataclass(eq=False)
class Word:
    row: Row
    label: str
    head: "Word | None" = None

    @property
    def relation(self) -> str:
        return base_label(self.label)


def words_of(sentence: Sentence) -> list[Word]:
    """With rows of their own."""
    words = [Word(row[:], row[DEPREL]) for row in sentence.words]
    for word in words:
        word.head = words[number - 1] if (number := int(word.row[HEAD])) else None
    return words


def sentence_of(words: Sequence[Word]) -> Sentence:
    """Of their MISC, only the names stay."""
    numbers, rows = {word: number for number, word in enumerate(words, 1)}, []
    for word, number in numbers.items():
        row = bare_word(number, word.row[FORM], with_note(BLANK, note_in(word.row[MISC])))
        row[LEMMA : FEATS + 1] = word.row[LEMMA : FEATS + 1]
        row[HEAD], row[DEPREL] = (
            (str(numbers[word.head]), word.label) if word.head else ("0", "root")
        )
        rows.append(row)
    return Sentence([*rows])


def tagged_row(form: str, *tags: str) -> Row:
    row = bare_word(0, form)
    row[LEMMA : FEATS + 1] = tags
    return row


def uncapitalised(row: Row) -> str:
    """The form, which may have begun its sentence."""
    return row[FORM].lower() if row[LEMMA].islower() and row[UPOS] != "PROPN" else row[FORM]


def capitalised(form: str) -> str:
    return form[:1].upper() + form[1:]


def is_finite(word: Row) -> bool:
    return "VerbForm=Fin" in word[FEATS]


class Usage:
    """How words are tagged: in the treebank, or failing that in the silver trees."""

    def __init__(self, gold: Iterable[Sentence], silver: Iterable[Sentence]) -> None:
        self._xpos = defaultdict[tuple[str, ...], Counter[str]](Counter)
        self._with_xpos = defaultdict[str, set[str]](set)  # features, and last letters
        self._small: dict[tuple[str, bool], Tags] = {}  # by form, and whether it is a subject
        self.verb_features, self.imperative = set[str](), dict[str, str]()
        self.counts = Counter[str]()  # of finite forms
        of_silver = self._read(silver, is_gold=False)
        self.gold_finite = self._read(gold, is_gold=True)
        self.finite = of_silver | self.gold_finite

    def _read(self, sentences: Iterable[Sentence], is_gold: bool) -> dict[str, str]:
        """Gives each finite form's usual features."""
        small = defaultdict[tuple[str, bool], Counter[Tags]](Counter)
        finite, orders = defaultdict[str, Counter[str]](Counter), Counter[str]()
        for word in (word for sentence in sentences for word in sentence.words):
            form, upos, features = word[FORM].lower(), word[UPOS], word[FEATS]
            if upos in _SMALL_WORDS:
                small[form, word[DEPREL].startswith("nsubj")][(*word[LEMMA : FEATS + 1],)] += 1
            elif is_finite(word):
                finite[form][features] += 1
                self.counts[form] += 1
                pairs = feature_pairs(features)
                if is_gold:
                    self.verb_features.update(pairs)
                    self._add_xpos(form, upos, word[XPOS], pairs)
                if is_gold and pairs.get("Mood") == "Imp":
                    orders[pairs.get("Tense", "")] += 1
        self._small |= {key: commonest(counts) for key, counts in small.items()}
        self.imperative = {"Mood": "Imp", "Tense": commonest(orders)} if orders else {}
        return {form: commonest(counts) for form, counts in finite.items()}

    def _add_xpos(self, form: str, upos: str, xpos: str, features: Mapping[str, str]) -> None:
        """Each last letter counts once, so that an unknown one gets the XPOS that has the most."""
        whole, ending, *wider = _xpos_keys(form, upos, features)
        for key in whole, ending, *wider * (xpos not in self._xpos[ending]):
            self._xpos[key][xpos] += 1
        self._with_xpos[xpos].update([form[-1], *map("=".join, features.items())])

    def verb(self, form: str, source: Row, features: Mapping[str, str]) -> Row:
        """Another form of the `source`. An empty feature is left out."""
        upos, own = source[UPOS], source[XPOS]
        keys = [key for key in _xpos_keys(form, upos, features) if key in self._xpos]
        # An XPOS may tell a kind of verb, as German's modals, or an ending, as Dutch `-t`.
        seen = self._with_xpos[own]
        suits = all(f"{x}={features[x]}" in seen for x in _INFLECTIONS if features.get(x))
        suits &= form[-1] in seen or sum(len(x) == 1 for x in seen) > 1
        if (upos, _written(features), form) in keys or not suits:
            own = commonest(self._xpos[keys[0]]) if keys else own
        return tagged_row(form, source[LEMMA], upos, own, _written(features))

    def pronoun(
        self, form: str, speaker: str, is_subject: bool, others: Iterable[str]
    ) -> Row | None:
        """One that was never seen is tagged like the first of the `others` that was."""
        for known in form, *others:
            if tags := self._small.get((known, is_subject)):
                pairs = feature_pairs(tags[3])
                own = {name: x for name, x in agreement(speaker).items() if name in pairs}
                lemma = tags[0] if known == form else form
                return tagged_row(form, lemma, *tags[1:3], _written(pairs | own))
        return None

    def mark(self, form: str) -> Row:
        tags = self._small.get((form, False)) or self._small.get((".", False))
        return tagged_row(form, form, *(tags[1:] if tags else ("PUNCT", BLANK, BLANK)))


def _xpos_keys(form: str, upos: str, features: Mapping[str, str]) -> list[tuple[str, ...]]:
    """The most telling first."""
    whole, mood = _written(features), features.get("Mood", "")
    return [(upos, whole, form), (upos, whole, "", form[-1]), (upos, whole), (upos, mood), (upos,)]


def _written(features: Mapping[str, str]) -> str:
    pairs = sorted(features.items(), key=lambda pair: pair[0].lower())
    return "|".join(f"{name}={value}" for name, value in pairs if value) or BLANK


def commonest(counts: Counter[Value]) -> Value:
    return counts.most_common(1)[0][0]
