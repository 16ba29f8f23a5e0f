"""A verb agrees with a subject that means "I", "we" or "you".

Treebanks of news and Wikipedia have so few of them that a tagger gives many the third person.
"""

from collections.abc import Iterator

import numpy as np

from hbparse.io.conll.layout import DEPREL, FEATS, FORM, UPOS
from hbparse.languages.speech import Speech, agreement
from hbparse.pipeline.tagging.agreement import (
    AUXILIARIES,
    SUBJECTS,
    Change,
    TaggedTrees,
    with_agreement,
)

_PERSONS = ("1", "2", "3")
_VERBS = ("VERB", "AUX")


def person_corrections(speech: Speech, trees: TaggedTrees) -> Iterator[Change]:
    shown = {
        pronoun: agreement(speaker)
        for speaker, pronouns in speech.subjects.items()
        for pronoun in pronouns
        if not speaker.startswith("3")
    }
    subjects = np.flatnonzero(trees.column(DEPREL).test(SUBJECTS.__contains__))
    is_listed = trees.column(FORM).take(subjects).test(lambda form: _in_full(form) in shown)
    for subject in subjects[is_listed].tolist():
        clause = trees.heads[subject]
        if trees.dependents(clause, SUBJECTS) != [subject] or trees.dependents(subject, {"conj"}):
            continue
        own = shown[_in_full(trees[FORM][subject])]
        words = subject, clause, *trees.dependents(clause, AUXILIARIES)
        marked = [x for x in words if trees.features(x).get("Person") in _PERSONS]
        verbs = sorted(x for x in marked if trees[UPOS][x] in _VERBS)
        for word in marked:
            if word in (subject, *verbs[-1:]):  # not the first verb of "est-ce que tu viens"
                features = trees[FEATS][word]
                yield word, FEATS, with_agreement(features, (own["Number"], own["Person"]))


def _in_full(pronoun: str) -> str:
    """French writes `j'` and `-je` for `je`."""
    return pronoun.lower().lstrip("-").replace("’", "e").replace("'", "e")
