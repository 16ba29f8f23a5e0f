"""`hbparse distil`."""

from pathlib import Path

import click

from hbparse import limits

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("recipe", type=_PATH)
@click.option("-o", "--output", metavar="MODEL", help="Its card and its facts go beside it.")
@click.option(
    "--inputs", type=_PATH, metavar="FOLDER", help="Where its paths start.  [default: the recipe's]"
)
@click.option(
    "--work", type=_PATH, metavar="FOLDER", help="Keeps each stage.  [default: beside the model]"
)
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, limits.JOBS),
    metavar="N",
    help="Cores to use.  [default: all for labelling, and one for training]",
)
@click.option("--check", is_flag=True, help="Only check the recipe and its inputs.")
def distil(
    recipe: Path,
    output: str | None,
    inputs: Path | None,
    work: Path | None,
    jobs: int | None,
    check: bool,
) -> None:
    """Make a model, with its scores and its card, from a recipe in TOML.

    After a stop, the same command carries on.
    """
    from hbparse.training.recipes import distil as recipes

    if check:
        recipes.check_recipe(recipe, inputs)
        click.echo(f"{click.format_filename(recipe)} and its inputs are in order")
    elif output is None:
        raise click.UsageError("give -o MODEL, or --check")
    else:
        recipes.distil(recipe, output, inputs, work, jobs)
