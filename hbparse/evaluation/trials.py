"""Running the pipeline on a treebank, and marking what comes out."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from hbparse.arrays import Bools
from hbparse.decoders.scheduling.encoded import EncodedBatch
from hbparse.decoders.scheduling.parse import Parse
from hbparse.decoders.transitions.states import Arcs
from hbparse.evaluation.marks import Marks, f1, right_arcs
from hbparse.evaluation.scores import counted_words
from hbparse.evaluation.significance import paired_interval
from hbparse.io.conll.batch import Batch
from hbparse.io.conll.layout import DEPREL, HEAD
from hbparse.io.conll.sentence import BLANKS, Sentence
from hbparse.io.conll.treebank import GoldTree, is_partial
from hbparse.pipeline.batching import chunks
from hbparse.pipeline.enhance import without_deps
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions


@dataclass
class Trial:
    parses: list[Parse]
    marks: Marks
    counted: Bools  # the words that the scores are over
    seconds: float

    def accuracy(self, right: Bools) -> float:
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

    def las_gain_interval(self, baseline: "Trial") -> tuple[float, float]:
        lengths = self.marks.gold.lengths
        return paired_interval(self.marks.arc, baseline.marks.arc, self.counted, lengths)


def run_trial(
    pipeline: ModelStages, gold: Sequence[GoldTree], options: ParseOptions, no_punct: bool = False
) -> Trial:
    """Given tags are not heeded, unless the model needs them. A partial tree counts its heads."""
    options = replace(options, retag="upos" in pipeline.model.targets.classes)
    sentences = [without_deps(tree.sentence) for tree in gold]
    # Turning rows into columns and back is reading and writing, which `--stats` leaves out too.
    batches, start = list(map(Batch.of, chunks(sentences))), time.perf_counter()
    outputs = [pipeline.run(batch, options) for batch in batches]
    seconds = time.perf_counter() - start
    results = [result for output in outputs for result in output]
    parsed = [next(result.annotated()) for result in results]
    marks = Marks(list(map(_without_blanks, sentences, parsed)), parsed)
    has_head = [head not in BLANKS for sentence in sentences for head in sentence.column(HEAD)]
    counted = counted_words(marks, no_punct) & has_head
    return Trial([r.parse for r in results], marks, counted, seconds)


def _without_blanks(gold: Sentence, parsed: Sentence) -> Sentence:
    """What a partial tree leaves open, the parse cannot have wrong."""
    if not is_partial(gold):
        return gold
    words = [word[:] for word in gold.words]
    for word, found in zip(words, parsed.words, strict=True):
        for place in (HEAD, DEPREL):
            word[place] = found[place] if word[place] in BLANKS else word[place]
    return Sentence([*words])


def gold_batches(
    pipeline: ModelStages, gold: Sequence[GoldTree], options: ParseOptions
) -> Iterator[tuple[Sequence[GoldTree], EncodedBatch]]:
    """For running searches of one's own: each batch, with its gold trees."""
    for trees in chunks(gold, weigh=lambda tree: len(tree.sentence.lines)):
        yield trees, pipeline.encode([tree.sentence for tree in trees], options)


def mark_leaf(gold: GoldTree, arcs: Arcs, batch: EncodedBatch) -> Bools:
    return right_arcs(gold.heads, gold.labels, arcs.heads, batch.label_names(arcs.labels))
