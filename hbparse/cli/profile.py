"""`hbparse profile`."""

from typing import Any

import click

from hbparse.cli.corpus_commands import ROW_ENDINGS, corpus_flags, running, style_of


@click.command()
@click.option(
    "--group-by",
    multiple=True,
    metavar="KEY",
    help="A row for each value of this, as in folder or author. May be repeated.",
)
@corpus_flags(ROW_ENDINGS, without=["entities", "enhanced"])
def profile(**settings: Any) -> None:
    """Measure each document's length, syntax and vocabulary.

    \b
    hbparse profile essays/ -o essays.csv

    Text shows the main measures. JSON and tables have all of them.
    """
    from hbparse.io.formats.json_lines_output import json_line
    from hbparse.io.formats.plain_tables import write_records
    from hbparse.tools.findings.profile_text import profile_text
    from hbparse.tools.findings.profiles import Profiler

    style, profiler = style_of(settings, ROW_ENDINGS), Profiler(settings)
    with running(settings) as run:
        rows, names = profiler.rows(run.corpus), profiler.first_columns
        if style in ("text", "jsonl"):
            run.write(profile_text(rows, names) if style == "text" else map(json_line, rows))
        else:
            write_records(run.stream, style, names, rows)
