"""Conversion between the API's sentences and ours."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import conllu
from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELD_PARSERS, DEFAULT_FIELDS
from conllu.serializer import serialize_field

from hbparse.errors import HbparseError, encodable, error_at
from hbparse.io.conll.layout import BLANK, CONLL_U, HEADER_KEY, STANDARD_NAMES, Layout
from hbparse.io.conll.reader import parse_block
from hbparse.io.conll.sentence import TAG_COLUMNS, Row, Sentence, bare_word, comment_line

SentenceLike = conllu.TokenList | Sequence[str] | Sequence[tuple[str, str]] | Sentence
_BREAKS_A_LINE = re.compile("[\t\n\r\ud800-\udfff]")
_NUMBERS = {str(number): number for number in range(300)}
_OTHER_NAMES = {"upostag", "xpostag"}  # conllu's aliases


def to_sentence(
    given: SentenceLike, number: int, tag_column: str | None = None, skip_invalid: bool = False
) -> Sentence:
    """`number` places the sentence in error messages, and pairs' tags go to `tag_column`."""
    if isinstance(given, Sentence):
        return given
    source, layout = f"sentence {number}", CONLL_U
    lines: list[Row | str] = []  # filled first, so that a skipped sentence keeps what it had
    try:
        if isinstance(given, conllu.TokenList):
            layout = _layout_of(given)
            lines = _lines_of(given, layout)
            return parse_block(_joined(lines, source), source, 1, layout)
        if isinstance(given, str | bytes | dict) or not isinstance(given, Iterable):
            lines = [] if given is None else [comment_line("text", given)]
            raise HbparseError(f"{source}: expected a list of words, not {given!r:.40}")
        column = TAG_COLUMNS[tag_column or "upos"]
        pairs = [_as_pair(word) for word in given]
        lines = [_word(n, form, tag, column) for n, (form, tag) in enumerate(pairs, 1)]
        _check_pairs(pairs, source)
        return Sentence(lines, source)
    except HbparseError as error:
        if not skip_invalid:
            raise
        return Sentence(lines, source, problem=str(error), layout=layout)


def _as_pair(given: Any) -> Sequence[Any]:
    return given if isinstance(given, tuple | list) and len(given) == 2 else (given, BLANK)


def _word(number: int, form: Any, tag: Any, tag_column: int) -> Row:
    word = bare_word(number, serialize_field(None) if form is None else str(form))
    word[tag_column] = str(tag)
    return word


def _check_pairs(pairs: list[Sequence[Any]], source: str) -> None:
    for number, pair in enumerate(pairs, 1):
        for value in pair:
            if not isinstance(value, str) or not value or _BREAKS_A_LINE.search(value):
                cause = (
                    "is not a word or a (word, tag) pair without tabs, line ends or lone surrogates"
                )
                raise error_at(source, number, f"{value!r:.40} {cause}")


def _layout_of(tokens: conllu.TokenList) -> Layout:
    """The standard fields, then any others that the tokens have, as from CoNLL-U Plus."""
    names = dict.fromkeys(name for token in tokens for name in token)
    own = [str(n).upper() for n in names if n not in DEFAULT_FIELDS and n not in _OTHER_NAMES]
    return Layout(tuple(dict.fromkeys([*STANDARD_NAMES, *own]))) if own else CONLL_U


def _lines_of(tokens: conllu.TokenList, layout: Layout) -> list[Row | str]:
    metadata = dict(tokens.metadata)
    if HEADER_KEY in metadata:
        metadata[HEADER_KEY] = " ".join(layout.names)
    lines: list[Row | str] = [
        comment_line(key, value)
        if value is not None
        else "# " + " ".join(encodable(str(key)).splitlines())
        for key, value in metadata.items()
    ]
    for token in tokens:
        lines.append([_field(token.get(name)) for name in DEFAULT_FIELDS])
        if layout.own_names:
            own = {str(name).upper(): value for name, value in token.items()}
            lines[-1] += [_field(own.get(name)) for name in layout.own_names]  # type: ignore[operator]
    return lines


def _field(value: Any) -> str:
    try:
        return serialize_field(value)
    except (ParseException, TypeError, IndexError):  # a structure that CoNLL-U has no form for
        return str(value) if value else BLANK


def _joined(lines: list[Row | str], source: str) -> list[str]:
    for number, line in enumerate(lines, 1):
        if not isinstance(line, str) and _BREAKS_A_LINE.search("".join(line)):
            raise error_at(source, number, "a field holds a tab, a line end or a lone surrogate")
    return [line if isinstance(line, str) else "\t".join(line) for line in lines]


def tokens_and_metadata(sentence: Sentence) -> tuple[list[conllu.Token], conllu.Metadata]:
    tokens, metadata = [], conllu.Metadata()
    names = [*DEFAULT_FIELDS, *map(str.lower, sentence.layout.own_names)]
    is_standard = len(names) == len(DEFAULT_FIELDS)
    for line in sentence.lines:
        if not isinstance(line, str):
            tokens.append((is_standard and _usual_token(line)) or _token(names, line))
        elif line.startswith("#"):
            key, equals, value = line[1:].partition("=")
            metadata[key.strip()] = value.strip() if equals else None
        else:
            tokens.append(_token(names, line.split("\t")))
    return tokens, metadata


def _usual_token(columns: Row) -> conllu.Token | None:
    """What `_token` gives for most words, without a reader call for each field."""
    number, form, lemma, upos, xpos, feats, head, deprel, deps, misc = columns
    if deps != BLANK or not (xpos and feats and misc and number in _NUMBERS and head in _NUMBERS):
        return None
    return conllu.Token(
        id=_NUMBERS[number],
        form=form,
        lemma=lemma,
        upos=upos,
        xpos=None if xpos == BLANK else xpos,
        feats=None if feats == BLANK else _pairs(feats).copy(),
        head=_NUMBERS[head],
        deprel=deprel,
        deps=None,
        misc=None if misc == BLANK else _pairs(misc).copy(),
    )


def _token(names: list[str], columns: list[str]) -> conllu.Token:
    """Field by field, since conllu's line parser would split a FORM that holds two spaces."""
    token = conllu.Token(zip(names, columns, strict=False))
    for index, name, read in _FIELD_READERS:
        try:
            token[name] = None if columns[index] == BLANK else read(columns, index)
        except (ParseException, IndexError):
            continue  # what conllu cannot read stays as it was written
    return token


def _read_pairs(columns: list[str], index: int) -> dict[str, str | None] | None:
    return _pairs(columns[index]).copy() if columns[index] else None


@lru_cache(maxsize=4_096)
def _pairs(field: str) -> dict[str, str | None]:
    """As conllu reads FEATS and MISC, except that a value keeps any `=` of its own."""
    parts = (part.partition("=") for part in field.split("|"))
    return {
        key: (None if value in (BLANK, "") else value) if equals else ""
        for key, equals, value in parts
        if key not in (BLANK, "")
    }


_READERS = DEFAULT_FIELD_PARSERS | {"feats": _read_pairs, "misc": _read_pairs}
_FIELD_READERS = [
    (i, name, _READERS[name]) for i, name in enumerate(DEFAULT_FIELDS) if name in _READERS
]
