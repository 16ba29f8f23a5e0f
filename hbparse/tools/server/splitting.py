"""Splitting requests' texts in steps that are short enough to take between others' turns."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.sentence import Sentence, numbered
from hbparse.io.formats.markup import reading_markup
from hbparse.pipeline.split_stage import SplitStage
from hbparse.pipeline.splitting.running import document_passages
from hbparse.pipeline.splitting.text_options import TextOptions

SHORT_TEXT = 2_000  # characters; such texts are split together
_SOURCE = "<text>"


class RawText(NamedTuple):
    text: str
    split: SplitStage
    options: TextOptions
    kind: str = "text"  # or a format with markup


def split_together(texts: Sequence[RawText]) -> list[list[Sentence]]:
    """Each text's sentences. The texts must share their splitter and options."""
    documents = [SourceDocument(index, _SOURCE, raw.text) for index, raw in enumerate(texts)]
    sentences: list[list[Sentence]] = [[] for _ in texts]
    for sentence in texts[0].split.texts(documents, texts[0].options):
        if sentence.words and sentence.document:
            sentences[sentence.document.id].append(sentence)
    return sentences


def split_lazily(raw: RawText) -> Iterator[Sentence | None]:
    """None follows each passage, so that the caller can pause."""
    yield from reading_markup(document := SourceDocument(None, _SOURCE), raw.text, raw.kind)
    numbers = count(1)
    for passage in document_passages(document, raw.options):
        sentences = raw.split.passages([passage], raw.options)
        yield from (numbered(sentence, numbers) for sentence in sentences if sentence.words)
        yield None
