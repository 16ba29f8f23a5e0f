"""Markdown that would cost its parser far more than its length, found before the parser starts."""

import re

from hbparse import limits
from hbparse.errors import error_at

# Of a block that holds others: a quote, a list's item, a definition or a footnote.
_OPENING = r"(?:>|[-+*:][ \t]|\d{1,9}[.)][ \t]|\[\^[^]\n]{1,999}\]:)"
_TOO_DEEP = re.compile(rf"(?>  |\t| ?{_OPENING}){{{limits.MARKDOWN_DEPTH}}}[ \t]*{_OPENING}")


def check_limits(text: str, source: str, first_line: int) -> None:
    """Each line costs time for every block that it is in, and a short row is filled with cells."""
    columns, spare_cells = 0, len(text) + limits.MARKDOWN_SPARE_CELLS
    for number, line in enumerate(text.split("\n"), first_line):
        if len(line) > limits.MARKDOWN_DEPTH and _TOO_DEEP.match(line):
            limit = f"the limit of {limits.MARKDOWN_DEPTH:,} levels"
            raise error_at(source, number, f"quotes and lists are nested past {limit}")
        if not line.strip(" \t\r>|:-"):
            # Under a table's header, or else blank, which ends the table.
            columns = max(columns, line.count("|") + 1) if line.strip(" \t\r>") else 0
        if (spare_cells := spare_cells - columns) < 0:
            limit = f"the limit of {limits.MARKDOWN_SPARE_CELLS:,} cells"
            raise error_at(source, number, f"the rows of tables are too short, by over {limit}")
