"""`hbparse find`."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import click

from hbparse.cli import corpus_commands
from hbparse.cli.corpus_commands import PAGE_ENDINGS, ROW_ENDINGS, running, searched_in, style_of
from hbparse.errors import HbparseError
from hbparse.io.formats.folders import Inputs
from hbparse.io.formats.registry import OUTPUT_ENDINGS, TABLE_ENDINGS
from hbparse.tools.find.matcher import Matcher
from hbparse.tools.find.reports import Count, report_in
from hbparse.tools.find.search import search

_ENDINGS = {**ROW_ENDINGS, "conllu": OUTPUT_ENDINGS["conllu"], **PAGE_ENDINGS}


@click.command()
@click.argument("pattern")
@click.option("--count", is_flag=True, help="Print only the number of matches.")
@click.option(
    "--group-by",
    multiple=True,
    metavar="KEY",
    help="Count the matches by this, as in V.lemma, folder or author. May be repeated.",
)
@corpus_commands.compare
@corpus_commands.between
@click.option("--min-confidence", type=float, metavar="P", help="Leave out less sure matches.")
@corpus_commands.corpus_flags(_ENDINGS)
def find(pattern: str, count: bool, min_confidence: float | None, **settings: Any) -> None:
    """Search trees, or raw documents, with a request in Grew's language.

    \b
    hbparse find 'pattern { V [lemma="buy"]; V -[obj]-> O }' articles/
    """
    matcher, style = Matcher(pattern, min_confidence), style_of(settings, _ENDINGS)
    is_grouped = any(settings[name] for name in ("group_by", "compare", "between"))
    settings["scores"] = min_confidence is not None or not (count or is_grouped)
    settings["enhanced"] |= matcher.request.needs_deps
    if is_grouped:
        return _write_groups(matcher, style, settings)
    if style in TABLE_ENDINGS and not count:
        return _write_rows(matcher, style, settings)
    if settings["metadata"]:
        raise HbparseError("--metadata needs --group-by, --compare, --json or a table to write")
    request = matcher.request
    report = Count(request) if count else report_in(style, request, pattern, searched_in(settings))
    with running(settings) as run:
        texts = report.text(search(run.corpus, matcher, report))
        is_trees = style == "conllu" and not count
        return run.write(_as_output(texts, run.inputs, settings["output"]) if is_trees else texts)


def _as_output(trees: Iterator[str], inputs: Inputs, output: str) -> Iterator[str]:
    for first in islice(trees, 1):
        yield inputs.as_output(first.encode(errors="backslashreplace"), output).decode()
    yield from trees


def _write_rows(matcher: Matcher, style: str, settings: dict[str, Any]) -> None:
    from hbparse.io.formats.plain_tables import write_records
    from hbparse.tools.findings.match_rows import MatchLines, MatchTable
    from hbparse.tools.findings.metadata import metadata_in

    report = (MatchLines if style == "jsonl" else MatchTable)(
        matcher.request, metadata_in(settings)
    )
    with running(settings) as run:
        rows = report.rows(search(run.corpus, matcher, report))
        if style == "jsonl":
            run.write(rows)
        else:
            write_records(run.stream, style, report.header, rows)


def _write_groups(matcher: Matcher, style: str, settings: dict[str, Any]) -> None:
    from hbparse.io.formats.json_lines_output import json_line
    from hbparse.tools.findings.group_reports import groups_table, groups_text
    from hbparse.tools.findings.groups import Groups

    if style not in ROW_ENDINGS:
        raise HbparseError(f"counts are written as {', '.join(ROW_ENDINGS)}, not as {style}")
    groups = Groups(matcher.request, settings)
    with running(settings) as run:
        rows = groups.rows(search(run.corpus, matcher, groups))
        if style in ("text", "jsonl"):
            run.write(groups_text(groups, rows) if style == "text" else map(json_line, rows))
        else:
            from hbparse.io.formats.plain_tables import write_table

            write_table(run.stream, style, *groups_table(groups, rows))
