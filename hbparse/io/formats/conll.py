"""CoNLL files as input: to be parsed, or already parsed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING

from hbparse.errors import HbparseError
from hbparse.io.conll.blanks import filled_columns, tell_file_columns
from hbparse.io.conll.layout import CONLL_U, FEATS, LEMMA, SHORT_CONLL_X
from hbparse.io.conll.sentence import Sentence
from hbparse.io.files import is_regular_file, read_blocks
from hbparse.io.formats.conll_openings import OpenedBlock, tell_languages, with_openings
from hbparse.io.formats.conll_parts import (
    ConllBlock,
    conll_blocks,
    in_documents,
)
from hbparse.io.formats.input_file import InputFile, Part, Reading
from hbparse.io.formats.whole_files import last_part

if TYPE_CHECKING:
    from hbparse.io.conll.batch import Batch
    from hbparse.io.conll.column_reader import ScannedText

_TAG_COLUMNS = frozenset(range(LEMMA, FEATS + 1))


def read(file: InputFile, blocks: Iterator[str]) -> Iterator[Part]:
    is_seen_whole = is_regular_file(file.path)  # a stream is judged as it comes
    filled, has_begun = _filled_anywhere(file) if is_seen_whole else frozenset[int](), False
    for opened in with_openings(conll_blocks(file, blocks)):
        contents, text = partial(_sentences, file, opened, filled), opened.block.text
        yield Part(file, contents, len(text), text.count("\n"), opened.last, has_begun)
        has_begun = has_begun or not text.isspace()
        filled = filled if is_seen_whole else _filled_by(opened.block, filled)
    yield last_part(file, has_begun)


def read_parsed(file: InputFile) -> Iterator["Sentence | ScannedText"]:
    """Sentences that know their documents: many at a time where that is quicker."""
    document = file.document
    for block in conll_blocks(file, read_blocks(file.path, file.encoding), joins=True):
        if scanned := block.scanned():
            scanned.first_document = document
            document = scanned.last_document or document
            yield scanned
        else:
            for sentence in in_documents(block.rows(), document):
                document = sentence.document or document
                yield sentence


def _sentences(
    file: InputFile, opened: OpenedBlock, filled: frozenset[int], reading: Reading
) -> Iterator["Batch"]:
    from hbparse.io.conll.batch import Batch  # for a worker alone

    scanned = opened.block.scanned()
    batch = scanned.batch() if scanned else Batch.of([*opened.block.rows()])
    tell_file_columns(batch, filled)
    for header in batch.headers:
        header.document = file.document
    tell_languages(batch, opened.openings(batch.headers), reading)
    yield batch


def _filled_anywhere(file: InputFile) -> frozenset[int]:
    filled = frozenset[int]()
    with suppress(HbparseError):  # it is raised when its place is reached
        for block in conll_blocks(file, read_blocks(file.path, file.encoding)):
            if (filled := _filled_by(block, filled)) >= _TAG_COLUMNS:
                break
    return filled


def _filled_by(block: ConllBlock, filled: frozenset[int]) -> frozenset[int]:
    """The columns that have had a value by its end. Most blocks add none, and are not read."""
    is_plain = block.layout in (CONLL_U, SHORT_CONLL_X)
    if filled >= _TAG_COLUMNS or (is_plain and not _new_value(filled).search(f"\n{block.text}")):
        return filled
    return filled | filled_columns(block._replace(skip_invalid=True).rows(), _TAG_COLUMNS)


@cache
def _new_value(filled: frozenset[int]) -> re.Pattern[str]:
    cells = (r"[^\t\n]*+\t" if column in filled else r"_?\t" for column in sorted(_TAG_COLUMNS))
    return re.compile(rf"\n\d++\t[^\t\n]*+\t(?!{''.join(cells)})")
