"""Telling a text's language, with py3langid. Loading it takes most of a second."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Any

from hbparse.languages.table import language_named

SAMPLE_CHARACTERS = 1_000
_WINDOWS = 5
_NO_LANGUAGE = "zxx"


def likelihoods(text: str) -> dict[str, float]:
    """By the codes that Universal Dependencies uses. They add up to about 1."""
    identifier, codes = _identifier()
    found = defaultdict[str, float](float)
    for label, probability in identifier.rank(_sample(text)):
        if label != _NO_LANGUAGE:
            found[codes[label]] += probability
    return dict(found)


def detect(text: str, priors: Mapping[str, float]) -> str:
    """`priors` say how many times likelier than the others some languages are."""
    identifier, codes = _identifier()
    label, probability = identifier.classify(_sample(text))
    rest = (1 - probability) * max([1, *priors.values()])
    if label != _NO_LANGUAGE and probability * priors.get(codes[label], 1) > rest:
        return codes[label]  # no other can win, and ranking them all takes twice as long
    found = likelihoods(text)
    return max(found, key=lambda code: found[code] * priors.get(code, 1))


def _sample(text: str) -> str:
    """From all along the text, since it may open with a notice in another language."""
    if len(text) <= SAMPLE_CHARACTERS:
        return text
    size = SAMPLE_CHARACTERS // _WINDOWS
    starts = (n * (len(text) - size) // (_WINDOWS - 1) for n in range(_WINDOWS))
    return " ".join(text[start : start + size] for start in starts)


@cache
def _identifier() -> tuple[Any, dict[str, str]]:
    """Our own, since a program may restrict the languages of the library's shared one."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    return identifier, {label: language_named(label).code for label in identifier.labels}
