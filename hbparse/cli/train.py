"""`hbparse train`."""

from typing import Any

import click

from hbparse.cli import flags
from hbparse.training.options import TrainingOptions
from hbparse.training.presets import PRESETS


@click.command()
@click.argument("treebank", metavar="TRAIN")
@flags.dev
@click.option("-o", "--output", required=True, metavar="MODEL", help="The best epoch is kept here.")
@click.option(
    "--preset",
    type=click.Choice(list(PRESETS)),
    help="default: most accurate, needs no tags. fast: a smaller one. paper: Dyer et al.'s "
    "network, which reads tags.",
)
@click.option("--epochs", type=int, help="[default: by preset and treebank size]")
@click.option("--seed", default=TrainingOptions.seed, help="The same seed gives the same model.")
@click.option("--learning-rate", type=float, help="Adam's peak rate.  [default: by preset]")
@click.option("--embeddings", metavar="FILE", help="word2vec or GloVe text, plain or .gz.")
@click.option(
    "--max-vectors",
    default=TrainingOptions.max_vectors,
    help="Keep this many vectors from the top of the file, besides the treebank's words.",
)
@click.option("--tags", type=click.Choice(["upos", "xpos"]), help="What the paper preset reads.")
@click.option("--swap/--no-swap", default=None, help="[default: on if a tree is non-projective]")
@click.option(
    "--siblings/--no-siblings",
    default=None,
    help="Train the scorer that eisner2 and hill-climb need.  [default: on, except for paper]",
)
@click.option("--multi-root", is_flag=True, help="Allow several roots in a sentence.")
@click.option("--language", metavar="CODE", help="[default: from a UD file name]")
@click.option("--from", "from_model", metavar="MODEL", help="Fine-tune this model.")
@click.option("--resume", is_flag=True, help="Carry on from the last finished epoch.")
@flags.skip_invalid_trees
@flags.encoding
def train(treebank: str, dev: str | None, output: str, **options: Any) -> None:
    """Train a parser on a CoNLL-U or CoNLL-X treebank."""
    import hbparse

    hbparse.train(treebank, dev, output, progress=True, **options)
