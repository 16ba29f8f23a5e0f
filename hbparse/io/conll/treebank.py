"""Sentences with gold trees, checked before any work is spent on them."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hbparse.errors import HbparseError
from hbparse.io.conll.blanks import filled_columns
from hbparse.io.conll.layout import DEPREL, HEAD
from hbparse.io.conll.reader import read_conll
from hbparse.io.conll.sentence import BLANKS, TAG_COLUMNS, Sentence
from hbparse.io.conll.trees import cycles
from hbparse.io.files import StrPath, source_name

log = logging.getLogger(__name__)
_PROBLEMS_LISTED = 10

Treebank = StrPath | list[Sentence]  # a CoNLL file, or sentences that training may change


@dataclass(slots=True)
class GoldTree:
    sentence: Sentence
    heads: list[int]  # as in the file: words count from 1, and 0 is the root
    labels: list[str]


def treebank_name(treebank: Treebank) -> str:
    return "<sentences>" if isinstance(treebank, list) else source_name(treebank)


def files_among(treebanks: Sequence[Treebank | None]) -> list[StrPath]:
    return [found for found in treebanks if found is not None and not isinstance(found, list)]


def read_treebank(
    treebank: Treebank,
    encoding: str = "utf-8",
    *,
    skip_invalid: bool = False,
    multi_root: bool = False,
    tag_column: str | None = None,
    tree_of: Callable[[Sentence, bool], GoldTree] | None = None,
) -> list[GoldTree]:
    """Read every tree of a file; `tag_column` names a column that each word must fill.

    `tree_of` stands in for `gold_tree`, where the file's trees need not be whole.
    """
    trees, problems, name = [], [], treebank_name(treebank)
    for sentence in (
        treebank if isinstance(treebank, list) else read_conll(treebank, encoding, True)
    ):
        if sentence.problem:
            problems.append(sentence.problem)
        elif sentence.words:
            try:
                require_tags(sentence, tag_column)
                trees.append((tree_of or gold_tree)(sentence, multi_root))
            except HbparseError as error:
                problems.append(str(error))
    if problems and not (skip_invalid and trees):
        others = f" [the first of {len(problems):,} invalid sentences]" * (len(problems) > 1)
        raise HbparseError(problems[0] + others)
    if problems:
        for problem in problems[:_PROBLEMS_LISTED]:
            log.warning("%s", problem)
        log.warning("skipped %d invalid sentence(s) in %s", len(problems), name)
    if not trees:
        raise HbparseError(f"{name} holds no sentences")
    filled = filled_columns(tree.sentence for tree in trees)
    for tree in trees:
        tree.sentence.file_columns = filled
    return trees


def is_partial(sentence: Sentence) -> bool:
    return any(word[HEAD] in BLANKS or word[DEPREL] in BLANKS for word in sentence.words)


def require_tags(sentence: Sentence, tag_column: str | None) -> None:
    if tag_column is None:
        return
    column = TAG_COLUMNS[tag_column]
    for position, word in enumerate(sentence.words):
        if word[column] in BLANKS:
            cause = (
                f"{tag_column.upper()} is missing, and this model reads tags; "
                "tag the input, or use a model of the default preset, which needs none"
            )
            raise sentence.error(cause, position)


def gold_heads(sentence: Sentence) -> list[int]:
    heads = []
    for position in range(len(sentence.words)):
        head = sentence.head(position)
        if head is None:
            raise sentence.error("HEAD is missing", position)
        heads.append(head)
    return heads


def gold_tree(sentence: Sentence, multi_root: bool) -> GoldTree:
    for position, word in enumerate(sentence.words):
        for name, place in (("HEAD", HEAD), ("DEPREL", DEPREL)):
            if word[place] in BLANKS:
                cause = f"{name} is missing; only train --partial takes unfinished trees"
                raise sentence.error(cause, position)
    require_forest(sentence, heads := gold_heads(sentence), multi_root)
    return GoldTree(sentence, heads, sentence.column(DEPREL))


def require_forest(sentence: Sentence, heads: Sequence[int | None], multi_root: bool) -> None:
    require_no_cycle(sentence, heads)
    roots = [position for position, head in enumerate(heads) if head == 0]
    if len(roots) > 1 and not multi_root:
        cause = "several roots; if this treebank allows them, train with --multi-root"
        raise sentence.error(cause, roots[1])


def require_no_cycle(sentence: Sentence, heads: Sequence[int | None]) -> None:
    if found := cycles(heads):
        raise sentence.error("the heads form a cycle through this word", found[0][0] - 1)
