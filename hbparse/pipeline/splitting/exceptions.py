"""The user's words to keep whole, abbreviations and lemmas, from TOML or a dictionary."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, lru_cache
from typing import Any

from hbparse import limits
from hbparse.errors import HbparseError, suggestion
from hbparse.io.conll.normal_form import composed
from hbparse.io.files import STANDARD_STREAM, checked_path, read_blocks
from hbparse.network.model.grammar import TAGS
from hbparse.network.model.spelling import normalised

_KEYS = ("words", "abbreviations", "lemmas")
_ANY_TAG = "*"
_UNWRITABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_APOSTROPHES = str.maketrans("‘ʼ′", "'''")
_BLANKS = re.compile(r"[\s\u200b\ufeff]+")


def as_matched(text: str) -> str:
    """However its accents and apostrophes were typed."""
    return text if text.isascii() else normalised(text).translate(_APOSTROPHES)


def fits_case(entry: str, written: str) -> bool:
    """As in a spelling checker: an entry's capitals are required, and the text may have more."""
    if entry == entry.lower():
        return True
    return written in (entry, entry.upper(), entry[0].upper() + entry[1:])


@dataclass(frozen=True)
class Exceptions:
    words: tuple[str, ...] = ()
    abbreviations: tuple[str, ...] = ()  # each ends in its stop
    lemmas: tuple[tuple[str, str, str], ...] = ()  # a form, its UPOS or "*", and its lemma

    @classmethod
    def from_option(cls, given: Any) -> "Exceptions":
        """From a TOML file's path, or its table."""
        if isinstance(given, cls):
            return given
        if isinstance(given, Mapping):
            return _checked(given, "exceptions")
        if not isinstance(given, str | os.PathLike) or given == STANDARD_STREAM:
            raise HbparseError(f"--exceptions must be a TOML file or its table, not {given!r:.40}")
        pieces, size = [], 0
        for piece in read_blocks(checked_path(given, "--exceptions"), encoding=None):
            pieces.append(piece)
            if (size := size + len(piece)) > limits.EXCEPTIONS_CHARACTERS:
                limit = f"{limits.EXCEPTIONS_CHARACTERS:,} characters"
                raise HbparseError(f"{os.fspath(given)} is over the limit of {limit}")
        return _parsed("".join(pieces), os.fspath(given))

    def lemma(self, form: str, upos: str) -> str | None:
        """An entry with the tag wins, and then one with the form's own capitals."""
        written = as_matched(form)
        for entry, tag, lemma in self._lemmas_by_form.get(written.casefold(), ()):
            if tag in (upos, _ANY_TAG) and fits_case(entry, written):
                return lemma
        return None

    @cached_property
    def _lemmas_by_form(self) -> dict[str, list[tuple[str, str, str]]]:
        table: dict[str, list[tuple[str, str, str]]] = {}
        for entry in sorted(self.lemmas, key=_precedence):
            table.setdefault(entry[0].casefold(), []).append(entry)
        return table


def _precedence(entry: tuple[str, str, str]) -> tuple[bool, int]:
    return entry[1] == _ANY_TAG, -sum(map(str.isupper, entry[0]))


@lru_cache(maxsize=4)
def _parsed(text: str, source: str) -> Exceptions:
    try:
        table = tomllib.loads(text := re.sub("\r\n?", "\n", text))
    except tomllib.TOMLDecodeError as error:
        lines = text.split("\n")
        line = re.search(r"line (\d+)", str(error))
        shown = f": {lines[int(line[1]) - 1].strip()!r:.60}" if line else ""
        raise HbparseError(f"{source} is not TOML: {error}{shown}") from None
    except (RecursionError, ValueError):  # endless nesting, or an endless number
        raise HbparseError(f"{source} holds more than lists of text and a table") from None
    return _checked(table, source)


def _checked(table: Mapping[Any, Any], source: str) -> Exceptions:
    for key in table:
        if key not in _KEYS:
            advice = suggestion(str(key).lower(), _KEYS)
            raise HbparseError(f"{source}: there is no key {key!r:.40}; {advice}")
    words, abbreviations = (_entries(table.get(key, ()), f"{source}: {key}") for key in _KEYS[:2])
    with_stops = (entry.removesuffix(".") + "." for entry in abbreviations)
    return Exceptions(words, tuple(with_stops), _lemmas(table.get("lemmas", {}), source))


def _entries(given: Any, place: str) -> tuple[str, ...]:
    if not isinstance(given, list | tuple | set | frozenset):
        raise HbparseError(f'{place} must be a list, such as ["e.g."], not {given!r:.40}')
    return tuple(as_matched(_text(entry, f"{place}[{i}]")) for i, entry in enumerate(given))


def _text(given: Any, place: str) -> str:
    if not isinstance(given, str):
        raise HbparseError(f"{place} must be text in quotes, not {given!r:.40}")
    if _UNWRITABLE.search(given):
        raise HbparseError(f"{place} holds a tab, a line break or the like: {given!r:.40}")
    if not (text := _BLANKS.sub(" ", given).strip()):
        raise HbparseError(f"{place} is empty")
    if len(text) > limits.EXCEPTION_CHARACTERS:
        raise HbparseError(f"{place} is over the limit of {limits.EXCEPTION_CHARACTERS} characters")
    return composed(text)


def _lemmas(given: Any, source: str) -> tuple[tuple[str, str, str], ...]:
    if not isinstance(given, Mapping):
        example = '"octopi" = "octopus"'
        raise HbparseError(f"{source}: lemmas must be a table of lines such as {example}")
    found: dict[tuple[str, str], str] = {}
    for key, value in given.items():
        place = f'{source}: lemmas."{key!s:.60}"'.translate({10: "\\n", 13: "\\r"})
        if key in _KEYS and isinstance(value, list):
            raise HbparseError(f"{place} is a list; put {key} above the line [lemmas]")
        if isinstance(value, Mapping):
            raise HbparseError(f"{place} is a table; put a form that has a stop in quotes")
        form, tag = _form_and_tag(as_matched(_text(key, place)), place)
        if found.setdefault((form, tag), lemma := _text(value, place)) != lemma:
            raise HbparseError(f"{place} has two lemmas, {found[form, tag]!r} and {lemma!r}")
    return tuple((*key, lemma) for key, lemma in found.items())


def _form_and_tag(key: str, place: str) -> tuple[str, str]:
    """A slash may also be part of the form, as in "and/or" and "TCP/IP"."""
    form, _, tag = (part.strip() for part in key.rpartition("/"))
    if form and (tag in TAGS or tag == _ANY_TAG):
        return form, tag
    looks_tagged = len(tag) > 1 and tag.isupper() and not form.isupper()
    if form and len(tag) > 1 and (looks_tagged or get_close_matches(tag.upper(), TAGS, 1, 0.75)):
        raise HbparseError(
            f"{place}: {tag!r} is not a UPOS tag ({' '.join(TAGS)}); "
            f'if the slash is part of the form, write "{key}/{_ANY_TAG}"'
        )
    return key, _ANY_TAG
