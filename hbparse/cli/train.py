"""`hbparse train`."""

from typing import Any

import click

from hbparse.cli import flags
from hbparse.training.training_options import TrainingOptions


@click.command()
@click.argument("treebanks", metavar="[TRAIN...]", nargs=-1)
@flags.dev
@click.option("-o", "--output", required=True, metavar="MODEL", help="The best epoch is kept here.")
@flags.declared(TrainingOptions)
def train(treebanks: tuple[str, ...], dev: str | None, output: str, **options: Any) -> None:
    """Train a parser, with its tagger and splitter, on CoNLL files or a treebank's folder."""
    import hbparse

    hbparse.train(treebanks or None, dev, output, progress=True, **options)
