"""Sentences from text that is already split: a sentence a line, with spaces between its tokens."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hbparse import limits
from hbparse.conll.normal_form import composed
from hbparse.conll.reader import too_long
from hbparse.conll.sentence import Sentence
from hbparse.errors import error_at
from hbparse.files import BYTE_ORDER_MARK, whole_lines
from hbparse.text.boundaries import given_boundaries
from hbparse.text.characters import read_characters
from hbparse.text.rows import TokenTable
from hbparse.text.text_splitter import TextSplitter

_TOKEN = re.compile(r"\S+")


class Line(NamedTuple):
    number: int
    sent_id: int
    table: TokenTable


def token_lines(
    pieces: Iterable[str], source: str, offsets: bool, sent_ids: Iterator[int]
) -> Iterator[Line]:
    offset = 0
    for number, line in enumerate(whole_lines(pieces, source, limits.LINE_CHARACTERS), 1):
        text = line.removeprefix(BYTE_ORDER_MARK)  # on any line: files get concatenated
        offset += len(line) - len(text)
        if forms := composed(text).split():
            spans = (token.span() for token in _TOKEN.finditer(text))
            places = [(offset + start, offset + end) for start, end in spans] if offsets else None
            yield Line(number, next(sent_ids), TokenTable(forms, [True] * len(forms), places))
        offset += len(text)


def expand_multiword_tokens(lines: Sequence[Line], splitter: TextSplitter) -> None:
    forms = [form for line in lines for form in line.table.forms]
    characters = read_characters("\n\n".join(" ".join(line.table.forms) for line in lines))
    if not len(characters):
        return
    is_last = [i + 1 == len(x.table.forms) for x in lines for i in range(len(x.table.forms))]
    ends = np.cumsum([len(form) + 1 + last for form, last in zip(forms, is_last, strict=True)])
    edges = np.append(0, np.searchsorted(characters.starts, ends))
    found = given_boundaries(characters, splitter.logits(characters), edges[1:] - 1)
    words, first = splitter.multiword_tokens.words(characters, found, edges, forms), 0
    for line in lines:
        count = len(line.table.forms)
        line.table.words = {i: words[first + i] for i in range(count) if first + i in words}
        first += count


def as_sentence(line: Line, source: str, skip_invalid: bool) -> Sentence:
    lines = line.table.lines(0, len(line.table.forms), line.sent_id)
    sentence = Sentence(lines, source, line.number, is_plain_text=True)
    if len(sentence.words) <= limits.SENTENCE_WORDS:
        return sentence
    error = error_at(source, line.number, too_long(limits.SENTENCE_WORDS))
    if not skip_invalid:
        raise error
    return Sentence([*sentence.serialize().split("\n")[:-2]], source, line.number, str(error))
