"""Fitting a `Classifier`, by Adam. Which of a word's analyses is meant may be unknown."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Float64s
from hbparse.network.model.conventions import ABSENT, Classifier
from hbparse.network.model.vocabulary import numbered
from hbparse.pipeline.tagging.analyses import Clues, all_clues

_STEPS, _RATE, _MOMENTUM, _SCALE_MEMORY = 120, 0.3, 0.8, 0.95
_SHRINKAGE = 0.3  # of the weights towards where they start, as against one word's likelihood
_USUAL_NOISE = 0.05
_NAMED_ODDS = 100  # that a clue means a value of the same name


class Example(NamedTuple):
    analyses: tuple[Clues, ...]
    values: tuple[tuple[str, str], ...]  # attributes, with their values


def by_frequency(
    words: Sequence[Mapping[str, str]], values: dict[str, list[str]] | None = None
) -> Classifier:
    """One that has no weights yet. A word gives its attributes' values."""
    names = sorted({name for word in words for name in word})
    values = values or {name: sorted({word.get(name, ABSENT) for word in words}) for name in names}
    classifier = Classifier(values, [], {}, 0.0)
    places = [place for word in words for place in classifier.places_of(word)]
    counts = np.bincount(places, minlength=len(classifier.places))
    classifier.priors = classifier.normalised(np.log(counts + 0.5)).round(2).tolist()
    return classifier


def fitted(start: Classifier, examples: Counter[Example]) -> Classifier:
    """`start` gives the values and their priors. Each example has one analysis."""
    if not examples:
        return start
    data = _Data(start, examples)
    return data.fit(np.zeros((len(data.clue_ids), len(start.priors))), lambda _: data.counts)


def aligned(start: Classifier, examples: Counter[Example]) -> Classifier:
    """By expectation and maximisation: a word is shared among its analyses, by how common each is
    and how well it explains the word. Noise gets a share too, or else the rarest analyses would be
    learned as the treebank's slips and the lexicon's holes."""
    if not examples:
        return start
    data, bundles = _Data(start, examples), Counter(x.values for x in examples.elements())
    by_chance = np.array([bundles[example.values] for example in examples]) / examples.total()
    first = _namesakes(start, examples, data.clue_ids)
    for number, (analyses, values) in enumerate(examples):
        places = [start.places[value] for value in values]
        clue_ids = [data.clue_ids[clue] for clue in all_clues(analyses)]
        if places and first[clue_ids, min(places, key=start.priors.__getitem__)].any():
            by_chance[number] /= _NAMED_ODDS  # the lexicon names its rarest value
    owners, rows, noise = data.owners, data.rows, _USUAL_NOISE
    offered, firsts = np.bincount(rows, data.counts[owners]), np.unique(owners, True)[1]
    commonness = np.ones(len(offered))

    def shares(log_likelihoods: Float64s) -> Float64s:
        nonlocal noise, commonness
        likelihoods = np.exp(log_likelihoods)
        joint = likelihoods * commonness[rows] / np.bincount(owners, commonness[rows])[owners]
        totals = np.bincount(owners, joint) + _USUAL_NOISE * by_chance
        found: Float64s = joint * (data.counts / totals)[owners]
        commonness = (np.bincount(rows, found) + 0.1) / (offered + 1)
        is_unexplained = np.maximum.reduceat(likelihoods, firsts) < _USUAL_NOISE * by_chance
        noise = (data.counts[is_unexplained].sum() + 0.5) / (examples.total() + 1)
        return found

    classifier = data.fit(first, shares)
    return replace(classifier, noise=round(float(noise), 4))


def _namesakes(start: Classifier, examples: Counter[Example], clue_ids: dict[str, int]) -> Float64s:
    """Weights to start from. A handful of imperatives, each spelled like an indicative too, cannot
    show what `IMP` means. But a clue is likely to mean a value that has much the same name, if most
    words with the value have the clue."""
    values, both = Counter[tuple[str, str]](), Counter[tuple[str, tuple[str, str]]]()
    for example, count in examples.items():
        clues = all_clues(example.analyses)
        for value in example.values:
            values[value] += count
            both.update({(clue, value): count for clue in clues})
    weights = np.zeros((len(clue_ids), len(start.priors)))
    for (clue, value), count in both.items():
        if count >= values[value] / 2 and _are_alike(clue.partition(" ")[2], value[1]):
            weights[clue_ids[clue], start.places[value]] = (
                np.log(_NAMED_ODDS) - start.priors[start.places[value]]
            )
    return weights


def _are_alike(*names: str) -> bool:
    """One abbreviates the other, as `PST` does `Past`."""
    short, long = sorted(map(str.lower, names), key=len)
    letters = iter(long)
    is_abbreviation = short[:1] == long[:1] and all(letter in letters for letter in short)
    return is_abbreviation and len(long) <= 2 * len(short)


class _Data:
    """Each pair of an example and one of its analyses has an entry in `owners` and in `rows`."""

    def __init__(self, start: Classifier, examples: Counter[Example]) -> None:
        distinct = sorted({clues for example in examples for clues in example.analyses})
        analyses = {clues: row for row, clues in enumerate(distinct)}
        self.clue_ids = numbered([*all_clues(analyses)])
        self._start, self._has_clue = start, np.zeros((len(analyses), len(self.clue_ids)))
        for clues, row in analyses.items():
            self._has_clue[row, [self.clue_ids[clue] for clue in clues]] = 1
        self.counts = np.array([*examples.values()], np.float64)
        self.owners = np.repeat(np.arange(len(examples)), [len(x.analyses) for x in examples])
        self.rows = np.array([analyses[clues] for x in examples for clues in x.analyses])
        places = np.array([start.places_of(dict(example.values)) for example in examples])
        self._cells = self.rows[:, None] * len(start.priors) + places[self.owners]

    def fit(self, first: Float64s, shares_of: Callable[[Float64s], Float64s]) -> Classifier:
        """`shares_of` turns the pairs' log-likelihoods into how many words each stands for."""
        start, cells, weights, mean, scale = self._start, self._cells, first, 0 * first, 0 * first
        for step in range(_STEPS):
            chances = start.normalised(self._has_clue @ weights + start.priors)
            shares = shares_of(chances.take(cells).sum(axis=1))
            seen = np.bincount(cells.ravel(), shares.repeat(cells.shape[1]), chances.size)
            expected = np.exp(chances) * np.bincount(self.rows, shares)[:, None]
            gradient = self._has_clue.T @ (seen.reshape(chances.shape) - expected)
            gradient -= _SHRINKAGE * (weights - first)
            mean += (1 - _MOMENTUM) * (gradient - mean)
            scale += (1 - _SCALE_MEMORY) * (gradient**2 - scale)
            weights = weights + _RATE * (1 - step / _STEPS) * mean / (np.sqrt(scale) + 1e-6)
        rounded = (weights.round(1) + 0.0).tolist()  # and no -0.0
        return replace(start, weights=dict(zip(self.clue_ids, rounded, strict=True)))
