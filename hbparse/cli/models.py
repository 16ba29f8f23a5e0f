"""`hbparse models`."""

import json
from typing import TYPE_CHECKING

import click

from hbparse.cli import flags
from hbparse.cli.tables import table
from hbparse.writing import require_standard_output

if TYPE_CHECKING:
    from hbparse.model.ready import Facts

_SCORES = {"upos": "UPOS", "lemma": "lemmas", "las": "LAS"}


@click.command()
@flags.as_json
def models(as_json: bool) -> None:
    """List the ready models, which -m takes by name or by language."""
    import msgspec

    from hbparse.model.ready import ready_facts

    require_standard_output()
    facts = ready_facts()
    if as_json:
        click.echo(json.dumps(msgspec.to_builtins(facts), indent=2))
        return
    click.echo(
        table([["name", "language", "MB", *_SCORES.values(), "licence"], *map(_cells, facts)])
    )
    click.echo("\nScores are from gold words, on each language's test file.")
    for model in facts:
        if len(model.languages) > 1:
            needs = f" needs the [{model.extra}] extra, and" if model.extra else ""
            click.echo(f"{model.name}{needs} has learned {' '.join(model.languages)}.")
    click.echo("-m auto chooses a model for each document.")


def _cells(model: "Facts") -> list[object]:
    language = model.languages[0] if len(model.languages) == 1 else len(model.languages)
    scores = (model.scores.get(name, "") for name in _SCORES)
    return [model.name, language, f"{model.bytes / 1e6:.1f}", *scores, model.licence]
