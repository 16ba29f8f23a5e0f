"""`--vary-case`: a labelled sentence as people also write it, with its tree and its lemmas."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from hbparse.io.conll.layout import FORM, UPOS
from hbparse.io.conll.sentence import Sentence, gap_after
from hbparse.io.conll.treebank import GoldTree
from hbparse.languages.table import language_named
from hbparse.network.model.model import Model

_UPPER, _TITLE, _LOWER, _SAME = range(4)
_WEIGHTS = (3, 3, 3, 1)
_STOP_DROPPED = (0.4, 0.7, 0.6, 1.0)
_STOPS = frozenset(".!。।։۔።")
_LONGEST_TITLE = 16  # words
_MINOR_TAGS, _LONGEST_MINOR = frozenset(["ADP", "CCONJ", "DET", "PART", "SCONJ"]), 3
_DOTLESS_I = ("tr", "az")  # Python's own casing is wrong for these
_UPPER_I, _LOWER_I = str.maketrans("i", "İ"), str.maketrans("İI", "iı")


def case_variant(tree: GoldTree, model: Model, random: Random) -> GoldTree | None:
    """For the model's share of the trees, a changed copy, if there is anything to change."""
    if random.random() >= model.provenance.vary_case:
        return None
    [casing] = random.choices(range(len(_WEIGHTS)), _WEIGHTS)
    if casing == _TITLE and len(tree.heads) > _LONGEST_TITLE:
        return None
    upper, lower = casers(tree.sentence.language or model.language)
    words = [word[:] for word in tree.sentence.words]
    if casing == _TITLE:
        for place in _title_words(tree.sentence, all_words=random.random() < 0.5):
            words[place][FORM] = upper(words[place][FORM][:1]) + words[place][FORM][1:]
    elif casing != _SAME:
        for word in words:
            word[FORM] = (upper if casing == _UPPER else lower)(word[FORM])
    ends_in_stop = words[-1][FORM] in _STOPS and len(words) not in (1, *tree.heads)
    if ends_in_stop and tree.heads[-1] and random.random() < _STOP_DROPPED[casing]:
        words.pop()
    if words == tree.sentence.words:
        return None
    sentence = replace(tree.sentence, lines=[*words])
    return GoldTree(sentence, tree.heads[: len(words)], tree.labels[: len(words)])


def casers(language: str | None) -> tuple[Callable[[str], str], Callable[[str], str]]:
    if language_named(language).code in _DOTLESS_I:
        return lambda x: x.translate(_UPPER_I).upper(), lambda x: x.translate(_LOWER_I).lower()
    return str.upper, lambda x: x.replace("İ", "i").lower()


def _title_words(sentence: Sentence, all_words: bool) -> list[int]:
    """The places of those that get a capital. A clitic is written with the word before it."""
    places, place, is_attached = [], 0, False
    for token in sentence.tokens():
        word = token.words[0]
        is_minor = word[UPOS] in _MINOR_TAGS and len(word[FORM]) <= _LONGEST_MINOR
        if word[FORM].islower() and not is_attached and (all_words or not is_minor or not place):
            places.append(place)
        is_attached = not gap_after(token.row) and token.row[FORM][-1:].isalpha()
        place += len(token.words)
    return places
