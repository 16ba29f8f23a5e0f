"""Sentences from plain text: a sentence a line, or running English."""

import io
import logging
from collections.abc import Iterable, Iterator
from itertools import count

from hbparse import limits
from hbparse.conll.reader import read_conll, too_long
from hbparse.conll.sentence import BLANK, Sentence, Word, bare_word, comment_line
from hbparse.errors import HbparseError, error_at
from hbparse.files import StrPath, read_lines, source_name
from hbparse.model.lexicon import composed
from hbparse.text.english import Chunk, sentence_lengths, split_words

log = logging.getLogger(__name__)
_CHUNKS_AT_ONCE = 2_000  # a longer paragraph is split as it arrives
_USE_TOKENS = "split the text yourself, a sentence a line, and use --input tokens"

Lines = Iterable[tuple[int, str]]


def read_input(
    path: StrPath, kind: str, encoding: str, language: str | None, skip_invalid: bool = False
) -> Iterator[Sentence]:
    """`kind` is as for `--input`, and `language` is the model's."""
    if kind == "conllu":
        return read_conll(path, encoding, skip_invalid)
    lines, source = read_lines(path, encoding), source_name(path)
    if kind == "tokens":
        return _read_tokens(lines, source, skip_invalid)
    _require_english(language)
    return _read_text(lines, source, skip_invalid)


def read_text_string(text: str, language: str | None, skip_invalid: bool) -> Iterator[Sentence]:
    _require_english(language)
    lines = enumerate(io.StringIO(text.removeprefix("\ufeff"), newline=None), 1)
    return _read_text(lines, "<text>", skip_invalid)


def _require_english(language: str | None) -> None:
    if language is None:
        log.warning("text is split by English rules; if this model is not English, %s", _USE_TOKENS)
    elif language.lower().replace("_", "-").split("-")[0] not in ("en", "eng", "english"):
        raise HbparseError(
            f"only English text can be split, and this model's language is {language!r}; "
            + _USE_TOKENS
        )


def _read_tokens(lines: Lines, source: str, skip_invalid: bool) -> Iterator[Sentence]:
    ids = count(1)
    for number, line in lines:
        if forms := composed(line).split():
            yield _sentence([[form] for form in forms], next(ids), [], source, number, skip_invalid)


def _read_text(lines: Lines, source: str, skip_invalid: bool) -> Iterator[Sentence]:
    for sent_id, (chunks, starts_paragraph) in enumerate(_text_sentences(lines), 1):
        comments = ["# newpar"] if starts_paragraph else []
        yield _sentence(
            split_words(chunks), sent_id, comments, source, chunks[0].line, skip_invalid
        )


def _text_sentences(lines: Lines) -> Iterator[tuple[list[Chunk], bool]]:
    """A blank line ends a paragraph, and so a sentence; any other line break is just a space."""
    pending: list[Chunk] = []
    starts_paragraph, limit = True, _CHUNKS_AT_ONCE

    def finished(keep_last: bool) -> Iterator[tuple[list[Chunk], bool]]:
        nonlocal starts_paragraph
        lengths, start = sentence_lengths(pending), 0
        if keep_last and lengths[-1] <= limits.SENTENCE_WORDS:
            lengths.pop()  # it may go on in the next line
        for length in lengths:
            yield pending[start : start + length], starts_paragraph
            start, starts_paragraph = start + length, False
        del pending[:start]

    for number, line in lines:
        pending += (chunks := [Chunk(text, number) for text in composed(line).split()])
        if not chunks:
            yield from finished(keep_last=False)
            starts_paragraph, limit = True, _CHUNKS_AT_ONCE
        elif len(pending) > limit:
            yield from finished(keep_last=True)
            limit = len(pending) + _CHUNKS_AT_ONCE
    yield from finished(keep_last=False)


def _sentence(
    chunks: list[list[str]],
    sent_id: int,
    comments: list[str],
    source: str,
    line: int,
    skip_invalid: bool,
) -> Sentence:
    """Each of `chunks` holds words that have no space between them."""
    text = " ".join("".join(chunk) for chunk in chunks)
    lines: list[Word | str] = [
        *comments,
        comment_line("sent_id", sent_id),
        comment_line("text", text),
    ]
    numbers = count(1)
    for chunk in chunks:
        lines += [bare_word(next(numbers), form, "SpaceAfter=No") for form in chunk[:-1]]
        lines.append(bare_word(next(numbers), chunk[-1], BLANK))
    sentence = Sentence(lines, source, line, is_plain_text=True)
    if len(sentence.words) > limits.SENTENCE_WORDS:
        error = error_at(source, line, too_long(limits.SENTENCE_WORDS))
        if not skip_invalid:
            raise error
        return Sentence([*sentence.serialize().split("\n")[:-2]], source, line, str(error))
    return sentence
