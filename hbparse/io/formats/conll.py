"""CoNLL files as input: to be parsed, or already parsed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING

from hbparse.errors import HbparseError
from hbparse.io.conll.blanks import filled_columns, with_file_columns
from hbparse.io.conll.document import Opening
from hbparse.io.conll.layout import CONLL_U, FEATS, FORM, LEMMA, SHORT_CONLL_X
from hbparse.io.conll.reader import read_conll
from hbparse.io.conll.sentence import Sentence
from hbparse.io.files import is_regular_file, read_blocks
from hbparse.io.formats.conll_parts import ConllBlock, conll_blocks, in_documents
from hbparse.io.formats.input_file import InputFile, Part, Reading
from hbparse.io.formats.whole_files import last_part

if TYPE_CHECKING:
    from hbparse.io.conll.batch import Batch

_TAG_COLUMNS = frozenset(range(LEMMA, FEATS + 1))
_TEXT_COMMENT = re.compile(r"# text = (.*)")
_SENTENCE = re.compile(r"(?:.+\n?)+")


def read(file: InputFile, blocks: Iterator[str]) -> Iterator[Part]:
    filled, has_begun = frozenset[int](), False
    is_scanned = is_regular_file(
        file.path
    )  # a stream cannot be read twice, so is judged as it comes
    if is_scanned:
        filled = _filled_anywhere(file)
    for block, opening in with_openings(conll_blocks(file, blocks)):
        contents, text = partial(_sentences, file, block, opening, filled), block.text
        yield Part(file, contents, len(text), text.count("\n"), opening, has_begun)
        has_begun = has_begun or not text.isspace()
        filled = filled if is_scanned else _filled_by(block, filled)
    yield last_part(file, has_begun)


def read_parsed(file: InputFile) -> Iterator[Sentence]:
    return in_documents(read_conll(file.path, file.encoding, file.skip_invalid), file.document)


def with_openings(blocks: Iterator[ConllBlock]) -> Iterator[tuple[ConllBlock, Opening]]:
    """Cut at each `# newdoc`, each with the opening of its document."""
    of_file = Opening()
    of_document = Opening(outer=of_file)
    for is_new, block in (pair for whole in blocks for pair in whole.documents()):
        if is_new:
            of_document.end()
            of_document = Opening(outer=of_file)
        for opening in (of_file, of_document):
            opening.add_each(_texts(block))
        yield block, of_document


def _texts(block: ConllBlock) -> Iterator[str]:
    """Of its sentences, without reading them."""
    before = (block.layout or CONLL_U).indices.index(FORM)
    for sentence in _SENTENCE.finditer(block.text):
        comment = _TEXT_COMMENT.search(sentence[0])
        yield comment[1] if comment else " ".join(_cell(before).findall(sentence[0]))


@cache
def _cell(before: int) -> re.Pattern[str]:
    return re.compile(rf"^(?!#)(?:[^\t\n]*+\t){{{before}}}([^\t\n]*)", re.MULTILINE)


def _sentences(
    file: InputFile, block: ConllBlock, opening: Opening, filled: frozenset[int], reading: Reading
) -> Iterator["Batch"]:
    from hbparse.io.conll.batch import Batch  # for a worker alone

    batch = Batch.of([*with_file_columns(block.rows(), filled)])
    for header in batch.headers:
        header.document = file.document
    yield reading.pipeline.with_languages(batch, reading.options, opening)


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
