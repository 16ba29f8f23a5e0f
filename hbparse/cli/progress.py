"""The count of words that a long run shows on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

_SECONDS_BEFORE = 2


@contextmanager
def word_counter(output: IO[bytes]) -> Iterator[Callable[[int], object]]:
    if output.isatty() or not (sys.stderr and sys.stderr.isatty()):
        yield lambda words: None
        return
    from tqdm import tqdm

    with tqdm(unit=" words", delay=_SECONDS_BEFORE, leave=False) as bar:
        yield bar.update
