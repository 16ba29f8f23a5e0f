"""A streaming reader for CoNLL-U, CoNLL-U Plus and CoNLL-X."""

import re
from collections.abc import Iterable, Iterator

from hbparse import limits
from hbparse.errors import HbparseError, error_at
from hbparse.io.conll.layout import (
    CONLL_U,
    FORM,
    HEADER_KEY,
    ID,
    SHORT_CONLL_X,
    Layout,
    named_layout,
)
from hbparse.io.conll.sentence import Row, Sentence, comment_key
from hbparse.io.files import StrPath, source_name
from hbparse.io.lines import read_lines

RANGE_OR_EMPTY_NODE = re.compile(r"[1-9][0-9]*-[1-9][0-9]*|(0|[1-9][0-9]*)\.[1-9][0-9]*")
IDS = list(map(str, range(limits.SENTENCE_WORDS + 2)))


def read_conll(
    path: StrPath, encoding: str = "utf-8", skip_invalid: bool = False
) -> Iterator[Sentence]:
    """Yield a file's sentences; with `skip_invalid`, bad ones too, with `problem` set."""
    return sentences_of(read_lines(path, encoding), source_name(path), skip_invalid)


def sentences_of(
    lines: Iterable[tuple[int, str]], source: str, skip_invalid: bool = False
) -> Iterator[Sentence]:
    return sentences_in(blocks(lines, source), source, skip_invalid)


def sentences_in(
    numbered_blocks: Iterable[tuple[int, list[str]]],
    source: str,
    skip_invalid: bool,
    layout: Layout | None = None,
) -> Iterator[Sentence]:
    """`layout` is that of an earlier header, where the blocks do not start the file."""
    for number, block in numbered_blocks:
        layout = _declared_layout(block, source, number) or layout
        try:
            sentence = parse_block(block, source, number, layout or _plain_layout(block))
        except HbparseError as error:
            if not skip_invalid:
                raise
            sentence = Sentence(list(block), source, number, problem=str(error))
        if sentence.words:
            layout = sentence.layout
        yield sentence


def blocks(lines: Iterable[tuple[int, str]], source: str) -> Iterator[tuple[int, list[str]]]:
    """Yield (first line number, lines) for each run of lines that are not blank."""
    block: list[str] = []
    start = size = 0
    for number, line in lines:
        if line and not line.isspace():
            if not block:
                start, size = number, 0
            block.append(line)
            size += len(line) + 1
            if size > limits.SENTENCE_CHARACTERS:
                parse_block(block[:100], source, start)  # a more telling error, if there is one
                cause = f"no blank line within the limit of {limits.SENTENCE_CHARACTERS:,}"
                raise error_at(source, start, f"{cause} characters a sentence")
        elif block:
            yield start, block
            block = []
    if block:
        yield start, block


def _declared_layout(block: list[str], source: str, start: int) -> Layout | None:
    """A header holds until the next one, as files get concatenated."""
    for number, line in enumerate(block, start):
        if line[0] != "#":
            break
        if HEADER_KEY in line and comment_key(line) == HEADER_KEY:
            try:
                return named_layout(line.partition("=")[2])
            except ValueError as error:
                raise error_at(source, number, str(error)) from None
    return None


def _plain_layout(block: list[str]) -> Layout:
    """Without a header, a file's first sentence shows whether it has ten columns or eight."""
    widths = {line.rstrip("\t").count("\t") + 1 for line in block if line[0] != "#"}
    return SHORT_CONLL_X if widths == {len(SHORT_CONLL_X.names)} else CONLL_U


def parse_block(block: list[str], source: str, start: int, layout: Layout = CONLL_U) -> Sentence:
    lines: list[Row | str] = []
    next_id, width = 1, len(layout.names)
    for line in block:
        if line[0] == "#":
            lines.append(line.rstrip("\t"))
            continue
        columns = line.split("\t")
        if len(columns) != width:
            if len(columns) < width or "".join(columns[width:]).strip():
                raise error_at(source, start + len(lines), _wrong_columns(line, width))
            del columns[width:]
        if layout is not CONLL_U:
            columns = layout.read(columns)
        if columns[ID] == IDS[next_id]:
            if not columns[FORM]:
                raise error_at(source, start + len(lines), "FORM is empty")
            if next_id > limits.SENTENCE_WORDS:
                raise error_at(source, start, too_long(limits.SENTENCE_WORDS))
            lines.append(columns)
            next_id += 1
        elif RANGE_OR_EMPTY_NODE.fullmatch(columns[ID]):
            lines.append("\t".join(columns))
        else:
            hint = "; is a blank line missing above?" if columns[ID] == "1" else ""
            cause = f"expected ID {next_id}, found {columns[ID][:20]!r}{hint}"
            raise error_at(source, start + len(lines), cause)
    return Sentence(lines, source, start, layout=layout)


def too_long(limit: int) -> str:
    return f"the sentence is over the limit of {limit:,} words"


def _wrong_columns(line: str, width: int) -> str:
    found = len(line.rstrip("\t").split("\t"))
    expected = f"expected {width} tab-separated columns"
    if found > 1:
        return f"{expected}, found {found}"
    fields = line.split()
    if len(fields) == width and fields[0].isdigit() and "_" in fields:
        return f"{expected}, but these are separated by spaces"
    return f"{expected}, found no tab; plain text is for `hbparse parse --input text`"
