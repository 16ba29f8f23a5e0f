"""A document a line."""

from collections.abc import Iterator

from hbparse.io.formats.input_file import InputFile, Part
from hbparse.io.formats.records import Records, record_blocks, record_parts, undecodable
from hbparse.io.lines import LineBlock


def read(file: InputFile, blocks: Iterator[str]) -> Iterator[Part]:
    return record_parts(file, _records, ((b, len(b.text)) for b in record_blocks(file, blocks)))


def _records(file: InputFile, block: LineBlock) -> Records:
    for number, line in block.numbered_lines():
        yield number, undecodable(line, file, number) or {file.text_field: line.rstrip("\r\n")}
