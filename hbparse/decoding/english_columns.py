"""What an English tree says of its verbs, where their forms do not show it.

A tagger sees a sequence, so it gives `vanished` the number of `shed` in "The keys to the shed
vanished", and takes every `'s` for `is`. These rules assume Universal Dependencies' conventions.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, count

from hbparse.conll.layout import FEATS, FORM, LEMMA, UPOS, XPOS
from hbparse.conll.sentence import feature_pairs
from hbparse.decoding.agreement import AUXILIARIES, SUBJECTS, Change, TaggedTree, with_agreement
from hbparse.languages.persons import Agreement

_SINGULAR = "Sing", "3"
_CLITIC_S, _CLITIC_D = ({mark + x for mark in "'’" for x in pair} for pair in ("sS", "dD"))
_CLITICS = frozenset(_CLITIC_S | _CLITIC_D)
_SHOWS_AGREEMENT = frozenset(["am", "'m", "’m", "are", "'re", "’re", "was", "were"])
_HAD = "Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin"
# Singular nouns that often take a plural verb.
_QUANTITIES = frozenset("bunch couple dozen half lot majority none number percent rest".split())  # noqa: SIM905


def corrections(
    columns: dict[int, list[str]], heads: list[int], labels: list[str]
) -> Iterator[Change]:
    """`columns` are the sentence's, and the caller makes in them each change that it accepts."""
    tree = TaggedTree(columns, [head - 1 for head in heads], labels)
    if not _CLITICS.isdisjoint(columns[FORM]):
        for word, form in enumerate(columns[FORM]):
            if form in _CLITICS and labels[word] in AUXILIARIES and columns[UPOS][word] == "AUX":
                yield from _clitic(tree, word)
    for word in compress(count(), map(_may_agree, columns[FEATS])):
        if columns[FORM][word].lower() not in _SHOWS_AGREEMENT:
            features, wanted = columns[FEATS][word], _agreement(tree, tree.clause_of(word))
            if wanted and ("Tense=Past" in features or wanted != _SINGULAR):
                yield word, FEATS, with_agreement(features, wanted)


def _clitic(tree: TaggedTree, word: int) -> Iterator[Change]:
    """It is `have` before a past participle that is not passive."""
    head, label = tree.heads[word], tree.labels[word]
    following = next((x for x in tree.dependents(head, AUXILIARIES) if x > word), head)
    is_past = following > word and tree.features(following).get("Tense") == "Past"
    is_active = label == "aux" or following != head or bool(tree.dependents(head, {"obj"}))
    if tree.columns[FORM][word] in _CLITIC_S:
        if is_past and is_active:
            yield word, LEMMA, "have"
        elif label != "aux" or tree.features(following).get("VerbForm") in ("Part", "Ger"):
            yield word, LEMMA, "be"
    elif is_past and is_active:
        yield word, LEMMA, "have"
        if tree.columns[XPOS][word] == "MD":
            yield word, XPOS, "VBD"
        if tree.columns[FEATS][word] == "VerbForm=Fin":
            yield word, FEATS, _HAD


@lru_cache(maxsize=10_000)
def _may_agree(features: str) -> bool:
    """The third person singular of the present shows in the form."""
    pairs = feature_pairs(features)
    own = pairs.get("Number"), pairs.get("Person")
    is_finite = pairs.get("VerbForm") == "Fin" and all(own)
    return is_finite and (pairs.get("Tense") == "Past" or own != _SINGULAR)


def _agreement(tree: TaggedTree, clause: int) -> Agreement | None:
    """A conjunct without a subject shares the first one's."""
    subjects = tree.dependents(clause, SUBJECTS)
    if not subjects and tree.labels[clause] == "conj" and not tree.dependents(clause, {"expl"}):
        subjects = tree.dependents(clause := tree.heads[clause], SUBJECTS)
    if len(subjects) != 1 or tree.dependents(clause, {"expl"}):
        return None
    [subject] = subjects
    if tree.labels[subject].startswith("csubj"):
        return _SINGULAR
    if tree.features(subject).get("PronType") == "Rel":
        is_relative = tree.labels[clause] == "acl:relcl"
        return _of_nominal(tree, tree.heads[clause]) if is_relative else None
    conjuncts = tree.dependents(subject, {"conj"})
    if not conjuncts:
        return _of_nominal(tree, subject)
    forms = tree.columns[FORM]
    if not any(forms[x].lower() == "and" for x in tree.dependents(conjuncts[-1], {"cc"})):
        return None
    persons = (tree.features(word).get("Person", "3") for word in (subject, *conjuncts))
    return "Plur", min(persons)


def _of_nominal(tree: TaggedTree, word: int) -> Agreement | None:
    features = tree.features(word)
    number, person = features.get("Number"), features.get("Person", "3")
    if person == "2":  # as English-EWT has it, for `you` of either number
        return number or "Sing", person
    if number is None or tree.columns[FORM][word].lower() in _QUANTITIES:
        return None
    return "Sing" if number == "Sing" else "Plur", person
