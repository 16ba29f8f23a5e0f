"""The labels of a graph decoder's arcs."""

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.decoding.batch import Batch
from hbparse.decoding.kept import FOREIGN


class Labeller:
    def __init__(self, batch: Batch, limited: Ints) -> None:
        """`limited` marks the labels that a foreign kept label must not count as."""
        self._batch, self._limited = batch, limited
        inventory = batch.model.inventory
        seen = [
            [label in names for label in inventory.labels]
            for names in (inventory.word_labels, inventory.root_labels)
        ]
        self._masks = np.where(seen, 0, -np.inf).astype(np.float32)

    def scores(self, sentence: int, heads: Ints, words: Ints) -> Floats:
        """For each arc, its labels' logits; -inf for the labels that it may not have."""
        arcs = self._batch.arcs
        nodes = arcs.nodes(sentence)
        logits = arcs.reading.label_logits(nodes[heads], nodes[words])[:, : arcs.label_count]
        scores: Floats = logits + self._masks[(heads == 0).view(np.int8)]
        if self._batch.kept:
            kept = np.array(self._batch.kept[sentence].labels)[words - 1, None]
            scores[(kept >= 0) & (kept != np.arange(arcs.label_count))] = -np.inf
            scores[(kept == FOREIGN) & self._limited] = -np.inf
        return scores
