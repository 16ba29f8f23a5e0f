"""Cutting a stream of sentences into batches."""

from collections.abc import Iterable, Iterator

from hbparse.conll.sentence import Sentence

BATCH_LINES = 16_000  # about as many words; more gains little speed and costs memory
_RAMP = 32


def chunks(
    sentences: Iterable[Sentence], size: int = BATCH_LINES, ramp: bool = False
) -> Iterator[list[Sentence]]:
    """With `ramp`, the first batches are small, so that a slow source gets answers at once."""
    limit = 1 if ramp else size
    chunk: list[Sentence] = []
    lines = 0
    for sentence in sentences:
        chunk.append(sentence)
        lines += len(sentence.lines) or 1
        if lines >= limit:
            yield chunk
            chunk, lines, limit = [], 0, min(size, limit * _RAMP)
    if chunk:
        yield chunk
