"""An epoch's minibatches of sentences with names, and the tags to learn from each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hbparse.arrays import Int64s
from hbparse.io.conll.batch import Batch, bounds_of, entries_of
from hbparse.io.conll.layout import FORM
from hbparse.io.conll.name_columns import Names, names_in
from hbparse.io.conll.sentence import Sentence
from hbparse.io.conll.string_column import StringColumn
from hbparse.network.model.recogniser import FIRST, INNER, LAST, ONLY, OUTSIDE, PLACES
from hbparse.network.model.vocabulary import numbered
from hbparse.pipeline.batching import chunks
from hbparse.training.case_variants import casers
from hbparse.training.names.corpus import NamedText, named_batch

_LENGTH_NOISE = 0.2  # a minibatch's sentences are about this alike in length


def tags_of(batch: Batch, types: list[str]) -> Int64s:
    """(words,), as `model.recogniser` numbers them."""
    names, tags = names_in(batch), np.full(batch.word_count, OUTSIDE)
    words, numbers = names.words()
    is_first, is_last = words == names.starts[numbers], words == names.ends[numbers] - 1
    places = np.select([is_first & is_last, is_first, is_last], [ONLY, FIRST, LAST], INNER)
    kinds = np.array([*map(numbered(types).__getitem__, names.types.tolist())], np.int64)
    tags[words] = 1 + PLACES * kinds[numbers] + places
    return tags


def minibatches(
    text: NamedText, sentences: Int64s, words: int, random: np.random.Generator
) -> Iterator[list[int]]:
    lengths = text.batch.lengths
    keys = lengths[sentences] * np.exp(random.normal(0, _LENGTH_NOISE, len(sentences)))
    return chunks(sentences[keys.argsort()].tolist(), words, weigh=lengths.item)


def taken(batch: Batch, sentences: Sequence[int]) -> Batch:
    """With headers of its own, so that rows made for it do not outlive it."""
    return replace(batch.take(sentences), headers=[Sentence([]) for _ in sentences])


def in_batches(text: NamedText) -> Iterator[Batch]:
    groups = chunks(range(len(text.batch)), weigh=text.batch.lengths.item)
    return (taken(text.batch, sentences) for sentences in groups)


def recased(batch: Batch, language: str | None, share: float, random: np.random.Generator) -> Batch:
    """With that share of its sentences in capitals, in lower case or in Title Case."""
    upper, lower = casers(language)
    casings = upper, lower, lambda form: upper(form[:1]) + form[1:]
    drawn = (random.random(len(batch)) * len(casings) / share).astype(int).repeat(batch.lengths)
    forms = batch.column(FORM)
    for number, casing in enumerate(casings):
        words = np.flatnonzero(drawn == number)
        forms = forms.with_values(words, map(casing, forms.at(words)))
    return replace(batch, columns=batch.columns | {FORM: forms})


class NameSwapper:
    """Puts other names of the same type in names' places, so that the network learns contexts."""

    def __init__(self, texts: Sequence[NamedText]) -> None:
        everything = Batch.joined([text.batch for text in texts])
        self._forms, self._names = everything.column(FORM), names_in(everything)
        spelled, by_type = self._forms.tolist(), dict[str, dict[tuple[str, ...], int]]()
        starts, ends, types = self._names
        for number, kind in enumerate(types.tolist()):
            by_type.setdefault(kind, {})[tuple(spelled[starts[number] : ends[number]])] = number
        self._distinct = {kind: [*found.values()] for kind, found in by_type.items()}

    def swapped(self, batch: Batch, share: float, random: np.random.Generator) -> Batch:
        names, forms = names_in(batch), batch.column(FORM)
        chosen = np.flatnonzero(random.random(len(names.starts)) < share)
        pools = map(self._distinct.__getitem__, names.types.at(chosen))
        others = np.array([pool[random.integers(len(pool))] for pool in pools], np.int64)
        # Each old word stands for a run of words: itself, a whole other name, or none.
        runs: Int64s = np.add.outer(np.arange(len(forms)), [0, 1])
        words, numbers = names.words()
        runs[words[np.isin(numbers, chosen)]] = 0
        runs[names.starts[chosen]] = len(forms) + np.column_stack(
            [self._names.starts[others], self._names.ends[others]]
        )
        sources, _ = entries_of(runs.ravel(), 2 * np.arange(len(runs)))
        is_other, places = sources >= len(forms), bounds_of(runs[:, 1] - runs[:, 0])
        kept = StringColumn(forms.codes[sources * ~is_other], forms.table)
        new = kept.with_values(
            np.flatnonzero(is_other), self._forms.at(sources[is_other] - len(forms))
        )
        moved = Names(places[names.starts], places[names.ends], names.types)
        return named_batch(new, places[batch.bounds], moved)
