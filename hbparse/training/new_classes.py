"""Where a tag or label that is new to a fine-tuned model starts: as a copy of the one that the
model gives its words. From any other start, a short run cannot lift it over that rival."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

from hbparse.io.conll.layout import DEPREL
from hbparse.io.conll.sentence import Sentence
from hbparse.network.model.columns import XPOS_TRAIT
from hbparse.network.model.model import Model
from hbparse.network.model.subsets import Rows, label_rows, output_classes, rows_among
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions

_EXAMPLES = 5  # words of each new class that the old model is asked about
_PRESUMED_RIVALS = 20  # words, so that a class that was seen once does not oust its rival

_Word = tuple[int, int]  # a sentence's index, and a word's in it


class _Origin(NamedTuple):
    new: str
    old: str
    lead: float  # of the new one's score; positive if most words that they compete for are its own


def copy_rows_for_new_classes(
    model: Model, base: Model, sentences: Sequence[Sentence], has_same_tagger: bool
) -> None:
    """In place. `model` has grown out of `base`."""
    old, new = output_classes(base.targets), output_classes(model.targets)
    for column in model.targets.columns("tags") if has_same_tagger else ():
        name = column.name
        added = {*new[name]} - {*old[name]} if name in old else set()
        for origin in _origins(base, sentences, column.index, added):
            if origin.old not in old[name]:  # a rule of the language made it
                continue
            targets, sources = {name: [origin.new]}, {name: [origin.old]}
            _copy(model, rows_among(new, targets), base, rows_among(old, sources), origin.lead)
            target, source = XPOS_TRAIT + origin.new, XPOS_TRAIT + origin.old
            if target in model.targets.traits and source in base.targets.traits:
                targets, sources = {"traits": [target]}, {"traits": [source]}
                _copy(model, rows_among(new, targets), base, rows_among(old, sources), 0)
    added = {*model.inventory.labels} - {*base.inventory.labels}
    for origin in _origins(base, sentences, DEPREL, added):
        rows = label_rows(model.inventory, [origin.new])
        _copy(model, rows, base, label_rows(base.inventory, [origin.old]), origin.lead)


def _origins(
    base: Model, sentences: Sequence[Sentence], column: int, added: set[str]
) -> Iterator[_Origin]:
    counts, examples = Counter[str](), defaultdict[str, list[_Word]](list)
    for index, sentence in enumerate(sentences):
        for word, value in enumerate(sentence.column(column)):
            counts[value] += 1
            if value in added and counts[value] <= _EXAMPLES:
                examples[value].append((index, word))
    if not examples:
        return
    asked = sorted({index for words in examples.values() for index, _ in words})
    options = ParseOptions("greedy", overwrite=tuple(base.targets.classes))
    results = ModelStages(base).run([sentences[index] for index in asked], options)
    given = {i: next(r.annotated()).column(column) for i, r in zip(asked, results, strict=True)}
    sources = {
        value: Counter(given[index][word] for index, word in words).most_common(1)[0][0]
        for value, words in examples.items()
    }
    rivals = counts.copy()
    for value, source in sources.items():
        rivals[source] += counts[value]
    for value, source in sources.items():
        share = counts[value] / (rivals[source] + _PRESUMED_RIVALS)
        yield _Origin(value, source, log(2 * share))


def _copy(model: Model, targets: Rows, base: Model, sources: Rows, added_bias: float) -> None:
    for name, weights in model.weights.items():
        layer, _, part = name.rpartition(".")
        if layer in targets:
            copied = base.weights[name][sources[layer]]
            weights[targets[layer]] = copied + added_bias * (part == "bias")
