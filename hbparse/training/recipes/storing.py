"""The model as it is handed over: with its splitters, and small."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from hbparse.network.model.file import load_model, load_splitter, save_model
from hbparse.network.model.model import LanguagePart, Model
from hbparse.training.recipes.recipe import Storage
from hbparse.training.recipes.work import Product


def store(
    source: Path,
    splitters: Mapping[str, Product],
    tuning: Mapping[Any, Any],
    storage: Storage,
    target: Path,
) -> None:
    model = with_splitters(load_model(source), splitters)
    owners: list[Model | LanguagePart] = [model, *model.parts.values()]
    for own in owners:
        own.tuning = replace(own.tuning, **tuning)
        own.targets.lemmas = dict(sorted(own.targets.lemmas.items()))  # to compress to two thirds
    save_model(model, target, storage.bits)


def with_splitters(model: Model, splitters: Mapping[str, Product]) -> Model:
    for code, file in splitters.items():
        (model.parts[code] if model.parts else model).splitter = load_splitter(file.path)
    return model
