"""Reading the training and dev trees of a run."""

import logging
from collections.abc import Callable, Sequence

from hbparse import limits
from hbparse.errors import HbparseError
from hbparse.io.conll.sentence import Sentence
from hbparse.io.conll.treebank import GoldTree, Treebank, read_treebank, treebank_name
from hbparse.network.model.model import Model
from hbparse.training.training_options import RunOptions

log = logging.getLogger(__name__)
_HELD_OUT_EVERY = 10


def read_train_dev(
    model: Model,
    train: Sequence[Treebank],
    dev: Treebank | None,
    options: RunOptions,
    tree_of: Callable[[Sentence, bool], GoldTree] | None = None,
    tag_column: str | None = None,
) -> tuple[list[GoldTree], list[GoldTree]]:
    """Without a dev file, every tenth training sentence is held out."""

    def read(treebank: Treebank) -> list[GoldTree]:
        return read_treebank(
            treebank,
            options.encoding,
            skip_invalid=options.skip_invalid,
            multi_root=model.inventory.multi_root,
            tag_column=tag_column or model.vocabularies.tag_column,
            tree_of=tree_of,
        )

    trees = [tree for treebank in train for tree in read(treebank)]
    if dev is not None:
        held_out = read(dev)
    elif len(trees) < _HELD_OUT_EVERY:
        names = " with ".join(map(treebank_name, train))
        raise HbparseError(f"{names} is too small to hold sentences out; give --dev")
    else:
        held_out = trees[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY]
        del trees[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY]
        log.info("no --dev: holding out %d training sentences", len(held_out))
    # Tuning runs every decoder, so dev must suit them all.
    usable = [tree for tree in held_out if len(tree.sentence.words) <= limits.CUBIC_SENTENCE_WORDS]
    if not usable:
        raise HbparseError(f"every dev sentence has over {limits.CUBIC_SENTENCE_WORDS:,} words")
    return trees, usable
