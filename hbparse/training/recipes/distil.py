"""Checking a recipe, running it, and handing over the model with its facts and its card."""

import logging
from pathlib import Path

import msgspec

from hbparse.errors import HbparseError
from hbparse.io.writing import check_writable, copy_whole, write_whole
from hbparse.network.model.file import check_model_path
from hbparse.network.model.ready import Facts
from hbparse.training.recipes.card import card, title
from hbparse.training.recipes.inputs import CheckedInputs
from hbparse.training.recipes.recipe import Recipe, read_recipe
from hbparse.training.recipes.scoring import facts_json, facts_of
from hbparse.training.recipes.work import Work

log = logging.getLogger(__name__)
_FACTS_START = '{\n  "languages"'


def check_recipe(path: Path, folder: Path | None) -> tuple[Recipe, CheckedInputs]:
    recipe = read_recipe(path)
    return recipe, CheckedInputs(recipe, folder or path.parent)


def distil(
    path: Path, output: str, folder: Path | None, work: Path | None, jobs: int | None
) -> None:
    from hbparse.training.recipes.stages import Stages  # a check needs no DyNet

    recipe, inputs = check_recipe(path, folder)
    check_model_path(output, needed := [path, *inputs.paths])
    stem = output.removesuffix(".model")
    name, facts_path, card_path = Path(stem).name, Path(f"{stem}.json"), Path(f"{stem}.md")
    for beside, start in [(facts_path, _FACTS_START), (card_path, title(name))]:
        check_writable(beside, needed)
        if beside.exists() and not beside.read_text("utf-8", "replace").startswith(start):
            raise HbparseError(f"{beside} is in the way; move it, or give -o another name")

    finished = Stages(recipe, inputs, Work(work or Path(f"{stem}.work")), jobs).run()
    facts = facts_of(finished.model, recipe.card.licence, finished.tests)
    described = {
        facts_path: facts_json(facts),
        card_path: card(name, finished.model, recipe, msgspec.convert(facts, Facts)).encode(),
    }
    for splitter in finished.separate_splitters:
        copy_whole(splitter, Path(output).with_name(splitter.name))
    copy_whole(finished.file, Path(output))
    for beside, contents in described.items():
        with write_whole(beside) as stream:
            stream.write(contents)
    for test in finished.tests:
        shown = "  ".join(f"{key.upper()} {score:.2f}" for key, score in test.scores.items())
        log.info("%s  %s", test.file, shown)
    log.info("wrote %s, with its card in %s", output, card_path)
