"""A file's text as lines, or as blocks of whole lines. A line ends in LF, CR or both."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hbparse import limits
from hbparse.errors import error_at
from hbparse.io.files import BYTE_ORDER_MARK, StrPath, line_breaks, read_blocks, source_name

LINE_OF_TEXT = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")  # its group is without the ending
_LINE = re.compile(r"[^\r\n]++(?:\r\n?|\n)?|\r\n?|\n")


class LineBlock(NamedTuple):
    text: str
    first_line: int = 1
    start: int = 0  # in the file's text

    def lines(self) -> list[str]:
        """With their endings."""
        return _LINE.findall(self.text)

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        """Any line may have a byte-order mark, since files get concatenated."""
        return enumerate((x.removeprefix(BYTE_ORDER_MARK) for x in self.lines()), self.first_line)


def line_blocks(blocks: Iterable[str], source: str, limit: int) -> Iterator[LineBlock]:
    """`limit` is on a line's characters, and is more than a block has."""
    held, size, number, start = list[str](), 0, 1, 0
    for block in blocks:
        end = max(block.rfind("\n"), block.rfind("\r")) + 1
        first = _LINE.match(block) if size + len(block) > limit else None
        if first and size + len(first[0].rstrip("\r\n")) > limit:
            raise error_at(source, number, f"the line is over the limit of {limit:,} characters")
        if end:
            yield LineBlock(text := "".join([*held, block[:end]]), number, start)
            held, size, number, start = [], 0, number + line_breaks(text), start + len(text)
        held.append(block[end:])
        size += len(held[-1])
    if size:
        yield LineBlock("".join(held), number, start)


def read_lines(
    path: StrPath, encoding: str = "utf-8", strict: bool = True
) -> Iterator[tuple[int, str]]:
    """Yield (line number, line without its ending). Unless `strict`, bad bytes come through."""
    blocks = read_blocks(path, encoding, strict)
    for block in line_blocks(blocks, source_name(path), limits.LINE_CHARACTERS):
        yield from ((number, line.rstrip("\r\n")) for number, line in block.numbered_lines())
