"""A row of findings as a line of JSON, as the cells of a table, or in columns on a screen."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

from hbparse.io.conll.layout import BLANK
from hbparse.io.formats.field_values import as_text
from hbparse.io.printable import printable


def flat_cells(row: Mapping[str, Any]) -> list[Any]:
    """A list gives a cell for each of its values, and so does a dictionary."""
    cells: list[Any] = []
    for value in row.values():
        many = [*value.values()] if isinstance(value, dict) else value
        cells += many if isinstance(many, list) else [value]
    return cells


def shown(value: Any) -> str:
    return BLANK if value is None else printable(as_text(value))


def figure(value: float | None, decimals: int = 2) -> str:
    if value is None or isinstance(value, int):
        return shown(value)
    return f"{value:z.{decimals}f}"


def aligned(rows: Sequence[Sequence[str]], texts: Container[int]) -> Iterator[str]:
    """The columns whose indices are in `texts` go to the left, and the others to the right."""
    columns = []
    for index, cells in enumerate(map(list, zip(*rows, strict=True))):
        width = max(map(len, cells))
        if index in texts and not all(map(str.isascii, cells)):
            from hbparse.tools.drawing.terminal import padded  # slow to import

            columns.append(padded(cells))
        else:
            columns.append([x.ljust(width) if index in texts else x.rjust(width) for x in cells])
    return ("  ".join(cells).rstrip() + "\n" for cells in zip(*columns, strict=True))
