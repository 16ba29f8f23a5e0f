"""An epoch over many treebanks: as many words as they hold, but shared more evenly."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hbparse.arrays import Float64s, Int64s
from hbparse.io.conll.treebank import GoldTree
from hbparse.languages.table import OTHER_LANGUAGES
from hbparse.network.model.model import Model
from hbparse.training.curriculum import Share
from hbparse.training.examples import Examples
from hbparse.training.minibatch import Minibatch, shuffled_groups
from hbparse.training.multilingual.treebanks import by_language, by_treebank

_UNNAMED = 0.1  # of the batches hide their treebank, which prepares for unseen languages


class ManyTreebanks:
    """A batch is of one treebank. Languages, and then the treebanks of each, are drawn by the
    square roots of their sizes."""

    def __init__(
        self, model: Model, trees: Sequence[GoldTree], epochs: int, batch_words: int
    ) -> None:
        self.parts, self.batch_words = epochs, batch_words
        self._treebanks: list[tuple[str, str, Examples]] = []
        sizes = []
        for code, own in by_language(trees).items():
            with_own_classes = replace(model, targets=model.parts[code].targets)
            found = {name: Examples(with_own_classes, t) for name, t in by_treebank(own).items()}
            self._treebanks += [(code, name, examples) for name, examples in found.items()]
            sizes.append([examples.word_count for examples in found.values()])
        totals = list(map(sum, sizes))
        self.part_words = sum(totals)
        self._words = self.part_words * np.concatenate(
            [
                share * _root_shares(own)
                for share, own in zip(_root_shares(totals), sizes, strict=True)
            ]
        )
        self.gold = self._treebanks[0][2]  # it hides words for them all
        self.gold.word_counts = np.sum([t[2].word_counts for t in self._treebanks], axis=0)

    def batches(self, share: Share, seed: int) -> Iterator[tuple[Minibatch, float]]:
        order = np.random.default_rng([seed, share.part])  # the same in every job
        groups = [
            (treebank, group, order.random() < _UNNAMED)
            for treebank, words in zip(self._treebanks, self._words, strict=True)
            for group in self._groups(treebank[2].lengths, words, order)
        ]
        mine = order.permutation(len(groups))[share.job :: share.jobs]
        for done, number in enumerate(mine, 1):
            (code, name, examples), group, is_unnamed = groups[number]
            batch = examples.minibatch(group)
            batch.origin = code, OTHER_LANGUAGES if is_unnamed else name
            yield batch, done / len(mine)

    def _groups(
        self, lengths: Int64s, words: float, random: np.random.Generator
    ) -> Iterator[Int64s]:
        while True:
            for group in shuffled_groups(lengths, self.batch_words, random):
                yield group
                if (words := words - lengths[group].sum()) <= 0:
                    return


def _root_shares(sizes: Sequence[int]) -> Float64s:
    roots = np.sqrt(sizes)
    shares: Float64s = roots / roots.sum()
    return shares
