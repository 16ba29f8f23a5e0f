"""`hbparse models`."""

import json
import logging
from typing import TYPE_CHECKING

import click

from hbparse.cli import flags
from hbparse.cli.tables import table
from hbparse.io.writing import require_standard_output

if TYPE_CHECKING:
    from hbparse.network.model.ready import Facts

log = logging.getLogger(__name__)
_SCORES = {"upos": "UPOS", "lemma": "lemmas", "las": "LAS"}


@click.command()
@click.option("--add", metavar="FILE", help="Make this model yours for its language.")
@click.option("--remove", metavar="NAME", help="Remove a model that you have added.")
@click.option("--download", is_flag=True, help="Fetch the encoders that the models read with.")
@flags.as_json
def models(add: str | None, remove: str | None, download: bool, as_json: bool) -> None:
    """List the ready models, which -m takes by name or by language."""
    import msgspec

    from hbparse.network.model import encoder_files
    from hbparse.network.model.ready import ready_facts, user_folder

    require_standard_output()
    if add or remove:
        from hbparse.network.model.added import add_model, remove_model

        if remove:
            remove_model(remove)
        if add:
            log.info("added %s to %s", add_model(add).name, user_folder())
    facts = ready_facts()
    for encoder in filter(None, (model.encoder for model in facts if download)):
        encoder_files.download(encoder)
    if as_json:
        click.echo(json.dumps(msgspec.to_builtins(facts), indent=2))
        return
    header = ["name", "language", "MB", *_SCORES.values(), "names", "licence"]
    click.echo(table([header, *map(_cells, facts)]))
    click.echo("\nScores are from gold words, on each language's test file.")
    for model in facts:
        if len(model.languages) > 1:
            needs = f" needs the [{model.extra}] extra, and" if model.extra else ""
            click.echo(f"{model.name}{needs} has learned {' '.join(model.languages)}.")
        if model.encoder and not encoder_files.is_downloaded(model.encoder):
            click.echo(f"The encoder of {model.name} is not here; --download fetches it.")
    click.echo("With no -m, each paragraph gets the model for its language.")


def _cells(model: "Facts") -> list[object]:
    language = model.languages[0] if len(model.languages) == 1 else len(model.languages)
    scores = (model.scores.get(name, "") for name in _SCORES)
    return [
        model.name,
        language,
        f"{model.bytes / 1e6:.1f}",
        *scores,
        "yes" if model.entities else "no",
        "(added)" if model.added else model.licence,
    ]
