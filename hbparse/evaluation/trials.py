"""Decoding a treebank, and marking each word right or wrong."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hbparse.arrays import Ints
from hbparse.conll.sentence import UPOS
from hbparse.conll.treebank import GoldTree
from hbparse.decoding.batch import Batch
from hbparse.decoding.options import Options
from hbparse.decoding.parse import Parse
from hbparse.evaluation.scores import base_label
from hbparse.pipeline.chunks import chunks
from hbparse.pipeline.pipeline import Decoder


@dataclass
class Trial:
    """The arrays have an entry a word. Label subtypes are ignored, as by the official scorer."""

    parses: list[Parse]
    right_head: Ints
    right_arc: Ints
    right_tag: Ints
    seconds: float

    @property
    def uas(self) -> float:
        return float(100 * self.right_head.mean())

    @property
    def las(self) -> float:
        return float(100 * self.right_arc.mean())

    @property
    def predictions(self) -> float:
        return sum(parse.predictions for parse in self.parses) / len(self.parses)


def run_trial(decoder: Decoder, gold: Sequence[GoldTree], options: Options) -> Trial:
    start = time.perf_counter()
    batches = chunks([tree.sentence for tree in gold])
    parses = [parse for batch in batches for parse in decoder.decode(batch, options)]
    seconds = time.perf_counter() - start
    marks = np.concatenate(
        [
            mark_arcs(tree, parse.trees[0].heads, parse.trees[0].labels)
            for tree, parse in zip(gold, parses, strict=True)
        ]
    )
    right_tag = [
        word[UPOS] == tag
        for tree, parse in zip(gold, parses, strict=True)
        for word, tag in zip(tree.sentence.words, parse.tags or [], strict=False)
    ]
    return Trial(parses, marks[:, 0], marks[:, 1], np.array(right_tag), seconds)


def gold_batches(
    decoder: Decoder, gold: Sequence[GoldTree], options: Options
) -> Iterator[tuple[Sequence[GoldTree], Batch]]:
    """For running searches of one's own: each batch, with its gold trees."""
    start = 0
    for sentences in chunks([tree.sentence for tree in gold]):
        yield gold[start : start + len(sentences)], decoder.batch(sentences, [], options)
        start += len(sentences)


def mark_arcs(gold: GoldTree, heads: Sequence[int], labels: Sequence[str]) -> Ints:
    """(words, 2): is the head right, and are head and label both?"""
    right_head = np.equal(gold.heads, heads)
    same = [base_label(a) == base_label(b) for a, b in zip(gold.labels, labels, strict=True)]
    return np.column_stack([right_head, right_head & same])
