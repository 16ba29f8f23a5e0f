"""A process for sentences that take too long for a turn.

Compiled code holds the interpreter's lock and cannot be interrupted, but a process can be ended.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import psutil

from hbparse.io.conll.sentence import Sentence
from hbparse.pipeline.workers import Worker
from hbparse.tools.server.jobs import Pipelines, Task
from hbparse.tools.server.refusals import BusyError

_CHECK_SECONDS = 0.02


class SentenceWorker(Worker):
    """It must be spawned, since a forked process would keep clients' connections open."""

    def __init__(self, pipelines: Pipelines, max_megabytes: int) -> None:
        super().__init__(partial(_answer, pipelines), [])
        self._usage, self._max_bytes = psutil.Process(self._process.pid), max_megabytes * 10**6
        self._idle_bytes = 0
        self._warmed = set[tuple[str, str | None]]()

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    @property
    def is_reusable(self) -> bool:
        """A process stays near its peak memory, so one that has grown much is replaced."""
        return self.is_alive and self._growth() < self._max_bytes / 2

    def rendered(self, task: Task, sentence: Sentence, spend: Callable[[float], None]) -> Any:
        """`spend` is told of the processor time as it passes, and may raise to stop the work."""
        try:
            if (model := (task.model, sentence.language)) not in self._warmed:
                grown = self._growth() if self._warmed else 0
                self.send((task, sentence.language, None))
                self.outcome()
                self._warmed.add(model)
                self._idle_bytes = self._usage.memory_info().rss - grown
            self.send((task, sentence.language, sentence))
            self._watch(sentence, spend)
            result = self.outcome()
        except (EOFError, OSError, psutil.Error):
            self.stop()
            raise self._death() from None
        except BaseException:
            self.stop()
            raise
        if isinstance(result, Exception):
            raise result
        return result

    def kill(self) -> None:
        """Unlike `stop`, this is safe while another thread waits for a result."""
        self._process.kill()

    def _death(self) -> Exception:
        return BusyError("the process that was parsing the request has ended")

    def _watch(self, sentence: Sentence, spend: Callable[[float], None]) -> None:
        counted, is_ready = self._seconds(), False
        while not is_ready:
            is_ready = self.pipe.poll(_CHECK_SECONDS)
            if not is_ready and self._growth() > self._max_bytes:
                limit = f"the limit of {self._max_bytes // 10**6} MB on this server"
                raise sentence.error(f"the sentence needs more memory than {limit}; lower b")
            seconds = self._seconds()
            spend(seconds - counted)
            counted = seconds

    def _seconds(self) -> float:
        times = self._usage.cpu_times()
        return float(times.user + times.system)

    def _growth(self) -> int:
        return int(self._usage.memory_info().rss) - self._idle_bytes


def _answer(pipelines: Pipelines, item: tuple[Task, str | None, Sentence | None]) -> Any:
    """None asks only for loading, so that the network is not counted as a sentence's memory."""
    task, language, sentence = item
    stages = pipelines(task.model, language)
    if sentence is None:
        return None
    [result] = task.results(stages, [sentence])
    return task.rendered(stages, result)
