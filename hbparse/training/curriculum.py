"""What a run trains on, and in which order.

An epoch is a pass over the gold trees or, if there are any, over the silver ones. A long epoch has
several *parts*; dev is scored, and a checkpoint saved, after each.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import NamedTuple, Protocol

import numpy as np

from hbparse.arrays import Int64s
from hbparse.io.conll.sentence import Sentence
from hbparse.io.conll.treebank import GoldTree
from hbparse.network.model.model import Model
from hbparse.pipeline.batching import chunks, collector_paused
from hbparse.training.case_variants import case_variant
from hbparse.training.examples import Examples
from hbparse.training.lexicon.silver_correction import SilverCorrector
from hbparse.training.minibatch import Minibatch, shuffled_groups
from hbparse.training.silver import Silver

_PART_WORDS = 500_000  # of silver
_SHARD_WORDS = 40_000  # held, and shuffled, at a time
_GOLD_SHARE, _FINAL_GOLD_SHARE = 0.12, 0.4  # of the batches
_SILVER_COUNT = 20
_FINAL_STRETCH = 1 / 12  # of the run


class Share(NamedTuple):
    """One job's work in one part of the run."""

    part: int  # from 0, counted through all epochs
    job: int = 0
    jobs: int = 1


class Curriculum(Protocol):
    gold: Examples
    parts: int  # in the whole run
    batch_words: int

    @property
    def part_words(self) -> int: ...

    def batches(self, share: Share, seed: int) -> Iterator[tuple[Minibatch, float]]:
        """Each with the fraction of the share that is done once it is."""


@dataclass
class GoldAlone:
    gold: Examples
    parts: int
    batch_words: int

    @property
    def part_words(self) -> int:
        return self.gold.word_count

    def batches(self, share: Share, seed: int) -> Iterator[tuple[Minibatch, float]]:
        order = np.random.default_rng([seed, share.part])  # the same in every job
        groups = shuffled_groups(self.gold.lengths, self.batch_words, order)
        mine = groups[share.job :: share.jobs]
        for done, group in enumerate(mine, 1):
            yield self.gold.minibatch(group), done / len(mine)


def parts_an_epoch(silver_words: int) -> int:
    return math.ceil(silver_words / _PART_WORDS) or 1


class GoldAndSilver:
    def __init__(
        self,
        gold: Examples,
        model: Model,
        silver: Silver,
        corrector: SilverCorrector | None,
        epochs: int,
        batch_words: int,
    ) -> None:
        self.gold, self.batch_words, self._model, self._silver = gold, batch_words, model, silver
        self._words = model.provenance.silver_words
        self._parts_an_epoch = parts_an_epoch(self._words)
        self.parts = epochs * self._parts_an_epoch
        # Words are hidden the more often the rarer they are, and silver makes all of them common.
        gold.word_counts = gold.word_counts + _SILVER_COUNT * (self._words > gold.word_count)
        self._corrector = corrector
        self._stream: Iterator[Sentence] | None = None
        self._read = 0  # words of the stream

    @property
    def part_words(self) -> int:
        return round(self._words / self._parts_an_epoch / (1 - self._gold_share(0)))

    def batches(self, share: Share, seed: int) -> Iterator[tuple[Minibatch, float]]:
        random = np.random.default_rng([seed, *share])
        gold, varying = self._endless_gold(random), Random(str([seed, *share]))
        expected = self._words / self._parts_an_epoch / share.jobs
        seen, owed = 0, 0.0
        shards = chunks(self._sentences(share), _SHARD_WORDS, weigh=lambda s: len(s.words))
        while examples := self._next_examples(shards, varying):
            for batch in examples.shuffled(self.batch_words, random):
                seen += len(batch.words)
                yield batch, (done := min(1.0, seen / expected))
                of_gold = self._gold_share((share.part + done) / self.parts)
                owed += len(batch.words) * of_gold / (1 - of_gold)
                while owed > 0:
                    yield (gold_batch := self.gold.minibatch(next(gold))), done
                    owed -= len(gold_batch.words)

    @collector_paused()
    def _next_examples(self, shards: Iterator[list[Sentence]], random: Random) -> Examples | None:
        for shard in shards:
            trees = [tree for sentence in shard if (tree := self._tree(sentence, random))]
            shard.clear()
            if trees:
                return Examples(self._model, trees)
        return None

    def _tree(self, sentence: Sentence, random: Random) -> GoldTree | None:
        """Silver is plentiful, so a variant takes its sentence's place, for this epoch."""
        if tree := self._silver.tree(sentence, self._model):
            if self._corrector:
                self._corrector.correct(sentence)
            return case_variant(tree, self._model, random) or tree
        return None

    def _gold_share(self, progress: float) -> float:
        """Never less than it would be in a plain mixture."""
        fixed = _FINAL_GOLD_SHARE if progress > 1 - _FINAL_STRETCH else _GOLD_SHARE
        return max(fixed, self.gold.word_count / (self.gold.word_count + self._words))

    def _endless_gold(self, random: np.random.Generator) -> Iterator[Int64s]:
        for _ in count():
            yield from shuffled_groups(self.gold.lengths, self.batch_words, random)

    def _sentences(self, share: Share) -> Iterator[Sentence]:
        """A sentence belongs to the part that it starts in. The jobs take turns."""
        place = share.part % self._parts_an_epoch
        start, end = (self._words * n // self._parts_an_epoch for n in (place, place + 1))
        if self._stream is None or not place:
            self._stream, self._read = self._silver.sentences(), 0
        turn = 0
        while self._read < end and (sentence := next(self._stream, None)):
            if self._read >= start:
                turn += 1
                if turn % share.jobs == share.job:
                    yield sentence
            self._read += len(sentence.words)
