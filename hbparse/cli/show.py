"""`hbparse show`."""

import os
from collections.abc import Iterable, Iterator

import click

from hbparse.cli import flags
from hbparse.cli.formats import picture_format
from hbparse.conll.layout import FORM
from hbparse.conll.reader import read_conll
from hbparse.conll.sentence import Sentence
from hbparse.drawing.diagram import DOUBT, Diagram, diagram_of
from hbparse.writing import check_writable, write_whole

_FORMATS = ("text", "svg", "html")


@click.command()
@flags.input_file
@flags.output_file
@click.option(
    "--format",
    "kind",
    type=click.Choice(_FORMATS),
    help="[default: by the name given to -o, else text]",
)
@click.option("--gold", metavar="FILE", help="Mark the arcs that differ from this file's.")
@click.option("--doubt", default=DOUBT, help="Mark arcs whose ArcProb (parse --scores) is lower.")
@flags.encoding
def show(
    source: str, output: str, kind: str | None, gold: str | None, doubt: float, encoding: str
) -> None:
    """Draw the trees of a CoNLL file, in the terminal or as SVG or HTML."""
    from hbparse.drawing.svg import draw_html, draw_svg
    from hbparse.drawing.terminal import draw_text

    check_writable(output, spare=[source, gold])
    kind = picture_format(output, _FORMATS, kind)
    truths = None if gold is None else (s for s in read_conll(gold, encoding) if s.words)
    diagrams = _diagrams(read_conll(source, encoding), truths, doubt)
    with write_whole(output) as stream:
        pieces: Iterable[str]
        if kind == "svg":
            pieces = [draw_svg(diagrams)]
        elif kind == "html":
            pieces = draw_html(diagrams)
        else:
            colour = stream.isatty() and not os.environ.get("NO_COLOR")
            pieces = (draw_text(diagram, colour) for diagram in diagrams)
        for piece in pieces:
            stream.write(piece.encode())
            stream.flush()


def _diagrams(
    sentences: Iterable[Sentence], truths: Iterator[Sentence] | None, doubt: float
) -> Iterator[Diagram]:
    truth = None
    for sentence in sentences:
        if not sentence.words:
            continue
        if truths is not None:
            if sentence.comment("hbparse_rank") in (None, "1"):  # an n-best list shares its gold
                truth = next(truths, None)
            if truth is None:
                raise sentence.error("the gold file ends before this sentence")
            if truth.column(FORM) != sentence.column(FORM):
                raise sentence.error(f"the words differ from {truth.source}:{truth.line_number}")
        yield diagram_of(sentence, truth, doubt)
