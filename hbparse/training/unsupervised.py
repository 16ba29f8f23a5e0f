"""Trees for tagged text that has none. A network then learns from them as from any others."""

import logging
from collections.abc import Sequence
from itertools import islice

import numpy as np

from hbparse.arrays import Float64s
from hbparse.decoders.graph.induction import expectation_maximisation
from hbparse.decoders.graph.mst import mst
from hbparse.errors import HbparseError
from hbparse.io.conll.layout import BLANK, DEPREL, HEAD
from hbparse.io.conll.sentence import TAG_COLUMNS, Sentence
from hbparse.io.conll.treebank import GoldTree
from hbparse.network.model.vocabulary import extended, numbered

log = logging.getLogger(__name__)
_ROUNDS = 10
_LONGEST = 30  # words; longer sentences cost cubic time, and teach EM little
_RULE_BIAS = 6.0
_NOMINALS = "NOUN PROPN PRON"
# Who depends on whom in Universal Dependencies, in any language (after Naseem et al. 2010).
_HEAD_RULES = {
    "ROOT": "VERB",
    "VERB": f"{_NOMINALS} VERB ADV AUX PART SCONJ CCONJ PUNCT INTJ",
    "NOUN": "NOUN PROPN ADJ DET NUM ADP",
    "PROPN": "PROPN ADJ DET NUM ADP",
    "PRON": "ADP",
    "ADJ": "ADV",
}


def treeless(sentence: Sentence, multi_root: bool) -> GoldTree:
    """Any tree in the file is thrown away."""
    for word in sentence.words:
        word[HEAD] = word[DEPREL] = BLANK
    return GoldTree(sentence, [], [])


def has_universal_tags(trees: Sequence[GoldTree], tag_column: str) -> bool:
    tags = {tag for tree in trees for tag in tree.sentence.column(TAG_COLUMNS[tag_column])}
    return "VERB" in tags or {"NOUN", "ADJ"} <= tags


def induce_trees(
    train: Sequence[GoldTree], dev: Sequence[GoldTree], tag_column: str, head_rules: bool
) -> None:
    """In place. EM sees only `train`."""
    columns = [tree.sentence.column(TAG_COLUMNS[tag_column]) for tree in (*train, *dev)]
    names = ["ROOT", *extended([], (tag for column in columns for tag in column))]
    ids = numbered(names)
    sentences = [np.array([0, *map(ids.get, column)]) for column in columns]
    short = [tags for tags in sentences[: len(train)] if len(tags) <= _LONGEST + 1]
    if not short:
        raise HbparseError(f"--unsupervised needs some sentences of {_LONGEST} words or fewer")
    words, bias = sum(map(len, short)) - len(short), _bias(names, head_rules)
    rounds = islice(expectation_maximisation(short, bias), _ROUNDS)
    for number, (likelihood, model) in enumerate(rounds, 1):  # noqa: B007
        log.info("EM round %d/%d  log-likelihood %.4f a word", number, _ROUNDS, likelihood / words)
    for tree, tags in zip((*train, *dev), sentences, strict=True):
        heads = mst(model.scores(tags))
        assert heads is not None
        tree.heads = heads[1:].tolist()
        tree.labels = ["dep" if head else "root" for head in tree.heads]
        for word, head, label in zip(tree.sentence.words, tree.heads, tree.labels, strict=True):
            word[HEAD], word[DEPREL] = str(head), label


def _bias(tags: list[str], head_rules: bool) -> Float64s:
    bias = np.zeros((len(tags), 2, len(tags)))
    for row, head in zip(bias, tags if head_rules else (), strict=False):
        row += _RULE_BIAS * np.isin(tags, _HEAD_RULES.get(head, "").split())
    if head_rules and not bias.any():
        raise HbparseError("--head-rules needs Universal Dependencies tags, such as NOUN and VERB")
    return bias
