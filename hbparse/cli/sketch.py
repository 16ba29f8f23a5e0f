"""`hbparse sketch`."""

from typing import Any

import click

from hbparse.cli import corpus_commands
from hbparse.cli.corpus_commands import PAGE_ENDINGS, ROW_ENDINGS, running, searched_in, style_of

_ENDINGS = {**ROW_ENDINGS, **PAGE_ENDINGS}


@click.command()
@click.argument("lemma")
@click.option("--upos", metavar="TAG", help="Only where the lemma has this tag, as in NOUN.")
@corpus_commands.compare
@corpus_commands.between
@click.option(
    "--top",
    type=click.IntRange(min=1),
    default=10,
    metavar="N",
    help="Collocates of each relation, in text or on a page. JSON and tables have all.",
)
@corpus_commands.corpus_flags(_ENDINGS, without=["entities"])
def sketch(lemma: str, upos: str | None, top: int, **settings: Any) -> None:
    """List the words that go with a word, in each relation.

    \b
    hbparse sketch bridge articles/ -o bridge.html
    """
    from hbparse.io.formats.json_lines_output import json_line
    from hbparse.tools.findings.sketch_reports import sketch_table, sketch_text
    from hbparse.tools.findings.sketches import Sketcher

    style, sketcher = style_of(settings, _ENDINGS), Sketcher(lemma, upos, settings)
    with running(settings) as run:
        found = sketcher.sketch(run.corpus)
        if style == "text":
            run.write(sketch_text(found, top))
        elif style == "html":
            from hbparse.tools.findings.sketch_page import sketch_page

            run.write(sketch_page(found, top, searched_in(settings)))
        elif style == "jsonl":
            run.write(json_line(collocate.row()) for collocate in found.collocates)
        else:
            from hbparse.io.formats.plain_tables import write_table

            write_table(run.stream, style, *sketch_table(found))
