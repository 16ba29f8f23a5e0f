"""How a treebank's tags and lemmas relate to a lexicon's. `training.lexicon` learns it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from hbparse.arrays import Float64s, Int64s

ABSENT = ""  # the value of a feature that a word lacks


@dataclass
class Classifier:
    """Logistic regression from the clues in a lexicon's entry to the value of each attribute."""

    values: dict[str, list[str]]  # by attribute; the lists below have a place for each in turn
    priors: list[float]  # log-probabilities
    weights: dict[str, list[float]]  # by clue
    noise: float  # the share of words whose entries said nothing true

    @cached_property
    def places(self) -> dict[tuple[str, str], int]:
        pairs = ((name, value) for name, values in self.values.items() for value in values)
        return {pair: place for place, pair in enumerate(pairs)}

    @cached_property
    def starts(self) -> Int64s:
        """Of each attribute's places."""
        return np.cumsum([0, *map(len, self.values.values())])[:-1]

    @cached_property
    def attributes(self) -> Int64s:
        """The number of each place's attribute."""
        return np.repeat(np.arange(len(self.values)), [*map(len, self.values.values())])

    @cached_property
    def prior_array(self) -> Float64s:
        return np.array(self.priors)

    @cached_property
    def _rows(self) -> dict[str, Float64s]:
        return {clue: np.array(row) for clue, row in self.weights.items()}

    def places_of(self, values: Mapping[str, str]) -> list[int]:
        """One for each attribute: -1 for a value that it has never seen."""
        return [self.places.get((name, values.get(name, ABSENT)), -1) for name in self.values]

    def log_probabilities(self, clues: Iterable[str]) -> Float64s:
        rows, priors = self._rows, self.prior_array
        chances = np.exp(self.normalised(sum((rows[x] for x in clues if x in rows), priors)))
        mixed: Float64s = np.log((1 - self.noise) * chances + self.noise * np.exp(priors))
        return mixed

    def normalised(self, logits: Float64s) -> Float64s:
        """Along the last axis, within each attribute."""
        totals: Float64s = np.logaddexp.reduceat(logits, self.starts, axis=-1)
        return logits - totals[..., self.attributes]


@dataclass
class Spelling:
    """What turns a lexicon's lemma into the treebank's. A key is a text, a tab and a UPOS."""

    lemmas: dict[str, str] = field(default_factory=dict)  # single ones that the rules below miss
    letters: dict[str, str] = field(default_factory=dict)  # that are always replaced
    endings: dict[str, str] = field(default_factory=dict)  # as a diminutive's is dropped
    first_parts: dict[str, str] = field(default_factory=dict)  # as `op` becomes `op_`
    marks: dict[str, str] = field(default_factory=dict)  # by UPOS: between any compound's parts


@dataclass
class Conventions:
    upos: Classifier
    features: dict[str, Classifier]  # by UPOS
    lemmas: dict[str, Classifier]  # by UPOS: whether an entry's lemma is right
    spelling: Spelling
    has_compounds: bool  # a word that the lexicon lacks goes by its last part
    # Dependents that are part of their head's lemma. By their label, a tab and the head's UPOS:
    # what stands between the two.
    particles: dict[str, str]
    words: int  # of the treebank
    # By folded form: the UPOS under which the treebank contradicts the lexicon more than once.
    exempt_tags: dict[str, list[str]] = field(default_factory=dict)
    # By `lemma_key`: the treebank's lemmas that yield to the lexicon's.
    slips: dict[str, list[str]] = field(default_factory=dict)
