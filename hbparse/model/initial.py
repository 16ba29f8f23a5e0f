"""The model that training starts from: vocabularies from the treebank, and fresh weights."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hbparse.arrays import Floats
from hbparse.conll.sentence import FORM, TAG_COLUMNS, is_blank
from hbparse.conll.treebank import GoldTree
from hbparse.model.architecture import Architecture
from hbparse.model.lexicon import Lexicon, extended, normalised, spelling_features, word_traits
from hbparse.model.model import Model
from hbparse.transitions.actions import Inventory

_MIN_SPELLING_COUNT = 3
_MIN_TRAIT_COUNT = 20
_TABLE_SPREAD = 0.3
_LEXICAL_SPREAD = 0.03  # a rare word's vector barely moves, so it should start as little noise
_TRAIT_BIAS = -3.0  # most words lack most traits


def empty_model(architecture: Architecture, tag_column: str) -> Model:
    lexicon = Lexicon([], [], [], [], tag_column if architecture.tag_size else None, None)
    return Model(architecture, lexicon, Inventory([], [], [], swap=False, multi_root=False))


def without_cutoff(model: Model) -> Model:
    """A cutoff reads the parser's states, so it is worthless once the parser changes."""
    architecture = replace(model.architecture, cutoff_size=0, cutoff_layers=0)
    weights = {name: w for name, w in model.weights.items() if not name.startswith("cutoff.")}
    provenance = {key: value for key, value in model.provenance.items() if key != "cutoff"}
    return replace(model, architecture=architecture, weights=weights, provenance=provenance)


def grown_to_cover(model: Model, trees: Sequence[GoldTree], min_word_count: int) -> Model:
    """Append the treebank's new words, tags and labels. Old entries keep their numbers."""
    old, size = model.lexicon, model.architecture
    words = [word for tree in trees for word in tree.sentence.words]
    forms = [normalised(word[FORM]) for word in words]
    tags = (word[TAG_COLUMNS[old.tag_column or "upos"]] for word in words)
    spellings = spelling_features(forms if size.spelling_size else [])
    traits = (trait for word in words if size.has_encoder for trait in word_traits(word))
    lexicon = replace(
        old,
        words=extended(old.words, (form.lower() for form in forms), min_word_count),
        tags=extended(old.tags, (tag for tag in tags if not is_blank(tag))),
        spellings=extended(old.spellings, spellings, min(_MIN_SPELLING_COUNT, len(forms) // 1000)),
        traits=extended(old.traits, traits, _MIN_TRAIT_COUNT),
    )
    arcs = [arc for tree in trees for arc in zip(tree.heads, tree.labels, strict=True)]
    root_labels = extended(model.inventory.root_labels, (name for head, name in arcs if not head))
    word_labels = extended(model.inventory.word_labels, (name for head, name in arcs if head))
    word_labels = word_labels or ["dep"]  # one-word sentences alone must not leave a dead end
    inventory = replace(
        model.inventory,
        labels=extended(model.inventory.labels, root_labels + word_labels),
        root_labels=root_labels,
        word_labels=word_labels,
    )
    return replace(model, lexicon=lexicon, inventory=inventory)


def with_all_weights(model: Model, random: np.random.Generator) -> Model:
    """Draw the weights, and the rows of weights, that the model does not have yet."""
    weights = {}
    for name, shape in model.shapes().items():
        weights[name] = _fresh(name, shape, random).astype(np.float32)
        if name in model.weights:
            weights[name][: len(model.weights[name])] = model.weights[name]
    return replace(model, weights=weights)


def _fresh(name: str, shape: tuple[int, ...], random: np.random.Generator) -> Floats:
    if name.endswith(".bias"):
        return np.full(shape, _TRAIT_BIAS if name == "traits.bias" else 0.0)
    if name.endswith(".table"):
        is_lexical = name.startswith(("words", "spellings"))
        return random.normal(0, _LEXICAL_SPREAD if is_lexical else _TABLE_SPREAD, shape)
    limit = np.sqrt(6 / sum(shape))  # Glorot and Bengio (2010)
    # Products of two or three learned vectors start small, or their softmax starts saturated.
    is_product = name.startswith(("arc.biaffine", "sibling"))
    return random.uniform(-limit, limit, shape) * (0.3 if is_product else 1)
