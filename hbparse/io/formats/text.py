"""Running text, in which a file is a document."""

from collections.abc import Iterator
from functools import partial

from hbparse.io.conll.document import Opening
from hbparse.io.formats.input_file import InputFile, Part, Reading
from hbparse.pipeline.splitting.passages import BYTES_A_WORD, Passage, passages_of


def read(file: InputFile, blocks: Iterator[str]) -> Iterator[Part]:
    file.document.opening = opening = Opening()
    for passage in passages_of(file.document, blocks):
        opening.add(passage.text, is_last=passage.ends_document)
        has_begun = bool(passage.opening.lstrip() or passage.recent.lstrip())
        size = passage.size
        yield Part(file, partial(_alone, passage), size, size // BYTES_A_WORD, opening, has_begun)


def _alone(passage: Passage, reading: Reading) -> list[Passage]:
    return [passage]
