"""Conversion between the API's sentences and ours."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import conllu
from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELD_PARSERS, DEFAULT_FIELDS
from conllu.serializer import serialize_field

from hbparse.conll.reader import parse_block
from hbparse.conll.sentence import (
    BLANK,
    TAG_COLUMNS,
    Sentence,
    Word,
    bare_word,
    comment_line,
)
from hbparse.errors import HbparseError, error_at

SentenceLike = conllu.TokenList | Sequence[str] | Sequence[tuple[str, str]] | Sentence
_BREAKS_A_LINE = re.compile("[\t\n\r\ud800-\udfff]")
_SOURCE = "sentence {}"


def to_sentence(
    given: SentenceLike, number: int, tag_column: str | None = None, skip_invalid: bool = False
) -> Sentence:
    """`number` places the sentence in error messages, and pairs' tags go to `tag_column`."""
    if isinstance(given, Sentence):
        return given
    source = _SOURCE.format(number)
    if isinstance(given, str | dict) or not isinstance(given, Iterable):
        raise HbparseError(f"{source}: expected a list of words, not {given!r:.40}")
    try:
        if isinstance(given, conllu.TokenList):
            return parse_block(_lines_of(given, source), source, 1)
        column = TAG_COLUMNS[tag_column or "upos"]
        return Sentence([_word(w, n, column, source) for n, w in enumerate(given, 1)], source)
    except HbparseError as error:
        if not skip_invalid:
            raise
        return Sentence([], source, problem=str(error))


def _word(given: Any, number: int, tag_column: int, source: str) -> Word:
    is_pair = isinstance(given, tuple | list) and len(given) == 2
    form, tag = given if is_pair else (given, BLANK)
    for value in (form, tag):
        if not isinstance(value, str) or not value or _BREAKS_A_LINE.search(value):
            cause = f"{given!r:.40} is not a word or a (word, tag) pair without tabs or line ends"
            raise error_at(source, number, cause)
    word = bare_word(number, form)
    word[tag_column] = tag
    return word


def _lines_of(tokens: conllu.TokenList, source: str) -> list[str]:
    lines = [
        comment_line(key, value) if value is not None else "# " + " ".join(key.splitlines())
        for key, value in tokens.metadata.items()
    ]
    for token in tokens:
        columns = [serialize_field(token.get(name)) for name in DEFAULT_FIELDS]
        if _BREAKS_A_LINE.search("".join(columns)):
            raise error_at(source, len(lines) + 1, "a field holds a tab or a line end")
        lines.append("\t".join(columns))
    return lines


def tokens_and_metadata(sentence: Sentence) -> tuple[list[conllu.Token], conllu.Metadata]:
    tokens, metadata = [], conllu.Metadata()
    for line in sentence.lines:
        if not isinstance(line, str):
            tokens.append(_token(line))
        elif line.startswith("#"):
            key, equals, value = line[1:].partition("=")
            metadata[key.strip()] = value.strip() if equals else None
        else:
            tokens.append(_token(line.split("\t")))
    return tokens, metadata


def _token(columns: list[str]) -> conllu.Token:
    """Field by field, since conllu's line parser would split a FORM that holds two spaces."""
    token = conllu.Token(zip(DEFAULT_FIELDS, columns, strict=False))
    for index, name, read in _FIELD_READERS:
        try:
            token[name] = None if columns[index] == BLANK else read(columns, index)
        except (ParseException, IndexError):
            continue  # what conllu cannot read stays as it was written
    return token


_FIELD_READERS = [
    (index, name, DEFAULT_FIELD_PARSERS[name])
    for index, name in enumerate(DEFAULT_FIELDS)
    if name in DEFAULT_FIELD_PARSERS
]
