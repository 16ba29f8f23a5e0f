"""Cross-validation: for each part of a treebank, a model that has not seen it."""

import logging
from collections.abc import Iterator, Sequence

from hbparse.errors import HbparseError
from hbparse.evaluation.review import Numbered
from hbparse.io.conll.layout import HEAD
from hbparse.pipeline.model_stages import ModelStages
from hbparse.training.train_model import train_model
from hbparse.training.training_options import TrainingOptions

log = logging.getLogger(__name__)
_FEWEST_TREES = 20


def unseen_parts(
    sentences: Sequence[Numbered], folds: int, options: TrainingOptions
) -> Iterator[tuple[ModelStages, Sequence[Numbered]]]:
    """Parts are runs of sentences, so that few documents lie on both sides."""
    trees = [pair for pair in sentences if pair[1].fills(HEAD)]
    if len(trees) < max(folds, _FEWEST_TREES):
        raise HbparseError(f"--folds {folds} needs at least {max(folds, _FEWEST_TREES)} trees")
    for fold in range(folds):
        start, end = (len(trees) * edge // folds for edge in (fold, fold + 1))
        log.info("fold %d/%d", fold + 1, folds)
        others = [sentence.copy() for _, sentence in (*trees[:start], *trees[end:])]
        yield ModelStages(train_model([others], None, None, options)), trees[start:end]
