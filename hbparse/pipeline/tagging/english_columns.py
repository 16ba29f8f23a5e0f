"""What an English tree says of its verbs, where their forms do not show it.

A tagger sees a sequence, so it gives `vanished` the number of `shed` in "The keys to the shed
vanished", and takes every `'s` for `is`. These rules assume Universal Dependencies' conventions.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from hbparse.io.conll.layout import FEATS, FORM, LEMMA, UPOS, XPOS
from hbparse.io.conll.sentence import feature_pairs
from hbparse.pipeline.tagging.agreement import (
    AUXILIARIES,
    SUBJECTS,
    Agreement,
    Change,
    TaggedTrees,
    with_agreement,
)

_SINGULAR = "Sing", "3"
_CLITIC_S, _CLITIC_D = ({mark + x for mark in "'’" for x in pair} for pair in ("sS", "dD"))
_CLITICS = frozenset(_CLITIC_S | _CLITIC_D)
_SHOWS_AGREEMENT = frozenset(["am", "'m", "’m", "are", "'re", "’re", "was", "were"])
_HAD = "Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin"
# Singular nouns that often take a plural verb.
_QUANTITIES = frozenset("bunch couple dozen half lot majority none number percent rest".split())  # noqa: SIM905


def corrections(trees: TaggedTrees) -> Iterator[Change]:
    """The caller makes each change that it accepts before it asks for the next."""
    for word in np.flatnonzero(trees.column(FORM).test(_CLITICS.__contains__)).tolist():
        if trees.labels[word] in AUXILIARIES and trees[UPOS][word] == "AUX":
            yield from _clitic(trees, word)
    for word in np.flatnonzero(trees.column(FEATS).test(_may_agree)).tolist():
        if trees[FORM][word].lower() not in _SHOWS_AGREEMENT:
            features, wanted = trees[FEATS][word], _agreement(trees, trees.clause_of(word))
            if wanted and ("Tense=Past" in features or wanted != _SINGULAR):
                yield word, FEATS, with_agreement(features, wanted)


def _clitic(trees: TaggedTrees, word: int) -> Iterator[Change]:
    """It is `have` before a past participle that is not passive."""
    head, label = trees.heads[word], trees.labels[word]
    following = next((x for x in trees.dependents(head, AUXILIARIES) if x > word), head)
    is_past = following > word and trees.features(following).get("Tense") == "Past"
    is_active = label == "aux" or following != head or bool(trees.dependents(head, {"obj"}))
    if trees[FORM][word] in _CLITIC_S:
        if is_past and is_active:
            yield word, LEMMA, "have"
        elif label != "aux" or trees.features(following).get("VerbForm") in ("Part", "Ger"):
            yield word, LEMMA, "be"
    elif is_past and is_active:
        yield word, LEMMA, "have"
        if trees[XPOS][word] == "MD":
            yield word, XPOS, "VBD"
        if trees[FEATS][word] == "VerbForm=Fin":
            yield word, FEATS, _HAD


@lru_cache(maxsize=10_000)
def _may_agree(features: str) -> bool:
    """The third person singular of the present shows in the form."""
    pairs = feature_pairs(features)
    own = pairs.get("Number"), pairs.get("Person")
    is_finite = pairs.get("VerbForm") == "Fin" and all(own)
    return is_finite and (pairs.get("Tense") == "Past" or own != _SINGULAR)


def _agreement(trees: TaggedTrees, clause: int) -> Agreement | None:
    """A conjunct without a subject shares the first one's."""
    subjects = trees.dependents(clause, SUBJECTS)
    if not subjects and trees.labels[clause] == "conj" and not trees.dependents(clause, {"expl"}):
        subjects = trees.dependents(clause := trees.heads[clause], SUBJECTS)
    if len(subjects) != 1 or trees.dependents(clause, {"expl"}):
        return None
    [subject] = subjects
    if trees.labels[subject].startswith("csubj"):
        return _SINGULAR
    if trees.features(subject).get("PronType") == "Rel":
        is_relative = trees.labels[clause] == "acl:relcl"
        return _of_nominal(trees, trees.heads[clause]) if is_relative else None
    conjuncts = trees.dependents(subject, {"conj"})
    if not conjuncts:
        return _of_nominal(trees, subject)
    forms = trees[FORM]
    if not any(forms[x].lower() == "and" for x in trees.dependents(conjuncts[-1], {"cc"})):
        return None
    persons = (trees.features(word).get("Person", "3") for word in (subject, *conjuncts))
    return "Plur", min(persons)


def _of_nominal(trees: TaggedTrees, word: int) -> Agreement | None:
    features = trees.features(word)
    number, person = features.get("Number"), features.get("Person", "3")
    if person == "2":  # as English-EWT has it, for `you` of either number
        return number or "Sing", person
    if number is None or trees[FORM][word].lower() in _QUANTITIES:
        return None
    return "Sing" if number == "Sing" else "Plur", person
