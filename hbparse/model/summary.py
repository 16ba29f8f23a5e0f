"""A model described for people and scripts."""

import copy
from dataclasses import asdict
from typing import Any

from hbparse.model.file import FORMAT_VERSION
from hbparse.model.model import Model


def summary(model: Model) -> dict[str, Any]:
    size, lexicon, inventory = model.architecture, model.lexicon, model.inventory
    return {
        "format_version": FORMAT_VERSION,
        "preset": model.provenance.get("preset"),
        "language": model.language,
        "reads_tags": lexicon.tag_column,
        "swap": inventory.swap,
        "multi_root": inventory.multi_root,
        "siblings": size.sibling_size > 0,
        "cutoff": size.cutoff_size > 0,
        "cutoff_threshold": model.tuning.cutoff_threshold if size.cutoff_size else None,
        "guidance": model.tuning.arc_guidance,
        "label_guidance": model.tuning.label_guidance,
        "calibrated": bool(model.tuning.calibration),
        "parameters": sum(weight.size for weight in model.weights.values()),
        "words": len(lexicon.words),
        "vectors": len(lexicon.vectors.keys) if lexicon.vectors else 0,
        "tags": sorted(lexicon.tags),
        "labels": sorted(inventory.labels),
        "architecture": {name: value for name, value in asdict(size).items() if value},
        "training": copy.deepcopy(model.provenance),
    }
