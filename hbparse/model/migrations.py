"""Bringing an older file's contents up to the present format, one version at a time."""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from hbparse.kernels.precisions import FLOAT32

Metadata = dict[str, Any]
Tensors = dict[str, NDArray[Any]]  # weights, and the integer tables beside them


def _from_1(metadata: Metadata, tensors: Tensors) -> None:
    """Format 1 predicted UPOS alone, straight from the BiLSTM, had no splitter, and knew only
    float32."""
    lexicon = metadata["lexicon"]
    predicted = [] if lexicon["tag_column"] else lexicon["tags"]
    metadata["targets"] = {
        "classes": {"upos": predicted} if predicted else {},
        "traits": lexicon.pop("traits"),
        "combinations": [[tag] for tag in predicted],
        "lemmas": {},
        "arc_counts": {},
    }
    if predicted:
        lexicon["tags"] = []
        for part in ("weight", "bias"):
            tensors[f"upos.{part}"] = tensors.pop(f"tagger.{part}")
    metadata["architecture"] |= {"tagger_size": 0, "grandparent_size": 0, "arity_size": 0}
    metadata["tuning"] |= {"trait_weight": 1.0, "lemma_lookup": 1.0, "known_lemma_bonus": 4.0}
    metadata["tuning"] |= {"grandparent_weight": 0.0, "arity_weight": 0.0}
    metadata |= {"splitter": None, "precision": FLOAT32}


def _from_2(metadata: Metadata, tensors: Tensors) -> None:
    """Format 2 offered every edit script to every form, and had no lexicon of lemmas."""
    metadata["targets"] |= {"script_owners": {}, "unchanged_rates": {}}
    metadata["tuning"] |= {"column_rules": 0.0, "search": None}
    metadata["lemma_lexicon"] = None
    if metadata["splitter"] is not None:
        _splitter_from_2(metadata["splitter"])


def _splitter_from_2(settings: Metadata) -> None:
    """Format 2 knew the rules of English alone."""
    settings["finds_headings"] = settings["english"]
    settings["language"] = "en" if settings.pop("english") else None


_STEPS: list[Callable[[Metadata, Tensors], None]] = [_from_1, _from_2]
FORMAT_VERSION = len(_STEPS) + 1


def migrate(metadata: Metadata, tensors: Tensors) -> None:
    """In place. `format_version` stays, to say where the contents came from."""
    for step in _STEPS[metadata["format_version"] - 1 :]:
        step(metadata, tensors)


def migrate_splitter(metadata: Metadata) -> None:
    """Likewise, for a file that holds only a splitter."""
    if metadata["format_version"] == 2:
        _splitter_from_2(metadata["splitter"])
