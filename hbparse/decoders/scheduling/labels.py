"""The labels of a graph decoder's arcs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Bools, Float32s, Int64s
from hbparse.decoders.scheduling.encoded import EncodedBatch
from hbparse.decoders.scheduling.kept import FOREIGN
from hbparse.io.conll.sentence import base_label


class Labelled(NamedTuple):
    heads: Int64s  # (words,), numbered as in a CoNLL file
    labels: Int64s  # (words,)
    timed_out: bool = False
    fell_back: bool = False


def label_classes(labels: Sequence[str], limited: Sequence[str]) -> Int64s:
    """Each label's index in `limited`, where `nsubj` covers `nsubj:pass`; or one past the end."""
    index = {name: number for number, name in enumerate(limited)}
    return np.array([index.get(base_label(n), index.get(n, len(limited))) for n in labels])


class Labeller:
    """For one sentence. Arcs are given as heads and words, numbered as in `decoders.graph`."""

    def __init__(self, batch: EncodedBatch, sentence: int, limited: Bools) -> None:
        """`limited` marks the labels that a foreign kept label must not count as."""
        self._batch, self._limited, self.nodes = batch, limited, batch.arcs.nodes(sentence)
        self._kept = np.array(batch.kept[sentence].labels) if batch.kept else None

    def scores(self, heads: Int64s, words: Int64s) -> Float32s:
        """Less what the rules take from a label whatever the rest of the tree."""
        scores, rules, nodes = (
            self.scores_without_rules(heads, words),
            self._batch.rules,
            self.nodes,
        )
        if rules:
            costs = rules.as_dependent[nodes[words]] + rules.as_head[nodes[heads]]
            scores -= costs * ~rules.is_exempt[nodes[words], None]
        return scores

    def scores_without_rules(self, heads: Int64s, words: Int64s) -> Float32s:
        """For each arc, its labels' logits; -inf for the labels that it may not have."""
        arcs, masks = self._batch.arcs, self._batch.model.inventory.label_masks
        logits = arcs.reading.label_logits(self.nodes[heads], self.nodes[words])
        scores: Float32s = logits[:, : arcs.label_count] + masks[(heads == 0).view(np.int8)]
        if self._kept is not None:
            kept = self._kept[words - 1, None]
            scores[(kept >= 0) & (kept != np.arange(arcs.label_count))] = -np.inf
            scores[(kept == FOREIGN) & self._limited] = -np.inf
        return scores
