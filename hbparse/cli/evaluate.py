"""`hbparse evaluate`, also called `eval`."""

import json
from dataclasses import asdict, astuple
from typing import TYPE_CHECKING, Any

import click

from hbparse.cli import flags
from hbparse.cli.tables import table
from hbparse.errors import HbparseError
from hbparse.io.writing import require_standard_output
from hbparse.pipeline.parse_options import ParseOptions

if TYPE_CHECKING:
    from hbparse.evaluation.scores import Scores

_PARSING = ("language", "decoder", "b", "cutoff", "grammar", "enhanced", "entities")
_SCORING = ("no_punct", "full_labels")


@click.command()
@click.argument("gold")
@click.argument("system", required=False)
@flags.model
@flags.declared(ParseOptions, _PARSING)
@flags.as_json
@flags.no_punct
@click.option("--full-labels", is_flag=True, help="Tell subtypes apart, as in nsubj:pass.")
@flags.encoding
def evaluate(
    gold: str, system: str | None, model: str | None, as_json: bool, encoding: str, **settings: Any
) -> None:
    """Score a model, or its output SYSTEM, against GOLD, as the official UD scorer does.

    A model is given GOLD's words, and nothing that it predicts.
    """
    require_standard_output()
    options, scoring = ParseOptions.among(settings), {n: settings[n] for n in _SCORING}
    if system is None:
        from hbparse.evaluation.model_evaluation import evaluate_model
        from hbparse.io.formats.input_file import InputFile
        from hbparse.pipeline.pipeline import open_pipeline

        file = InputFile(gold, encoding, kind="conllu")
        scores = evaluate_model(file, open_pipeline(model), options, **scoring)
    elif model or options != ParseOptions():
        raise HbparseError("give SYSTEM, or a model and the flags to parse with, but not both")
    else:
        import hbparse

        scores = hbparse.evaluate(gold, system, encoding=encoding, **scoring)
    if as_json:
        click.echo(json.dumps(asdict(scores), indent=2))
        return
    totals = _of_trees(scores) if scores.has_trees else {}
    if scores.entities:
        totals["Names F1"] = scores.entities.f1
    counts = [["Words", scores.words], ["Sentences", scores.sentences]]
    click.echo(table([*totals.items(), *counts]))
    for kind, each in (("name", scores.entity_types), ("label", scores.labels)):
        if each:
            header = [kind, "gold", "system", "correct", "precision", "recall", "F1"]
            rows = [[label, *asdict(score).values()] for label, score in each.items()]
            click.echo("\n" + table([header, *rows]))
    if scores.confusions:
        header = ["confused", "gold", "system", "count"]
        click.echo("\n" + table([header, *map(astuple, scores.confusions)]))


def _of_trees(scores: "Scores") -> dict[str, Any]:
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
    return totals
