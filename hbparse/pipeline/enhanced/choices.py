"""The choices that rules cannot make, by a linear model. scripts/train_enhanced.py learns it."""

import json
import math
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

from hbparse.pipeline.enhanced.graph import Arc

WEIGHTS_FILE = Path(__file__).with_name("choices.json")


class Candidate(NamedTuple):
    arc: Arc
    features: list[str]  # of tags, labels and order, and never of words, so they suit any language


class Chooser(Protocol):
    def __call__(self, candidates: list[Candidate], is_optional: bool = True) -> Arc | None: ...


def candidate(arc: Arc, kinds: Iterable[str], **facts: object) -> Candidate:
    """Each fact is a feature once for each kind of candidate that this one is."""
    named = ["", *(f" {name}={value}" for name, value in facts.items())]
    return Candidate(arc, [kind + fact for kind in kinds for fact in named])


def likeliest(candidates: list[Candidate], is_optional: bool = True) -> Arc | None:
    """To add no arc scores 0."""
    weights, best, best_score = _weights(), None, 0.0 if is_optional else -math.inf
    for arc, features in candidates:
        if (score := sum(weights.get(feature, 0.0) for feature in features)) > best_score:
            best, best_score = arc, score
    return best


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())["weights"]
    return weights
