"""Score bundled models again, as they parse today, and write the figures into their `.json` files.

Usage: python scripts/rescore_models.py INPUTS NAME[:CODE,CODE] ...

INPUTS is the folder of the recipes' inputs. With codes, only those languages are scored again.
"""

import sys
from pathlib import Path

import msgspec

from hbparse.io.files import uncompressed_name
from hbparse.network.model.file import load_model
from hbparse.network.model.ready import ready_facts
from hbparse.training.recipes.recipe import read_recipe
from hbparse.training.recipes.scoring import facts_json, facts_of, scores_on

RECIPES = Path(__file__).parents[1] / "data"


def test_files(name, inputs):
    """By the name that the facts give them."""
    listed = read_recipe(RECIPES / f"{name}.toml").inputs
    paths = [inputs / entry.path for entry in listed.treebanks + listed.test]
    files = [file for path in paths for file in (path.iterdir() if path.is_dir() else [path])]
    return {uncompressed_name(file.name): file for file in files}


def rescore(name, codes, inputs):
    [facts] = [each for each in ready_facts() if each.name == name and not each.added]
    model, files, tests = load_model(facts.path), test_files(name, inputs), list(facts.tests)
    for number, old in enumerate(tests):
        if codes and old.language not in codes:
            continue
        new = scores_on(model, files[old.file]).scores
        tests[number] = msgspec.structs.replace(old, scores=new)
        for key in [key for key in new if new[key] != old.scores.get(key)]:
            print(f"{name}  {old.file}  {key}  {old.scores.get(key)} -> {new[key]}")
    facts.path.with_suffix(".json").write_bytes(facts_json(facts_of(model, facts.licence, tests)))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for chosen in sys.argv[2:]:
        name, _, codes = chosen.partition(":")
        rescore(name, codes.split(",") if codes else [], Path(sys.argv[1]))
