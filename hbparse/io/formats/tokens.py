"""Text that is already split: a sentence a line, with spaces between its tokens."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from hbparse import limits
from hbparse.io.conll.document import Opening
from hbparse.io.formats.input_file import InputFile, Part, Reading
from hbparse.io.formats.whole_files import last_part
from hbparse.io.lines import LineBlock, line_blocks
from hbparse.pipeline.splitting.passages import BYTES_A_WORD

if TYPE_CHECKING:
    from hbparse.io.conll.batch import Batch


def read(file: InputFile, blocks: Iterator[str]) -> Iterator[Part]:
    opening, has_begun = Opening(), False
    for block in line_blocks(blocks, file.source, limits.LINE_CHARACTERS):
        opening.add_each(line for _, line in block.numbered_lines())
        contents, size = partial(_sentences, file, block, opening), len(block.text)
        yield Part(file, contents, size, size // BYTES_A_WORD, opening, has_begun)
        has_begun = has_begun or not block.text.isspace()
    yield last_part(file, has_begun)


def _sentences(
    file: InputFile, block: LineBlock, opening: Opening, reading: Reading
) -> Iterator["Batch"]:
    from hbparse.pipeline.splitting.pretokenised import (  # for a worker alone
        token_batch,
        token_lines,
    )

    pipeline, splitting, options = reading
    lines = token_lines(block.lines(), block.first_line, block.start, splitting.offsets)
    splitter = None
    if splitting.ranges:
        splitter = pipeline.in_language(options.language, opening).split.splitter
    batch = token_batch([*lines], file.source, file.skip_invalid, splitter)
    for header in batch.headers:
        header.document = file.document
    yield pipeline.with_languages(batch, options, opening)
