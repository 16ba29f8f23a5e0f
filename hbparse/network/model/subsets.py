"""A model with only some of its classes and labels, and so only their rows of its weights."""

from dataclasses import replace

import numpy as np

from hbparse.arrays import Int64s
from hbparse.decoders.transitions.actions import FIRST_ARC, Inventory
from hbparse.network.model.model import Model
from hbparse.network.model.targets import Targets
from hbparse.network.model.vocabulary import numbered

Rows = dict[str, Int64s]  # by layer
_ACTION_LAYERS = ("actions", "relations", "output")


def output_classes(targets: Targets) -> dict[str, list[str]]:
    """By output layer."""
    return targets.classes | ({"traits": targets.traits} if targets.traits else {})


def rows_among(whole: dict[str, list[str]], part: dict[str, list[str]]) -> Rows:
    return {
        layer: np.array([*map(numbered(whole[layer]).__getitem__, classes)], np.int64)
        for layer, classes in part.items()
    }


def label_rows(inventory: Inventory, labels: list[str]) -> Rows:
    ids = np.array([*map(inventory.label_ids.__getitem__, labels)], np.int64)
    actions: Int64s = np.add.outer(FIRST_ARC + 2 * ids, [0, 1]).ravel()
    return {"label.output": ids} | dict.fromkeys(_ACTION_LAYERS, actions)


def with_rows_of(part: Model, whole: Model, class_rows: Rows) -> Model:
    """`part`, with its weights taken from `whole`."""
    rows = class_rows | label_rows(whole.inventory, part.inventory.labels)
    rows |= {layer: np.append(range(FIRST_ARC), rows[layer]) for layer in _ACTION_LAYERS}
    weights = {
        name: whole.weights[name][rows.get(name.rpartition(".")[0], slice(None))]
        for name in part.shapes()
    }
    return replace(part, weights=weights)


def with_fewer_classes(model: Model, targets: Targets, inventory: Inventory) -> Model:
    rows = rows_among(output_classes(model.targets), output_classes(targets))
    return with_rows_of(replace(model, targets=targets, inventory=inventory), model, rows)
