"""CSV that a spreadsheet opens rightly, and in which no text is taken for a formula."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any

from hbparse.io.files import BYTE_ORDER_MARK
from hbparse.pipeline.batching import chunks

log = logging.getLogger(__name__)

_LONGEST_CELL, _MOST_ROWS = 32_767, 1_048_576  # Excel's limits
_MAY_RUN = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_ROWS_AT_ONCE = 1_000


def csv_text(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> Iterator[str]:
    yield csv_header(header)
    count = 0
    for some in chunks(rows, _ROWS_AT_ONCE, weigh=lambda row: 1):
        yield "".join(_lines(some))
        count += len(some)
    warn_of_rows(count)


def csv_header(names: Sequence[str]) -> str:
    """With the byte-order mark, without which Excel does not read UTF-8."""
    return BYTE_ORDER_MARK + _lines([names])[0]


def csv_cells(values: Iterable[Any]) -> list[str]:
    """Each with a comma after it."""
    return [line[: -len("\r\n")] for line in _lines((value, None) for value in values)]


def warn_of_rows(count: int) -> None:
    """`count` is without the header."""
    if count >= _MOST_ROWS:
        log.warning("Excel shows only %s of these %s rows", f"{_MOST_ROWS:,}", f"{count + 1:,}")


def _lines(rows: Iterable[Iterable[Any]]) -> list[str]:
    lines: list[str] = []
    writer = csv.writer(SimpleNamespace(write=lines.append))
    writer.writerows([_cell(x) if type(x) is str else x for x in row] for row in rows)
    return lines


def _cell(text: str) -> str:
    """Excel would break the row at a cell that is too long for it."""
    text = f"'{text}" if _MAY_RUN.match(text) else text
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"
