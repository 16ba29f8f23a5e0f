"""The Person and Number that a language's profile gives to pronouns and verbs.

Treebanks of news and Wikipedia have so few verbs of the first and second person that a tagger
gives many of them the third.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, count

from hbparse.conll.layout import FEATS, FORM, UPOS
from hbparse.conll.sentence import feature_pairs
from hbparse.decoding.agreement import SUBJECTS, Change, TaggedTree, with_agreement
from hbparse.languages.persons import Agreement, Persons


def person_corrections(
    persons: Persons, columns: dict[int, list[str]], heads: list[int], labels: list[str]
) -> Iterator[Change]:
    subjects = compress(columns[FORM], map(SUBJECTS.__contains__, labels))
    has_listed_subject = any(_key(form) in persons.of_subjects for form in subjects)
    tree = TaggedTree(columns, [head - 1 for head in heads], labels) if has_listed_subject else None
    for word in compress(count(), map(_has_person, columns[FEATS])):
        form, tag, wanted = _key(columns[FORM][word]), columns[UPOS][word], None
        if tag == "PRON":
            wanted = persons.of_pronouns.get(form)
        elif tag in ("VERB", "AUX"):
            wanted = persons.of_verb(form) or (_of_subject(persons, tree, word) if tree else None)
        if wanted:
            yield word, FEATS, with_agreement(columns[FEATS][word], wanted)


@lru_cache(maxsize=10_000)
def _has_person(features: str) -> bool:
    """A possessive has the number of the thing owned."""
    pairs = feature_pairs(features)
    return pairs.get("Person") in ("1", "2", "3") and "Poss" not in pairs


def _of_subject(persons: Persons, tree: TaggedTree, verb: int) -> Agreement | None:
    subjects = tree.dependents(tree.clause_of(verb), SUBJECTS)
    if len(subjects) != 1 or tree.dependents(subjects[0], {"conj"}):
        return None
    return persons.of_subjects.get(_key(tree.columns[FORM][subjects[0]]))


def _key(form: str) -> str:
    return form.lower().replace("’", "'")
