"""CSV that a spreadsheet opens rightly, and in which no text is taken for a formula."""

import csv
import io
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hbparse.io.files import BYTE_ORDER_MARK
from hbparse.pipeline.batching import chunks

log = logging.getLogger(__name__)

_LONGEST_CELL, _MOST_ROWS = 32_767, 1_048_576  # Excel's limits
_MAY_RUN = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_ROWS_AT_ONCE = 1_000


def csv_text(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> Iterator[str]:
    """With the byte-order mark, without which Excel does not read UTF-8."""
    yield BYTE_ORDER_MARK + _lines([header])
    count = 1
    for some in chunks(rows, _ROWS_AT_ONCE, weigh=lambda row: 1):
        yield _lines(some)
        count += len(some)
    if count > _MOST_ROWS:
        log.warning("Excel shows only %s of these %s rows", f"{_MOST_ROWS:,}", f"{count:,}")


def _lines(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(x) if type(x) is str else x for x in row] for row in rows)
    return text.getvalue()


def _cell(text: str) -> str:
    """Excel would break the row at a cell that is too long for it."""
    text = f"'{text}" if _MAY_RUN.match(text) else text
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"
