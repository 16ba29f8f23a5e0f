"""The Person and Number that a language's profile gives to pronouns and verbs.

Treebanks of news and Wikipedia have so few verbs of the first and second person that a tagger
gives many of them the third.
"""

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from hbparse.io.conll.layout import DEPREL, FEATS, FORM, UPOS
from hbparse.io.conll.sentence import feature_pairs
from hbparse.io.conll.string_column import distinct_rows
from hbparse.languages.persons import Agreement, Persons
from hbparse.pipeline.tagging.agreement import SUBJECTS, Change, TaggedTrees, with_agreement

_VERBS = ("VERB", "AUX")


def person_corrections(persons: Persons, trees: TaggedTrees) -> Iterator[Change]:
    forms, tags = trees.column(FORM), trees.column(UPOS)
    words = np.flatnonzero(trees.column(FEATS).test(_has_person))
    subjects = np.flatnonzero(trees.column(DEPREL).test(SUBJECTS.__contains__))
    is_listed = forms.take(subjects).test(lambda form: _key(form) in persons.of_subjects)
    has_listed_subject = np.zeros(len(forms), np.bool_)
    has_listed_subject[trees.head_array[subjects[is_listed]]] = True
    has_listed_subject |= has_listed_subject[trees.head_array]  # for auxiliaries
    pairs, numbers = distinct_rows(forms.take(words), tags.take(words))
    by_form = list(map(partial(_of_form, persons), *pairs))
    may_change = np.array(list(map(bool, by_form)), np.bool_)[numbers] | has_listed_subject[words]
    for word, number in zip(words[may_change].tolist(), numbers[may_change].tolist(), strict=True):
        wanted = by_form[number]
        if not wanted and trees[UPOS][word] in _VERBS:
            wanted = _of_subject(persons, trees, word)
        if wanted:
            yield word, FEATS, with_agreement(trees[FEATS][word], wanted)


def _of_form(persons: Persons, form: str, tag: str) -> Agreement | None:
    if tag == "PRON":
        return persons.of_pronouns.get(_key(form))
    return persons.of_verb(_key(form)) if tag in _VERBS else None


@lru_cache(maxsize=10_000)
def _has_person(features: str) -> bool:
    """A possessive has the number of the thing owned."""
    pairs = feature_pairs(features)
    return pairs.get("Person") in ("1", "2", "3") and "Poss" not in pairs


def _of_subject(persons: Persons, trees: TaggedTrees, verb: int) -> Agreement | None:
    subjects = trees.dependents(trees.clause_of(verb), SUBJECTS)
    if len(subjects) != 1 or trees.dependents(subjects[0], {"conj"}):
        return None
    return persons.of_subjects.get(_key(trees[FORM][subjects[0]]))


def _key(form: str) -> str:
    return form.lower().replace("’", "'")
