"""Plain-text tables."""

from collections.abc import Sequence

from hbparse.io.printable import printable


def table(rows: Sequence[Sequence[object]]) -> str:
    """The first column is aligned left and the others right; floats get two decimals."""
    cells = [
        [f"{v:.2f}" if isinstance(v, float) else printable(str(v)) for v in row] for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in cells
    )


def text_table(rows: Sequence[Sequence[str]]) -> str:
    """Every column is aligned left, by its width on a screen."""
    from hbparse.tools.drawing.terminal import padded

    columns = [padded(list(map(printable, column))) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))
