"""Reading a treebank with a transformer, once for a whole run."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np
from tqdm import tqdm

from hbparse.arrays import Float16s
from hbparse.io.conll.treebank import GoldTree
from hbparse.network.backends.transformer import Forms, open_encoder
from hbparse.network.model.input_encoder import read_forms
from hbparse.network.model.model import Model
from hbparse.network.model.transformer import Checkpoint
from hbparse.pipeline.batching import chunks
from hbparse.pipeline.workers import ordered_map

log = logging.getLogger(__name__)
_LEAST_DEVIATION = 1e-3


@contextmanager
def treebank_read_once(
    model: Model, train: Sequence[GoldTree], dev: Sequence[GoldTree], progress: bool
) -> Iterator[None]:
    """Also measures the vectors' mean and deviation, for a model that starts from nothing."""
    if model.transformer is None:
        yield
        return
    record = model.transformer
    encoder = open_encoder(record.checkpoint, model.precision)
    sentences = [read_forms(tree.sentence) for tree in (*train, *dev)]
    log.info("reading %d words with %s", sum(map(len, sentences)), record.checkpoint.name)
    with encoder.remembering():
        batches = list(chunks(sentences, weigh=len))
        embed = partial(_embedded, record.checkpoint, model.precision)
        read = ordered_map(embed, batches, model.provenance.jobs or 1)
        shown = tqdm(read, "transformer", len(batches), False, disable=None if progress else True)
        vectors = [matrix for batch in shown for matrix in batch]
        encoder.remember(sentences, vectors)
        del vectors[len(train) :]
        if not any(record.deviation):
            count = sum(map(len, vectors))
            mean = sum(matrix.sum(axis=0, dtype=np.float64) for matrix in vectors) / count
            variance = sum(np.square(matrix - mean).sum(axis=0) for matrix in vectors) / count
            record.mean = np.round(mean, 5).tolist()
            record.deviation = np.round(np.sqrt(variance) + _LEAST_DEVIATION, 5).tolist()
        yield


def _embedded(checkpoint: Checkpoint, precision: str, sentences: list[Forms]) -> list[Float16s]:
    return open_encoder(checkpoint, precision).embed(sentences)
