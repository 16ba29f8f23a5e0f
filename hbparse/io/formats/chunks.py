"""Gathering parts into chunks, each of which is one batch's work for one process."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from queue import Empty, Queue
from typing import NamedTuple

from hbparse.io.formats.corpus import waits, whole_openings
from hbparse.io.formats.input_file import Part
from hbparse.pipeline.machine import usable_cores

_FEWEST_WORDS = 4_000  # that a chunk is cut down to, so that all processes end together
_WORDS_THAT_REPAY = 6_000  # starting another process
_LULL_SECONDS = 0.02  # without input, after which what has come is answered
_PATIENCE_SECONDS = 2  # for more of an opening, where the text so far leaves its language open
_PARTS_AHEAD = 64


class Chunk(NamedTuple):
    parts: list[Part]
    repays_workers: bool  # there is probably much more to come at once


def file_chunks(
    parts: Iterable[Part], words: int, jobs: int | None, size: int | None
) -> Iterator[Chunk]:
    """Each has about that many words. `size` is that of all the parts, if it is known."""
    jobs = jobs or usable_cores()
    held, count, done_bytes, done_words, limit = list[Part](), 0, 0, 0, float(words)
    for part in whole_openings(parts):
        done_bytes, done_words = done_bytes + part.size, done_words + part.words
        left = ((size or 0) - done_bytes) * done_words / max(1, done_bytes)
        if not held and size and jobs > 1 and done_words + left > 2 * _WORDS_THAT_REPAY:
            limit = min(words, max(_FEWEST_WORDS, left / (1.5 * jobs)))
        held.append(part)
        if (count := count + (part.words or 1)) >= limit:
            yield Chunk(held, not size or count >= words or left > _WORDS_THAT_REPAY)
            held, count = [], 0
    if held:
        yield Chunk(held, False)


def stream_chunks(
    parts: Iterable[Part], words: int, is_sure: Callable[[str], bool]
) -> Iterator[Chunk | None]:
    """For input that may come slowly. None says that nothing more has come for now."""
    held, count = list[Part](), 0
    for part in _released(_arrivals(parts), is_sure):
        if part:
            held.append(part)
            count += part.words or 1
        if held and (count >= words or not part):
            yield Chunk(held, count >= words)
            held, count = [], 0
        if not part:
            yield None
    if held:
        yield Chunk(held, False)


def _released(
    arrivals: Iterator[Part | float], is_sure: Callable[[str], bool]
) -> Iterator[Part | None]:
    """As `whole_openings`. But in a lull, a part goes on if the text so far is sure of its
    language; and after a long one, it goes on in any case."""
    held = deque[Part]()
    for arrival in arrivals:
        is_lull = not isinstance(arrival, Part)
        if isinstance(arrival, Part):
            held.append(arrival)
        while held:
            if (opening := held[0].opening) and waits(held[0], held[-1]):
                if arrival == _PATIENCE_SECONDS:
                    opening.end(with_outer=True)
                elif not (is_lull and is_sure(opening.text)):
                    break
            yield held.popleft()
        if is_lull:
            yield None
    yield from held


def _arrivals(parts: Iterable[Part]) -> Iterator[Part | float]:
    """A number says that nothing has come for that many seconds. Another thread reads."""
    queue: Queue[Part | BaseException | None] = Queue(_PARTS_AHEAD)

    def read() -> None:
        try:
            for part in parts:
                queue.put(part)
            queue.put(None)
        except BaseException as error:
            queue.put(error)

    def following() -> Generator[float, None, Part | BaseException | None]:
        for seconds in (_LULL_SECONDS, _PATIENCE_SECONDS):
            try:
                return queue.get(timeout=seconds)
            except Empty:
                yield seconds
        return queue.get()

    threading.Thread(target=read, daemon=True).start()
    while (arrival := (yield from following())) is not None:
        if isinstance(arrival, BaseException):
            raise arrival
        yield arrival
