"""What a route asks for: sentences, a task for each of them, and a way to join the results."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from hbparse.errors import HbparseError
from hbparse.io.conll.sentence import Sentence
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.parsed_batch import ParsedBatch
from hbparse.tools.server.served import Served
from hbparse.tools.server.sources import RawText


class Result(NamedTuple):
    """One sentence of a batch that several requests may share."""

    parsed: ParsedBatch
    number: int
    json: bytes = b""  # of its trees, if the task writes that

    def trees(self) -> list[Sentence]:
        """As rows, best first."""
        entries = range(*self.parsed.first_entries[self.number : self.number + 2])
        return list(map(self.parsed.annotated.__getitem__, entries))


@dataclass(frozen=True)
class Task:
    """What is done to each sentence. It keeps no state, so another process can do it."""

    model: str
    options: ParseOptions
    parses: bool = True  # else sentences are only tagged, or not even that
    tags: bool = True
    names_language: bool = False

    @property
    def batch_key(self) -> tuple[object, ...]:
        """Tasks that share it share their `results`."""
        return type(self), self.model, self.options, self.parses, self.tags, self.names_language

    @property
    def pictures(self) -> int:
        """How many words' worth of SVG it draws for each word."""
        return 0

    def options_for(self, stages: ModelStages) -> ParseOptions:
        return self.options

    def results(self, stages: ModelStages, sentences: Sequence[Sentence]) -> list[Result]:
        """They are in one language. One request's bad sentence must not fail the others', so
        `rendered` raises its error."""
        options = replace(self.options_for(stages), skip_invalid=True)
        if self.parses:
            parsed = stages.run(sentences, options)
        else:
            if self.tags:
                stages.tag(sentences, options)
            parsed = ParsedBatch.unparsed([*sentences], options, [None] * len(sentences))
        for parse in parsed.parses if self.names_language else ():
            parse.language = sentences[0].language
        return [Result(parsed, number) for number in range(len(parsed))]

    def rendered(self, stages: ModelStages, result: Result) -> Any:
        if problem := result.parsed.parses[result.number].problem:
            raise HbparseError(problem)
        return self._rendered(stages, result)

    def _rendered(self, stages: ModelStages, result: Result) -> Any:
        raise NotImplementedError


class Joiner(Protocol):
    """Makes one answer of the rendered sentences, which it is given in order."""

    def opening(self, choice: dict[str, str]) -> bytes:
        """`choice` names the model, and perhaps the language."""

    def piece(self, rendered: Any) -> bytes: ...

    def closing(self) -> bytes: ...


class Job(NamedTuple):
    served: Served
    source: RawText | Iterable[Sentence]
    task: Task
    joiner: Joiner


def check_ahead(served: Served, task: Task) -> None:
    """Where the language is still to be found, each model checks the options when it is used."""
    if not served.pipeline.finds_language(task.options):
        stages = served.stages(task.options.language)
        stages.check(task.options_for(stages))


# Decoding a large request takes time too, so the batcher chooses when to call this. It calls
# again after a `NotLoadedError`.
JobMaker = Callable[[], Job]
# From a model's name and a language. It is pickled for the worker processes.
Pipelines = Callable[[str, str | None], ModelStages]
