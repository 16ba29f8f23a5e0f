"""A trained model: plain data, with no tie to DyNet or to the fast engine."""

import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from hbparse.arrays import Floats
from hbparse.model.architecture import CONTEXT_WORDS, SIBLING_ROLES, Architecture
from hbparse.model.lexicon import RESERVED_IDS, Lexicon
from hbparse.transitions.actions import Inventory

Shapes = dict[str, tuple[int, ...]]


@dataclass(frozen=True)
class Tuning:
    """Settings chosen on dev once the weights are fixed."""

    arc_guidance: float = 0.0  # λ: the weight of the arc scorer's opinion in a transition's score
    label_guidance: float = 0.0
    length_penalty: float = 0.0  # on the logarithm of an arc's length, for the graph decoders
    sibling_weight: float = 1.0
    cutoff_threshold: float = 0.5
    # Logistic weights that turn evidence about an arc into its probability, by decoder family.
    calibration: dict[str, list[float]] = field(default_factory=dict)


@dataclass
class Model:
    architecture: Architecture
    lexicon: Lexicon
    inventory: Inventory
    weights: dict[str, Floats] = field(default_factory=dict)
    tuning: Tuning = field(default_factory=Tuning)
    language: str | None = None
    provenance: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def fingerprint(self) -> int:
        """A checksum that tells this model from others."""
        checksum = zlib.crc32(repr(self.tuning).encode())
        for name in sorted(self.weights):
            checksum = zlib.crc32(self.weights[name].tobytes(), checksum)
        return checksum

    def shapes(self) -> Shapes:
        """Every weight's name and shape. Matrices are (outputs, inputs)."""
        size, lexicon = self.architecture, self.lexicon
        actions, labels = self.inventory.action_count, len(self.inventory.labels)
        token_inputs = size.word_size + size.tag_size + size.spelling_size
        token_inputs += lexicon.vectors.size if lexicon.vectors else 0
        summary = size.stack_size * (1 if size.has_encoder else 2) + size.history_size
        shapes: Shapes = {
            "words.table": (RESERVED_IDS + len(lexicon.words), size.word_size),
            "tags.table": (RESERVED_IDS + len(lexicon.tags), size.tag_size),
            "spellings.table": (RESERVED_IDS + len(lexicon.spellings), size.spelling_size),
            "actions.table": (actions, size.action_size),
            "relations.table": (actions, size.relation_size),
            **_dense("token", size.token_size, token_inputs),
            **_dense("compose", size.item_size, 2 * size.item_size + size.relation_size),
            **_lstm("stack", size.stack_layers, size.stack_size, size.item_size),
            **_lstm("history", size.stack_layers, size.history_size, size.action_size),
            **_dense("state", size.state_size, summary),
            **_dense("output", actions, size.state_size),
        }
        if size.has_encoder:
            shapes |= self._encoder_shapes(labels)
        else:
            shapes |= _lstm("buffer", size.stack_layers, size.stack_size, size.item_size)
        if size.cutoff_size:
            shapes |= _lstm("cutoff", size.cutoff_layers, size.cutoff_size, size.state_size + 1)
            shapes |= _dense("cutoff.verdict", 1, size.cutoff_size)
        return {name: shape for name, shape in shapes.items() if all(shape)}

    def _encoder_shapes(self, labels: int) -> Shapes:
        size, encoded = self.architecture, 2 * self.architecture.encoder_size
        shapes: Shapes = {}
        for layer in range(size.encoder_layers):
            inputs = encoded if layer else size.token_size
            shapes |= _lstm(f"forwards{layer}", 1, size.encoder_size, inputs)
            shapes |= _lstm(f"backwards{layer}", 1, size.encoder_size, inputs)
        for place in range(CONTEXT_WORDS):
            shapes[f"context{place}.weight"] = (size.state_size, encoded)
        for role in range(SIBLING_ROLES):
            shapes |= _dense(f"sibling{role}", size.sibling_size, encoded)
        return shapes | {
            **_dense("item", size.item_size, encoded),
            **_dense("tagger", len(self.lexicon.tags), encoded),
            **_dense("traits", len(self.lexicon.traits), encoded),
            **_dense("arc.head", size.arc_size, encoded),
            **_dense("arc.dependent", size.arc_size, encoded),
            **_dense("arc.biaffine", size.arc_size, size.arc_size),
            "label.head.weight": (size.label_size, encoded),
            **_dense("label.dependent", size.label_size, encoded),
            **_dense("label.output", labels, size.label_size),
        }


def _dense(name: str, outputs: int, inputs: int) -> Shapes:
    return {f"{name}.weight": (outputs, inputs), f"{name}.bias": (outputs,)}


def _lstm(name: str, layers: int, size: int, inputs: int) -> Shapes:
    """Gates are DyNet's: input, forget, output, candidate, with 1 added to the forget bias."""
    shapes: Shapes = {}
    for layer in range(layers):
        shapes |= _dense(f"{name}.{layer}", 4 * size, size if layer else inputs)
        shapes[f"{name}.{layer}.recurrent"] = (4 * size, size)
    return shapes
