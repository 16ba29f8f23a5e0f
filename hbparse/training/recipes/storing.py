"""The model as it is handed over: with its splitters, and small."""

from collections.abc import Mapping
from pathlib import Path

from hbparse.network.model.file import load_model, load_splitter, save_model
from hbparse.network.model.model import Model
from hbparse.training.recipes.recipe import Storage
from hbparse.training.recipes.work import Product


def store(source: Path, splitters: Mapping[str, Product], storage: Storage, target: Path) -> None:
    model = with_splitters(load_model(source), splitters)
    for targets in (model.targets, *(part.targets for part in model.parts.values())):
        targets.lemmas = dict(sorted(targets.lemmas.items()))  # so they compress to two thirds
    save_model(model, target, storage.bits)


def with_splitters(model: Model, splitters: Mapping[str, Product]) -> Model:
    for code, file in splitters.items():
        (model.parts[code] if model.parts else model).splitter = load_splitter(file.path)
    return model
