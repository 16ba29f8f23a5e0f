"""A streaming reader for CoNLL-U and CoNLL-X."""

import re
from collections.abc import Iterable, Iterator

from hbparse import limits
from hbparse.conll.sentence import COLUMN_COUNT, FORM, ID, Sentence, Word
from hbparse.errors import HbparseError, error_at
from hbparse.files import StrPath, read_lines, source_name

_RANGE_OR_EMPTY_NODE = re.compile(r"[1-9][0-9]*-[1-9][0-9]*|(0|[1-9][0-9]*)\.[1-9][0-9]*")


def read_conll(
    path: StrPath, encoding: str = "utf-8", skip_invalid: bool = False
) -> Iterator[Sentence]:
    """Yield a file's sentences; with `skip_invalid`, bad ones too, with `problem` set."""
    source = source_name(path)
    for number, block in blocks(read_lines(path, encoding), source):
        try:
            yield parse_block(block, source, number)
        except HbparseError as error:
            if not skip_invalid:
                raise
            yield Sentence(list(block), source, number, problem=str(error))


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


def parse_block(block: list[str], source: str, start: int) -> Sentence:
    lines: list[Word | str] = []
    next_id = 1
    for line in block:
        if line[0] == "#":
            lines.append(line.rstrip("\t"))
            continue
        columns = line.split("\t")
        if len(columns) != COLUMN_COUNT:
            if len(columns) < COLUMN_COUNT or "".join(columns[COLUMN_COUNT:]).strip():
                raise error_at(source, start + len(lines), _wrong_columns(line))
            del columns[COLUMN_COUNT:]
        if columns[ID] == str(next_id):
            if not columns[FORM]:
                raise error_at(source, start + len(lines), "FORM is empty")
            if next_id > limits.SENTENCE_WORDS:
                raise error_at(source, start, too_long(limits.SENTENCE_WORDS))
            lines.append(columns)
            next_id += 1
        elif _RANGE_OR_EMPTY_NODE.fullmatch(columns[ID]):
            lines.append("\t".join(columns))
        else:
            hint = "; is a blank line missing above?" if columns[ID] == "1" else ""
            cause = f"expected ID {next_id}, found {columns[ID][:20]!r}{hint}"
            raise error_at(source, start + len(lines), cause)
    return Sentence(lines, source, start)


def too_long(limit: int) -> str:
    return f"the sentence is over the limit of {limit:,} words"


def _wrong_columns(line: str) -> str:
    found = len(line.rstrip("\t").split("\t"))
    expected = f"expected {COLUMN_COUNT} tab-separated columns"
    if found > 1:
        return f"{expected}, found {found}"
    fields = line.split()
    if len(fields) == COLUMN_COUNT and fields[0].isdigit() and "_" in fields:
        return f"{expected}, but these are separated by spaces"
    return f"{expected}, found no tab; to parse plain text, use --input text or --input tokens"
