"""What a route asks for: sentences, a task for each of them, and a way to join the results."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from hbparse.errors import HbparseError
from hbparse.io.conll.sentence import Sentence
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.parsed_batch import ParsedBatch, Result
from hbparse.tools.server.splitting import RawText


@dataclass(frozen=True)
class Task:
    """What is done to each sentence. It keeps no state, so another process can do it."""

    model: str
    options: ParseOptions
    parses: bool = True  # else sentences are only tagged, or not even that
    tags: bool = True

    @property
    def batch_key(self) -> tuple[str, ParseOptions, bool, bool]:
        return self.model, self.options, self.parses, self.tags

    @property
    def pictures(self) -> int:
        """How many words' worth of SVG it draws for each word."""
        return 0

    def results(self, pipeline: ModelStages, sentences: Sequence[Sentence]) -> list[Result]:
        """One request's bad sentence must not fail the others', so `rendered` raises its error."""
        if self.parses:
            return list(pipeline.run(sentences, replace(self.options, skip_invalid=True)))
        if self.tags:
            pipeline.tag(sentences, self.options)
        return list(ParsedBatch.unparsed([*sentences], self.options, [None] * len(sentences)))

    def rendered(self, pipeline: ModelStages, result: Result) -> Any:
        if result.parse.problem:
            raise HbparseError(result.parse.problem)
        return self._rendered(pipeline, result)

    def _rendered(self, pipeline: ModelStages, result: Result) -> Any:
        raise NotImplementedError


class Joiner(Protocol):
    """Makes one answer of the rendered sentences, which it is given in order."""

    def opening(self) -> bytes: ...

    def piece(self, rendered: Any) -> bytes: ...

    def closing(self) -> bytes: ...


class Job(NamedTuple):
    pipeline: ModelStages
    source: RawText | Iterable[Sentence]
    task: Task
    joiner: Joiner


# Decoding a large request takes time too, so the batcher chooses when to call this.
JobMaker = Callable[[], Job]
# From a model's name and a language. It is pickled for the worker processes.
Pipelines = Callable[[str, str | None], ModelStages]
