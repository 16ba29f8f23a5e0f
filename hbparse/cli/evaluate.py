"""`hbparse evaluate`, also called `eval`."""

import json
from dataclasses import asdict, astuple
from typing import Any

import click

from hbparse.cli import flags
from hbparse.cli.tables import table
from hbparse.io.writing import require_standard_output


@click.command()
@click.argument("gold")
@click.argument("system")
@flags.as_json
@flags.no_punct
@click.option("--full-labels", is_flag=True, help="Tell subtypes apart, as in nsubj:pass.")
@flags.encoding
def evaluate(gold: str, system: str, as_json: bool, **options: Any) -> None:
    """Score SYSTEM against GOLD, as the official UD scorer does."""
    import hbparse

    require_standard_output()
    scores = hbparse.evaluate(gold, system, **options)
    if as_json:
        click.echo(json.dumps(asdict(scores), indent=2))
        return
    totals: dict[str, Any] = {
        "UAS": scores.uas,
        "LAS": scores.las,
        "MLAS": scores.mlas,
        "BLEX": scores.blex,
    }
    if scores.eulas:  # or else one of the files has no DEPS
        totals |= {"ELAS": scores.elas, "EULAS": scores.eulas}
    totals |= {name.upper(): score for name, score in scores.columns.items()}
    if scores.exact_match is None:
        totals |= {"Words F1": scores.words_f1, "Sentences F1": scores.sentences_f1}
    else:
        totals["Exact match"] = scores.exact_match
    if scores.oracle_las is not None:
        totals |= {"Oracle UAS": scores.oracle_uas, "Oracle LAS": scores.oracle_las}
    counts = [["Words", scores.words], ["Sentences", scores.sentences]]
    click.echo(table([*totals.items(), *counts]))
    if scores.labels:
        header = ["label", "gold", "system", "correct", "precision", "recall", "F1"]
        rows = [[label, *asdict(score).values()] for label, score in scores.labels.items()]
        click.echo("\n" + table([header, *rows]))
    if scores.confusions:
        header = ["confused", "gold", "system", "count"]
        click.echo("\n" + table([header, *map(astuple, scores.confusions)]))
