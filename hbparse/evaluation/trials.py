"""Running the pipeline on a treebank, and marking what comes out."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hbparse.arrays import Ints
from hbparse.conll.treebank import GoldTree
from hbparse.decoding.batch import Batch
from hbparse.decoding.parse import Parse
from hbparse.evaluation.marks import Marks, f1, right_arcs
from hbparse.evaluation.scores import counted_words
from hbparse.pipeline.chunks import chunks
from hbparse.pipeline.options import Options
from hbparse.pipeline.pipeline import Pipeline
from hbparse.transitions.states import Arcs


@dataclass
class Trial:
    parses: list[Parse]
    marks: Marks
    counted: Ints  # the words that the scores are over
    seconds: float

    def accuracy(self, right: Ints) -> float:
        return f1(right & self.counted, self.counted.sum(), self.counted.sum())

    @property
    def uas(self) -> float:
        return self.accuracy(self.marks.head)

    @property
    def las(self) -> float:
        return self.accuracy(self.marks.arc)

    @property
    def predictions(self) -> float:
        return sum(parse.predictions for parse in self.parses) / len(self.parses)


def run_trial(
    pipeline: Pipeline, gold: Sequence[GoldTree], options: Options, no_punct: bool = False
) -> Trial:
    sentences, start = [tree.sentence for tree in gold], time.perf_counter()
    results = [result for batch in chunks(sentences) for result in pipeline.run(batch, options)]
    seconds = time.perf_counter() - start
    marks = Marks(sentences, [next(result.annotated()) for result in results])
    return Trial([r.parse for r in results], marks, counted_words(marks, no_punct), seconds)


def gold_batches(
    pipeline: Pipeline, gold: Sequence[GoldTree], options: Options
) -> Iterator[tuple[Sequence[GoldTree], Batch]]:
    """For running searches of one's own: each batch, with its gold trees."""
    for trees in chunks(gold, weigh=lambda tree: len(tree.sentence.lines)):
        yield trees, pipeline.encode([tree.sentence for tree in trees], options)


def mark_leaf(gold: GoldTree, arcs: Arcs, batch: Batch) -> Ints:
    return right_arcs(gold.heads, gold.labels, arcs.heads, batch.label_names(arcs.labels))
