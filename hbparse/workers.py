"""An ordered map over processes, in constant memory.

Each worker has a pipe of its own, so its death is an end of file at any moment. The standard
pools share one pipe, and hang if a worker is killed in the middle of a large result.
"""

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from hbparse.errors import HbparseError

Item = TypeVar("Item")
Result = TypeVar("Result")


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int
) -> Generator[Result, None, None]:
    items = iter(items)
    # The first item is done here, so that a short input starts no process.
    yield from map(function, items if jobs == 1 else islice(items, 1))
    workers: list[Worker] = []
    busy: deque[Worker] = deque()
    try:
        for item in items:
            results = []
            if len(workers) < jobs:
                workers.append(worker := Worker(function, workers))
            else:
                worker = busy.popleft()
                results.append(worker.receive())
            worker.send(item)
            busy.append(worker)
            yield from results
        while busy:
            yield busy.popleft().receive()
    finally:
        for worker in workers:
            worker.stop()


class Worker:
    """A process that answers each item that it is sent with `function(item)`."""

    def __init__(self, function: Callable[[Any], Any], others: list["Worker"]) -> None:
        self._pipe, far_end = multiprocessing.Pipe()
        inherited = [worker._pipe for worker in (*others, self)]
        self._process = multiprocessing.Process(target=_serve, args=(function, far_end, inherited))
        self._process.start()
        far_end.close()

    def send(self, item: Any) -> None:
        try:
            self._pipe.send(item)
        except OSError:
            raise self._death() from None

    def receive(self) -> Any:
        try:
            result = self._pipe.recv()
        except (EOFError, OSError):
            raise self._death() from None
        if isinstance(result, Exception):
            raise result
        return result

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def _death(self) -> HbparseError:
        self._process.join()
        return HbparseError(
            f"a worker process died with status {self._process.exitcode}, so the work is "
            "incomplete; if memory ran out, use fewer --jobs"
        )


def _serve(function: Callable[[Any], Any], pipe: Connection, inherited: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    for parents_end in inherited:
        parents_end.close()  # or the parent's death would not read as an end of file
    with suppress(EOFError, OSError):
        while True:
            item = pipe.recv()
            try:
                result = function(item)
            except (HbparseError, MemoryError) as error:
                result = error
            pipe.send(result)
