"""Trees in which some heads or labels are blank.

The arc and label scorers learn from the annotated arcs alone. A Stack-LSTM needs whole derivations,
so before each epoch the network as it stands fills the blanks, around what is annotated.
"""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from hbparse import limits
from hbparse.decoders.graph.eisner import eisner
from hbparse.decoders.graph.mst import mst
from hbparse.decoders.scheduling.kept import KeptArcs
from hbparse.decoders.transitions.oracle import is_projective
from hbparse.errors import HbparseError
from hbparse.io.conll.layout import DEPREL, HEAD
from hbparse.io.conll.sentence import Sentence
from hbparse.io.conll.treebank import GoldTree, gold_tree, is_partial, require_forest
from hbparse.network.model.model import Model
from hbparse.pipeline.batching import chunks
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions

log = logging.getLogger(__name__)


def sketched_tree(sentence: Sentence, multi_root: bool) -> GoldTree:
    """Blank heads get near ones, which cross only if they must. Blank labels stay blank."""
    if not is_partial(sentence):
        return gold_tree(sentence, multi_root)
    given = list(map(sentence.head, range(len(sentence.words))))
    require_forest(sentence, given, multi_root)
    roots = [word for word, head in enumerate(given, 1) if head == 0]
    # The decoders take one root, so any others hang from the first for the moment.
    heads = [roots[0] if word in roots[1:] else head for word, head in enumerate(given, 1)]
    places = np.arange(len(heads) + 1.0)
    allowed = KeptArcs(heads, [], [not head for head in heads]).arc_mask()
    scores = np.where(
        allowed & (places[:, None] != places), -abs(places[:, None] - places), -np.inf
    )
    tree = eisner(scores) if len(heads) <= limits.CUBIC_SENTENCE_WORDS else None
    tree = mst(scores) if tree is None else tree
    assert tree is not None
    tree[roots] = 0
    return GoldTree(sentence, tree[1:].tolist(), sentence.column(DEPREL))


def require_arcs(
    train: Sequence[GoldTree], dev: Sequence[GoldTree], files: Collection[str]
) -> None:
    """Without any, the network would only learn, or be scored on, its own guesses."""
    for trees, purpose in ((train, "learn from"), (dev, "score on")):
        sources = {tree.sentence.source for tree in trees}.intersection(files)
        with_arcs = {tree.sentence.source for tree in trees if tree.sentence.fills(HEAD)}
        if not with_arcs:
            names, advice = ", ".join(sorted(sources)), "annotate some, or use --unsupervised"
            cause = f"there are no arcs to {purpose}, since every HEAD is blank"
            raise HbparseError(f"{names or 'the sentences'}: {cause}; {advice}")
        for source in sorted(sources - with_arcs):
            log.warning("%s has no arcs to %s, since every HEAD is blank", source, purpose)


def completed(model: Model, trees: Sequence[GoldTree]) -> list[GoldTree]:
    """`trees` are sketches. One that no decoder can finish keeps its heads."""
    pipeline, inventory, result = ModelStages(model), model.inventory, list(trees)
    waiting = [index for index, tree in enumerate(trees) if is_partial(tree.sentence)]
    for index in waiting:
        sketch = trees[index]
        usable = [inventory.word_labels if head else inventory.root_labels for head in sketch.heads]
        labels = [
            x if x in names else names[0] for x, names in zip(sketch.labels, usable, strict=True)
        ]
        result[index] = replace(sketch, labels=labels)
    for decoder in ("eisner", "mst", "greedy") if model.architecture.scores_arcs else ("greedy",):
        options, failed = ParseOptions(decoder, keep_heads=True, skip_invalid=True), []
        for group in chunks(waiting, weigh=lambda index: len(trees[index].heads)):
            found = pipeline.run([trees[index].sentence for index in group], options)
            for index, (sentence, parse, *_) in zip(group, found, strict=True):
                if parse.trees and (inventory.swap or is_projective(parse.trees[0].heads)):
                    result[index] = GoldTree(sentence, parse.trees[0].heads, parse.trees[0].labels)
                else:
                    failed.append(index)
        waiting = failed
    return result
