"""Base noun phrases, from a tree with UD's labels and tags."""

from collections.abc import Sequence

from hbparse.io.conll import trees
from hbparse.io.conll.sentence import base_label

_NOMINAL_TAGS = ("NOUN", "PROPN", "PRON")
_PHRASE_LABELS = frozenset(
    "amod clf compound det fixed flat goeswith nmod:att nmod:desc nmod:poss nummod".split()  # noqa: SIM905
)

Dependents = list[dict[int, str]]  # by a word's ID: the IDs of its dependents, with their labels


def noun_phrases(heads: trees.Heads, labels: Sequence[str], tags: Sequence[str]) -> list[slice]:
    """In order, as slices of the words. `api.words.Sentence.noun_phrases` says what they hold."""
    children, phrases, taken = trees.children_of(heads), [], set[int]()
    dependents = [{child: labels[child - 1] for child in own} for own in children]
    for word in trees.top_down(heads):
        # In Chinese, a suffix that is tagged PART heads the noun that it makes.
        is_suffix = tags[word - 1] == "PART" and "compound" in dependents[word].values()
        if (tags[word - 1] in _NOMINAL_TAGS or is_suffix) and word not in taken:
            parts = [child for child in children[word] if _is_part(child, word, dependents)]
            low, high = _ends(word, trees.with_descendants(children, parts), dependents[word])
            phrases.append((low, high))
            taken.update(range(low, high + 1))
    return [slice(low - 1, high) for low, high in sorted(phrases)]


def _is_part(child: int, noun: int, dependents: Dependents) -> bool:
    label = dependents[noun][child]
    if label == "nmod":  # with no marker and before its noun, it is as good as a compound
        return child < noun and "case" not in dependents[child].values()
    return label in _PHRASE_LABELS or base_label(label) in _PHRASE_LABELS


def _ends(noun: int, parts: list[int], own: dict[int, str]) -> tuple[int, int]:
    ids = {noun, *parts}
    # A hyphen or a comma between two parts may hang from the noun itself.
    ids |= {c for c, label in own.items() if label == "punct" and {c - 1, c + 1} <= ids}
    low = high = noun
    while low - 1 in ids:
        low -= 1
    while high + 1 in ids:
        high += 1
    return low, high
