"""Reading a treebank with a transformer, once for a whole run. The vectors wait on disk."""

import logging
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from tqdm import tqdm

from hbparse.arrays import Float16s
from hbparse.errors import HbparseError
from hbparse.io.conll.treebank import GoldTree
from hbparse.network.backends.transformer import Forms, open_encoder
from hbparse.network.model.input_encoder import read_forms
from hbparse.network.model.model import Model
from hbparse.network.model.transformer import Checkpoint
from hbparse.pipeline.batching import chunks
from hbparse.pipeline.workers import ordered_map

log = logging.getLogger(__name__)
_LEAST_DEVIATION = 1e-3
_BATCH_WORDS = 8_000  # whose vectors are in memory at once, in each job


class StoredVectors(Mapping[Forms, Float16s]):
    """Each sentence's, in one file. Every reading opens it anew, so processes may share it."""

    def __init__(self, path: Path, size: int) -> None:
        self._path, self._size = path, size
        self._offsets: dict[Forms, int] = {}

    def add(self, forms: Forms, vectors: Float16s) -> None:
        try:
            with open(self._path, "ab" if self._offsets else "wb") as stream:
                self._offsets[forms] = stream.tell()
                stream.write(vectors.tobytes())
        except OSError as error:
            cause = f"cannot write the transformer's vectors to {self._path}: {error.strerror}"
            raise HbparseError(f"{cause}; they take {2 * self._size} bytes a word") from None

    def __getitem__(self, forms: Forms) -> Float16s:
        count, offset = len(forms) * self._size, self._offsets[forms]
        try:
            numbers = np.fromfile(self._path, np.float16, count, offset=offset)
            return numbers.reshape(len(forms), self._size)
        except (OSError, ValueError):
            raise HbparseError(f"{self._path} was changed or removed during training") from None

    def __contains__(self, forms: object) -> bool:
        return forms in self._offsets

    def __iter__(self) -> Iterator[Forms]:
        return iter(self._offsets)

    def __len__(self) -> int:
        return len(self._offsets)


@contextmanager
def treebank_read_once(
    model: Model,
    train: Sequence[GoldTree],
    dev: Sequence[GoldTree],
    path: Path | None,
    progress: bool,
) -> Iterator[None]:
    """Also measures the vectors' mean and deviation, for a model that starts from nothing.

    The vectors are at `path`, or else in a temporary folder, until the end.
    """
    if model.transformer is None:
        yield
        return
    record = model.transformer
    encoder = open_encoder(record.checkpoint, model.precision)
    sentences = [read_forms(tree.sentence) for tree in (*train, *dev)]
    log.info("reading %d words with %s", sum(map(len, sentences)), record.checkpoint.name)
    with ExitStack() as stack:
        path = path or Path(stack.enter_context(tempfile.TemporaryDirectory()), "vectors")
        stack.callback(path.unlink, missing_ok=True)
        stored, distinct = StoredVectors(path, encoder.size), list(dict.fromkeys(sentences))
        batches = list(chunks(distinct, _BATCH_WORDS, weigh=len))
        embed = partial(_embedded, record.checkpoint, model.precision)
        read = ordered_map(embed, batches, model.provenance.jobs or 1)
        shown = tqdm(read, "transformer", len(batches), False, disable=None if progress else True)
        for forms, vectors in zip(distinct, chain.from_iterable(shown), strict=True):
            stored.add(forms, vectors)
        if not any(record.deviation):
            learned = sentences[: len(train)]
            count = sum(map(len, learned))
            mean = sum(stored[forms].sum(axis=0, dtype=np.float64) for forms in learned) / count
            variance = sum(np.square(stored[forms] - mean).sum(axis=0) for forms in learned) / count
            record.mean = np.round(mean, 5).tolist()
            record.deviation = np.round(np.sqrt(variance) + _LEAST_DEVIATION, 5).tolist()
        with encoder.remembering(stored):
            yield


def _embedded(checkpoint: Checkpoint, precision: str, sentences: list[Forms]) -> list[Float16s]:
    return open_encoder(checkpoint, precision).embed(sentences)
