"""Model-labelled trees: counted once, then streamed a shard at a time."""

import logging
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any

from hbparse.decoders.transitions.oracle import is_projective
from hbparse.errors import HbparseError, unreadable
from hbparse.io.conll.blanks import with_file_columns
from hbparse.io.conll.layout import FEATS, FORM, LEMMA, UPOS, XPOS
from hbparse.io.conll.reader import read_conll
from hbparse.io.conll.sentence import BLANKS, Sentence, base_label
from hbparse.io.conll.treebank import GoldTree, gold_tree, require_tags
from hbparse.io.files import StrPath, is_regular_file
from hbparse.network.model.columns import COLUMNS
from hbparse.network.model.model import Model
from hbparse.training.silver_classes import (
    missing_relations,
    with_combinations,
    with_labels,
    with_scripts,
)

log = logging.getLogger(__name__)
_MOST_COUNTED = 150_000  # distinct forms; beyond that the rarest are forgotten
Correct = Callable[[Sentence], None]  # in place


@dataclass
class Census:
    words: int = 0
    forms: Counter[str] = field(default_factory=Counter)
    checksum: int = 0  # see `provenance.SilverRecord`
    annotation_checksum: int = 0
    tags: Counter[tuple[str, ...]] = field(default_factory=Counter)  # UPOS, XPOS and FEATS
    lemmas: Counter[tuple[str, str]] = field(default_factory=Counter)  # with their forms
    new_labels: Counter[str] = field(default_factory=Counter)

    def add(self, tree: GoldTree, correct: Correct | None) -> None:
        """The checksums are of the files as they are, and the counts of what a student sees."""
        self.forms.update(forms := tree.sentence.column(FORM))
        self.checksum = zlib.crc32(f"{forms}{tree.heads}".encode(), self.checksum)
        columns = [tree.labels, *(tree.sentence.column(column.index) for column in COLUMNS)]
        self.annotation_checksum = zlib.crc32(str(columns).encode(), self.annotation_checksum)
        if correct:
            correct(tree.sentence)
        words = tree.sentence.words
        self.tags.update(map(itemgetter(UPOS, XPOS, FEATS), words))
        self.lemmas.update((w[FORM], w[LEMMA]) for w in words if w[LEMMA] not in (w[FORM], *BLANKS))
        self.forms, self.tags = _bounded(self.forms), _bounded(self.tags)
        self.lemmas = _bounded(self.lemmas)

    def grown(self, model: Model) -> Model:
        """With the classes that `silver_classes` allows."""
        places, tags = (
            [c.index - UPOS for c in model.targets.columns("tags")],
            Counter[tuple[str, ...]](),
        )
        for row, count in self.tags.items():
            tags[tuple(row[place] for place in places)] += count
        targets = with_scripts(with_combinations(model.targets, tags), self.lemmas)
        return replace(
            model, targets=targets, inventory=with_labels(model.inventory, [*self.new_labels])
        )


def _bounded(counts: Counter[Any]) -> Counter[Any]:
    if len(counts) <= _MOST_COUNTED:
        return counts
    return Counter(dict(counts.most_common(_MOST_COUNTED * 2 // 3)))


@dataclass
class Silver:
    paths: Sequence[StrPath]
    most_words: int | None
    encoding: str
    skip_invalid: bool

    def __post_init__(self) -> None:
        for path in self.paths:
            if not is_regular_file(path):
                raise unreadable(path, "--silver needs a file, to read repeatedly")

    def sentences(self) -> Iterator[Sentence]:
        """Up to the one that reaches `most_words`."""
        words = 0
        for path in self.paths:
            for sentence in with_file_columns(read_conll(path, self.encoding, self.skip_invalid)):
                if self.most_words is not None and words >= self.most_words:
                    return
                words += len(sentence.words)
                if sentence.words or sentence.problem:
                    yield sentence

    def tree(self, sentence: Sentence, model: Model) -> GoldTree | None:
        """None for one that the model could not build, such as one with a label that gold lacks."""
        inventory = model.inventory
        try:
            require_tags(sentence, model.vocabularies.tag_column)
            tree = gold_tree(sentence, inventory.multi_root)
        except HbparseError:
            if not self.skip_invalid:
                raise
            return None
        known = inventory.label_ids
        tree.labels = [label if label in known else base_label(label) for label in tree.labels]
        on_words, on_root = set(inventory.word_labels), inventory.root_labels
        arcs = zip(tree.heads, tree.labels, strict=True)
        fits = tree.heads and all(label in (on_words if head else on_root) for head, label in arcs)
        return tree if fits and (inventory.swap or is_projective(tree.heads)) else None

    def census(self, model: Model, correct: Correct | None = None) -> Census:
        """Also the moment to refuse a bad file."""
        census, usable, left_out = Census(), 0, 0
        missing = missing_relations(model.inventory)
        widened = replace(model, inventory=with_labels(model.inventory, missing))
        for sentence in self.sentences():
            census.words += len(sentence.words)
            if tree := self.tree(sentence, model):
                usable += 1
                census.add(tree, correct)
            elif tree := self.tree(sentence, widened):
                usable += 1
                census.new_labels.update(label for label in tree.labels if label in missing)
            else:
                left_out += 1
        why = "invalid, or with labels or crossing arcs that the gold trees lack"
        if not usable:
            raise HbparseError(f"--silver has no usable tree: its {left_out} sentences are {why}")
        if left_out:
            log.warning("leaving out %d silver sentence(s): %s", left_out, why)
        return census
