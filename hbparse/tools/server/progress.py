"""One request on its way: the sentences to parse next, the time spent, and the answer so far."""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from hbparse.io.conll.sentence import Sentence
from hbparse.pipeline.model_stages import ModelStages
from hbparse.tools.server.answers import Answer
from hbparse.tools.server.cost import expected_seconds
from hbparse.tools.server.jobs import Job, JobMaker
from hbparse.tools.server.limits import Limits, check_sentence
from hbparse.tools.server.loading import Loading, NotLoadedError
from hbparse.tools.server.sources import Step

# As `expected_seconds` counts. Most sentences are not hard, and take less than half as long.
TURN_SECONDS = 0.25
_SPLITTING_SECONDS = 0.05  # in one turn


class SlowSentence(NamedTuple):
    sentence: Sentence
    seconds: float


class Progress:
    """Only one thread works on it at a time. Any thread may cancel its future."""

    def __init__(self, make_job: JobMaker, size: int, answer: Answer, limits: Limits) -> None:
        self.size, self.future = size, Future[None]()
        self._make_job: JobMaker | None = make_job
        self._answer, self._limits = answer, limits
        self.steps: Iterator[Step] = iter(())
        self.slice: list[Sentence] = []
        self.slice_seconds = self._spent = 0.0
        self.slow: SlowSentence | None = None  # it follows the slice
        self.awaited: Loading | None = None  # likewise
        self.stages: dict[str | None, ModelStages] = {}  # by the languages met so far
        self.is_prepared = self._is_read = self._is_opened = False

    @property
    def has_started(self) -> bool:
        return self._make_job is None

    def start(self) -> Job | None:
        """None if its model is still to be loaded."""
        assert self._make_job
        try:
            self.job, self._make_job = self._make_job(), None
        except NotLoadedError as error:
            self.awaited = error.loading
            return None
        return self.job

    def fill_slice(self) -> None:
        """With a turn's worth of sentences, or those before a slow one or a model's loading."""
        self.is_prepared = True
        deadline = time.perf_counter() + _SPLITTING_SECONDS
        for step in self.steps:
            if step is None:
                if time.perf_counter() > deadline:
                    return
                continue
            if not isinstance(step, Sentence):
                self.awaited = step
                return
            model, task = self._stages_for(step).model, self.job.task
            if (seconds := expected_seconds(model, task, check_sentence(step))) > TURN_SECONDS:
                self.slow = SlowSentence(step, seconds)
                return
            self.slice.append(step)
            self.slice_seconds += seconds
            if self.slice_seconds >= TURN_SECONDS:
                return
        self._is_read = True

    def write(self, rendered: Iterable[Any]) -> None:
        """What has come of the slice, or else of the slow sentence."""
        self._answer.write(b"".join(map(self.job.joiner.piece, rendered)))
        self.slice, self.slice_seconds, self.is_prepared = [], 0.0, False
        if self._is_read:
            self._open(self.job.task.options.language)
            self._answer.write(self.job.joiner.closing())
            self.future.set_result(None)

    def _stages_for(self, sentence: Sentence) -> ModelStages:
        if (language := sentence.language) not in self.stages:
            stages = self.stages[language] = self.job.served.stages(language)
            stages.check(self.job.task.options_for(stages))
            self._open(sentence.document.language if sentence.document else language)
        return self.stages[language]

    def _open(self, language: str | None) -> None:
        if not self._is_opened:
            self._is_opened, job = True, self.job
            choice = job.served.choice(language if job.task.names_language else None)
            self._answer.write(job.joiner.opening(choice))

    def spend(self, seconds: float) -> None:
        """Raises if the work should stop."""
        if self.future.cancelled():
            raise CancelledError
        self._spent += seconds
        self._limits.admit_work(self._spent)


@contextmanager
def failing(*requests: Progress) -> Iterator[None]:
    """An error goes to the requests that it concerns, and the thread lives on."""
    try:
        yield
    except Exception as error:
        for request in requests:
            with suppress(InvalidStateError):  # it has its answer, or its client has gone
                request.future.set_exception(error)


def unfinished(requests: Iterable[Progress]) -> list[Progress]:
    return [request for request in requests if not request.future.done()]
