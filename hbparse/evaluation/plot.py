"""Accuracy against work, for `hbparse compare --plot`."""

import io
import os
from itertools import cycle, groupby
from typing import TYPE_CHECKING

from hbparse.errors import HbparseError, missing_extra
from hbparse.evaluation.compare import Row
from hbparse.io.files import StrPath
from hbparse.io.writing import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = ("png", "svg", "pdf")


def new_figure(path: StrPath) -> "Figure":
    """Call this before the work: it fails if the figure could not be made."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise missing_extra("--plot", "matplotlib", "plot") from None
    if _format(path) not in _FORMATS:
        raise HbparseError(f"cannot plot to {path}: the name must end in .{', .'.join(_FORMATS)}")
    return Figure(figsize=(8.5, 4.4), layout="constrained")


def save_figure(figure: "Figure", path: StrPath) -> None:
    image = io.BytesIO()
    figure.savefig(image, format=_format(path), dpi=110)
    with write_whole(path) as stream:
        stream.write(image.getvalue())


def _format(path: StrPath) -> str:
    return os.path.splitext(path)[1][1:].lower()


def plot_decoders(figure: "Figure", rows: list[Row], title: str) -> None:
    """Graph decoders make no predictions, so they are level lines."""
    axes = figure.subplots()
    for number, row in enumerate(row for row in rows if row.predictions is None):
        axes.axhline(row.las, label=row.decoder, color=f"C{number}", linestyle=":", linewidth=1.2)
    searches = groupby((r for r in rows if r.predictions is not None), lambda row: row.decoder)
    for number, ((name, family), marker) in enumerate(zip(searches, cycle("*osD^vP<>X"))):
        points, colour = list(family), f"C{number}"
        places = [(row.predictions or 0.0, row.las) for row in points]
        axes.plot(*zip(*places, strict=True), marker=marker, label=name, color=colour)
        for row, place in zip(points, places, strict=True):
            text = str(row.b or "")
            axes.annotate(text, place, (4, -10), textcoords="offset points", color=colour, size=7)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="predictions a sentence (points are marked with b)", ylabel="LAS")
    axes.set_title(title, parse_math=False)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper", fontsize=9)
