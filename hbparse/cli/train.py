"""`hbparse train`."""

from typing import Any

import click

from hbparse.cli import flags
from hbparse.training.options import TrainingOptions


@click.command()
@click.argument("treebank", metavar="TRAIN")
@flags.dev
@click.option("-o", "--output", required=True, metavar="MODEL", help="The best epoch is kept here.")
@flags.declared(TrainingOptions)
def train(treebank: str, dev: str | None, output: str, **options: Any) -> None:
    """Train a parser, with its tagger and splitter, on a CoNLL-U or CoNLL-X treebank."""
    import hbparse

    hbparse.train(treebank, dev, output, progress=True, **options)
