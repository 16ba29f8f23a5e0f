"""Requests whose next sentence is slow wait here for a worker process, a sentence at a time."""

from collections.abc import Callable
from threading import Lock, Thread

from hbparse.tools.server.jobs import Pipelines
from hbparse.tools.server.progress import Progress, failing, unfinished
from hbparse.tools.server.refusals import BusyError
from hbparse.tools.server.worker import SentenceWorker


class SlowQueue:
    def __init__(
        self,
        pipelines: Pipelines,
        max_megabytes: int,
        hand_back: Callable[[Progress], None],
    ) -> None:
        self._pipelines, self._max_megabytes, self._hand_back = pipelines, max_megabytes, hand_back
        self._waiting: list[Progress] = []
        self._worker: SentenceWorker | None = None  # started when first needed
        self._is_busy = self._is_closed = False
        self._worker_lock = Lock()

    def advance(self, new: list[Progress]) -> None:
        """The batcher calls this in every turn, and it takes one whenever a request comes back."""
        self._waiting = unfinished(self._waiting + new)
        if self._waiting and not self._is_busy:
            self._is_busy = True
            Thread(target=self._parse, args=[self._waiting.pop(0)], daemon=True).start()

    def close(self) -> None:
        with self._worker_lock:
            self._is_closed = True
            if self._worker:
                self._worker.kill()

    def _parse(self, request: Progress) -> None:
        with failing(request):
            assert request.slow
            sentence, request.slow = request.slow.sentence, None
            request.write([self._ready().rendered(request.job.task, sentence, request.spend)])
        with failing(), self._worker_lock:
            if self._worker and not self._worker.is_reusable:
                self._worker.stop()
        self._is_busy = False
        self._hand_back(request)

    def _ready(self) -> SentenceWorker:
        with self._worker_lock:
            if self._is_closed:
                raise BusyError("the server is shutting down")
            if not (self._worker and self._worker.is_alive):
                self._worker = SentenceWorker(self._pipelines, self._max_megabytes)
            return self._worker
