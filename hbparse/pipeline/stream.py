"""Parsing a stream of sentences into a stream of text, on one core or several."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import astuple, dataclass
from typing import IO, Any, NamedTuple, Protocol

from tqdm import tqdm

from hbparse.conll.document import SourceDocument
from hbparse.conll.sentence import Sentence
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.parsed_batch import Result
from hbparse.pipeline.pipeline import Pipeline
from hbparse.pipeline.router import Router
from hbparse.workers import ordered_map

log = logging.getLogger(__name__)
_SECONDS_BEFORE_PROGRESS = 2


class Output(Protocol):
    """A format. Each result is rendered where it was parsed, and the pieces written in order."""

    def __init__(self, stream: IO[bytes], options: ParseOptions) -> None: ...

    @staticmethod
    def render(result: Result) -> Any: ...

    def write(self, pieces: list[Any], documents: list[tuple[SourceDocument | None, bool]]) -> None:
        """Each piece comes with its document, and whether it is known to be the last of that."""

    def finish(self) -> None: ...


@dataclass
class Stats:
    """What `--stats` writes."""

    sentences: int = 0
    words: int = 0
    predictions: int = 0
    proven_optimal: int = 0
    decode_seconds: float = 0.0  # summed over the jobs
    skipped: int = 0
    timed_out: int = 0
    fallbacks: int = 0

    def __add__(self, other: "Stats") -> "Stats":
        return Stats(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))


class _Rendered(NamedTuple):
    pieces: list[Any]
    stats: Stats
    warnings: list[str]


@dataclass
class _Job:
    pipeline: Pipeline | Router
    options: ParseOptions
    render: Callable[[Result], Any]

    def __call__(self, sentences: list[Sentence]) -> _Rendered:
        start = time.perf_counter()
        results = self.pipeline.run(sentences, self.options)
        stats = Stats(decode_seconds=time.perf_counter() - start)
        warnings = []
        for result in results:
            parse = result.parse
            if parse.problem:
                stats.skipped += 1
                warnings.append(f"skipped {parse.problem}")
            elif parse.trees:
                stats.sentences += 1
                stats.words += len(result.given.words)
                stats.predictions += parse.predictions
                stats.proven_optimal += parse.proven
                stats.timed_out += parse.timed_out
                stats.fallbacks += parse.fell_back
        return _Rendered(list(map(self.render, results)), stats, warnings)


def parse_stream(
    pipeline: Pipeline | Router,
    batches: Iterable[list[Sentence]],
    output: IO[bytes],
    options: ParseOptions,
    jobs: int,
    output_format: type[Output],
) -> Stats:
    writer = output_format(output, options)
    job, totals = _Job(pipeline, options, writer.render), Stats()
    documents: deque[list[tuple[SourceDocument | None, bool]]] = deque()

    def handed_out(batch: list[Sentence]) -> list[Sentence]:
        documents.append([(sentence.document, sentence.ends_document) for sentence in batch])
        pipeline.warn_of_other_language(batch, options)
        return batch

    pipeline.warm_up(options)
    hide_bar = True if output.isatty() else None  # None: shown if standard error is a terminal
    with (
        tqdm(unit=" words", delay=_SECONDS_BEFORE_PROGRESS, leave=False, disable=hide_bar) as bar,
        closing(ordered_map(job, map(handed_out, batches), jobs)) as results,
    ):
        for pieces, stats, warnings in results:
            writer.write(pieces, documents.popleft())
            output.flush()
            for warning in warnings:
                log.warning("%s", warning)
            totals += stats
            bar.update(stats.words)
    writer.finish()
    if totals.skipped:
        log.warning("passed %d invalid sentence(s) or record(s) through unparsed", totals.skipped)
    return totals
