"""One network for many languages, from which an ordinary model of each can be cut.

Its output layers have a row for each class of any language, and a language uses only its own
rows. XPOS schemes differ, so those rows are not shared. The network is told which treebank a
sentence is from (Stymne et al. 2018), and is asked for the main one when parsing. The part for
`OTHER_LANGUAGES` serves those that it never saw.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from hbparse.arrays import Int64s
from hbparse.languages.table import OTHER_LANGUAGES
from hbparse.model.model import LanguagePart, Model
from hbparse.model.shapes import OFFSET_LAYERS, offsets_name
from hbparse.model.targets import Targets
from hbparse.model.vocabulary import extended, numbered
from hbparse.transitions.actions import FIRST_ARC

_TRAITS = "traits"


def _classes(targets: Targets, code: str | None = None) -> dict[str, list[str]]:
    """By output layer. With a language's code, as they are named among all languages'."""
    classes = targets.classes | ({_TRAITS: targets.traits} if targets.traits else {})
    if code and "xpos" in classes:
        classes["xpos"] = [f"{code}\t{tag}" for tag in classes["xpos"]]
    return classes


def pooled_targets(parts: Mapping[str, LanguagePart]) -> Targets:
    """They only name the rows of the output layers."""
    pooled: dict[str, list[str]] = {}
    for code, part in parts.items():
        for layer, classes in _classes(part.targets, code).items():
            pooled[layer] = extended(pooled.get(layer, []), classes)
    traits = pooled.pop(_TRAITS, [])
    return Targets(pooled, traits)


def class_rows(model: Model, code: str) -> dict[str, Int64s]:
    """By output layer, the rows of a language's classes."""
    pooled = _classes(model.targets)
    return {
        layer: np.array([*map(numbered(pooled[layer]).__getitem__, classes)])
        for layer, classes in _classes(model.parts[code].targets, code).items()
    }


def settings_in_language(model: Model, code: str) -> Model:
    """`in_language`, but with no weights."""
    part = model.parts[_served_by(model, code)]
    used = {*part.root_labels, *part.word_labels}
    labels = [label for label in model.inventory.labels if label in used]
    inventory = replace(
        model.inventory, labels=labels, root_labels=part.root_labels, word_labels=part.word_labels
    )
    own = {"targets": part.targets, "tuning": part.tuning, "splitter": part.splitter}
    return replace(model, **own, inventory=inventory, language=code, parts={}, weights={})  # type: ignore[arg-type]


def in_language(model: Model, code: str) -> Model:
    cut, own, weights = (
        settings_in_language(model, code),
        _served_by(model, code),
        {**model.weights},
    )
    treebank = model.treebanks.index(model.parts[own].treebanks[0])
    for layer in OFFSET_LAYERS:
        weights[f"{layer}.bias"] = weights[f"{layer}.bias"] + weights[offsets_name(layer)][treebank]
    label_rows = np.array([model.inventory.label_ids[label] for label in cut.inventory.labels])
    action_rows = np.append(range(FIRST_ARC), FIRST_ARC + 2 * label_rows[:, None] + [0, 1])
    rows = class_rows(model, own) | {"label.output": label_rows}
    rows |= dict.fromkeys(["actions", "relations", "output"], action_rows)
    for name in cut.shapes():
        cut.weights[name] = weights[name][rows.get(name.rpartition(".")[0], slice(None))]
    return cut


def _served_by(model: Model, code: str) -> str:
    return code if code in model.parts else OTHER_LANGUAGES
