"""Sentences from text that is already split: a sentence a line, with spaces between its tokens."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from hbparse import limits
from hbparse.errors import error_at
from hbparse.io.conll.batch import Batch, bounds_of
from hbparse.io.conll.normal_form import composed
from hbparse.io.conll.reader import too_long
from hbparse.io.conll.sentence import UNNUMBERED, Sentence
from hbparse.io.conll.string_column import StringColumn
from hbparse.io.files import BYTE_ORDER_MARK
from hbparse.pipeline.splitting.boundaries import given_boundaries
from hbparse.pipeline.splitting.characters import read_characters
from hbparse.pipeline.splitting.text_splitter import TextSplitter
from hbparse.pipeline.splitting.token_table import TokenTable

_TOKEN = re.compile(r"\S+")


class Line(NamedTuple):
    number: int
    sent_id: int | str
    forms: list[str]
    spaces: list[bool]  # is there one after it?
    spans: Sequence[tuple[int, int]] = ()  # in the document, if they are to be written


def token_lines(lines: Iterable[str], first: int, offset: int, offsets: bool) -> Iterator[Line]:
    """They have their endings, and start at that line and offset of their document."""
    for number, line in enumerate(lines, first):
        text = line.removeprefix(BYTE_ORDER_MARK)  # on any line: files get concatenated
        offset += len(line) - len(text)
        if forms := composed(text).split():
            found = map(re.Match.span, _TOKEN.finditer(text) if offsets else ())
            spans = [(offset + start, offset + end) for start, end in found]
            yield Line(number, UNNUMBERED, forms, [True] * len(forms), spans)
        offset += len(text)


def token_batch(
    lines: Sequence[Line], source: str, skip_invalid: bool, splitter: TextSplitter | None = None
) -> Batch:
    """With a splitter, multiword tokens get their words."""
    if not lines:
        return Batch.of([])
    forms = StringColumn.of([*chain.from_iterable(line.forms for line in lines)])
    spaces = np.fromiter(chain.from_iterable(line.spaces for line in lines), np.bool_)
    spans = np.array([span for line in lines for span in line.spans]) if lines[0].spans else None
    table = TokenTable(bounds_of([len(line.forms) for line in lines]), forms, spaces, spans, {})
    if splitter:
        table.words = _multiword_tokens(lines, table, splitter)
    comments = (
        [f"# sent_id = {line.sent_id}", f"# text = {text}"]
        for line, text in zip(lines, table.texts(), strict=True)
    )
    batch = table.batch(
        [Sentence([*next(comments)], source, x.number, is_plain_text=True) for x in lines]
    )
    for index in np.flatnonzero(batch.lengths > limits.SENTENCE_WORDS).tolist():
        error = error_at(source, lines[index].number, too_long(limits.SENTENCE_WORDS))
        if not skip_invalid:
            raise error
        batch.headers[index].problem = str(error)
    return batch


def _multiword_tokens(
    lines: Sequence[Line], table: TokenTable, splitter: TextSplitter
) -> dict[int, list[str]]:
    characters = read_characters("\n\n".join(" ".join(line.forms) for line in lines))
    if not len(characters):
        return {}
    sizes = table.forms.evaluate(len, np.int64) + 1  # with the gap after it
    sizes[table.bounds[1:] - 1] += 1
    edges = np.searchsorted(characters.starts, bounds_of(sizes))
    found = given_boundaries(characters, splitter.logits(characters), edges[1:] - 1)
    return splitter.multiword_tokens.words(characters, found, edges, table.forms)
