"""`token._.deps` and `token._.confidence`, which stay right when tokens or documents are merged.

spaCy stores an extension's value by its token's first character, and moves that key when it joins
or cuts documents. It never changes a value. So a head is stored by its distance in characters.
"""

from bisect import bisect_right
from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from spacy.tokens import Token

Arc = tuple[int, str]  # a token's head, and its label


def add_extensions() -> None:
    """A program's own extension of either name stays, and is only assigned to."""
    if not Token.has_extension("confidence"):
        Token.set_extension("confidence", getter=_confidence, setter=_set_confidence)
    if not Token.has_extension("deps"):
        Token.set_extension("deps", getter=_deps, setter=_set_deps)


def _key(name: str, character: int) -> tuple[str, str, int, None]:
    return "._.", name, character, None


def _stored(token: Token, name: str) -> dict[int, Any]:
    """By their first characters, the values of the tokens that were merged into this one."""
    stored, characters = token.doc.user_data, range(token.idx, token.idx + len(token))
    return {at: value for at in characters if (value := stored.get(_key(name, at))) is not None}


def _store(token: Token, name: str, value: Any) -> None:
    for character in _stored(token, name):
        del token.doc.user_data[_key(name, character)]
    if value is not None:
        token.doc.user_data[_key(name, token.idx)] = value


def _confidence(token: Token) -> float | None:
    return min(_stored(token, "confidence").values(), default=None)


def _set_confidence(token: Token, probability: float | None) -> None:
    _store(token, "confidence", probability)


def _set_deps(token: Token, arcs: Iterable[Arc] | None) -> None:
    heads = [(token.doc[head], label) for head, label in arcs or ()]
    value = tuple((head.idx - token.idx, label, head.text) for head, label in heads)
    _store(token, "deps", None if arcs is None else value)


def _deps(token: Token) -> tuple[Arc, ...] | None:
    """Without the arcs that lie within a merged token, or whose head is not in the document."""
    if not (stored := _stored(token, "deps")):
        return None
    arcs = set()
    for character, own in stored.items():
        for place, label, *text in own:
            if not text:  # stored by an earlier release, with its head's index
                arcs.add((place, label))
                continue
            head = _token_at(token, character + place, *text)
            if head is not None and (head != token.i or place == 0):
                arcs.add((head, label))
    return tuple(sorted(arcs))


def _token_at(dependent: Token, character: int, text: str) -> int | None:
    """None if other text stands there, as when a span was cut out and joined to another."""
    index = bisect_right(dependent.doc, character, key=attrgetter("idx")) - 1
    if index < 0:
        return None
    found = dependent.doc[index].text[character - dependent.doc[index].idx :]
    return index if found and (found.startswith(text) or text.startswith(found)) else None
