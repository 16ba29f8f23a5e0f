"""What a network sees of how a word is written."""

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from hbparse.io.conll.normal_form import composed

# Each kind of affix has a one-character mark, which starts its entries in the vocabulary.
_AFFIXES = {str(n): slice(n) for n in (1, 2, 3)} | {
    mark: slice(-n, None) for n, mark in enumerate("abcd", 1)
}
# For languages that stack endings. The pieces at all distances from the end share one mark.
_LONG_AFFIXES = {"4": slice(4), "5": slice(5), "e": slice(-5, None), "f": slice(-6, None)}
_INNER_PIECES = [slice(-end - size, -end) for size in (2, 3) for end in range(1, 4 + size)]
_REPEATS = re.compile(r"(.)\1\1+")
# Soft hyphens, joiners of words and marks of direction do not change a word.
_AS_SEEN = str.maketrans("’´", "''", "\u00ad\u200e\u200f\u2060")


def normalised(form: str) -> str:
    """The form as the network sees it, however its accents and apostrophes were typed."""
    if form.isascii():
        return form
    return composed(form) if form.isalpha() else composed(form).translate(_AS_SEEN) or form


def spelling_features(forms: Sequence[str], inner: bool) -> Iterator[str]:
    """Their entries in a vocabulary."""
    return (kind + value for kind, values in spellings(forms, inner) for value in values)


def spellings(forms: Sequence[str], inner: bool) -> list[tuple[str, Iterable[str]]]:
    """Each form's three prefixes, four suffixes and shape, by kind. `inner` adds longer affixes,
    and the runs of two and three letters that lie before the last."""
    lower, parts = [form.lower() for form in forms], [*_AFFIXES.items()]
    if inner:
        parts += [*_LONG_AFFIXES.items(), *(("i", part) for part in _INNER_PIECES)]
    return [
        *((kind, map(itemgetter(part), lower)) for kind, part in parts),
        ("s", map(_shape, forms)),
    ]


def _shape(form: str) -> str:
    """Letter cases, digits and symbols, with runs cut to two: `McCoy-7` is `XxXxx-d`."""
    if len(form) > 2 and form.isascii() and form.isalpha() and form[1:].islower():
        return "xx" if form.islower() else "Xxx"  # most words, spared the slow path
    classes = [
        "X" if c.isupper() else "x" if c.islower() else "d" if c.isdigit() else
        "o" if c.isalpha() else c
        for c in form[:40]
    ]  # fmt: skip
    return _REPEATS.sub(r"\1\1", "".join(classes))[:8]
