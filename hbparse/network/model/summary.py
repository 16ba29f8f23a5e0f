"""A model described for people and scripts."""

from dataclasses import asdict
from typing import Any

import msgspec

from hbparse.languages.table import language_named
from hbparse.network.model.model import LanguagePart, Model


def summary(model: Model) -> dict[str, Any]:
    size, vocabularies, inventory = model.architecture, model.vocabularies, model.inventory
    own: list[Model | LanguagePart] = [*model.parts.values()] or [model]
    has_rules = language_named(model.language).column_rules
    return {
        "format_version": model.format_version,
        "precision": model.precision,
        "preset": model.provenance.preset,
        "language": model.language,
        "languages": model.languages if model.parts else None,
        "reads_tags": vocabularies.tag_column,
        "predicts": [column.name for column in model.targets.columns()],
        "entities": model.name_types,
        "splitter": any(part.splitter for part in own),
        "swap": inventory.swap,
        "multi_root": inventory.multi_root,
        "siblings": size.sibling_size > 0,
        "grandparents": size.grandparent_size > 0,
        "cutoff": size.cutoff_size > 0,
        "cutoff_threshold": model.tuning.cutoff_threshold if size.cutoff_size else None,
        "search": None if model.parts else str(model.tuning.search or "bounded"),
        "guidance": model.tuning.arc_guidance,
        "label_guidance": model.tuning.label_guidance,
        "calibrated": all(part.tuning.calibration for part in own),
        "parameters": sum(weight.size for weight in model.weights.values()),
        "words": len(vocabularies.words),
        "vectors": len(model.vectors.keys) if model.vectors else 0,
        "lemma_lexicon": len(model.lexicon or ()),
        "column_rules": bool(model.tuning.column_rules and has_rules),
        "transformer": asdict(model.transformer.checkpoint) if model.transformer else None,
        "tags": sorted(vocabularies.tags or model.targets.classes.get("upos", [])),
        "labels": sorted(inventory.labels),
        "architecture": {name: value for name, value in asdict(size).items() if value},
        "training": msgspec.to_builtins(model.provenance),
        "entity_training": model.recogniser and asdict(model.recogniser.settings.training),
    }
