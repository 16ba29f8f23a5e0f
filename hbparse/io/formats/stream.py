"""From a chunk of input to its finished output.

All of this is a worker's. The process that reads and writes need not even import the parser.
"""

import gc
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import IO, TYPE_CHECKING, Any, Protocol

from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.layout import HEADER_KEY
from hbparse.io.conll.sentence import comment_key, comment_line, is_blank
from hbparse.io.formats.chunks import Chunk
from hbparse.io.formats.corpus import batches_of
from hbparse.io.formats.input_file import Part, Reading
from hbparse.io.formats.registry import INPUT_FORMATS, OutputFormat, resolved
from hbparse.pipeline.batching import Pace
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.splitting.text_options import TextOptions

if TYPE_CHECKING:
    from hbparse.io.conll.batch import Batch
    from hbparse.pipeline.parsed_batch import ParsedBatch
    from hbparse.pipeline.pipeline import Pipeline

_OBJECTS_A_COLLECTION = 500_000  # above a batch's and the caches' objects, which are no garbage


class Writer(Protocol):
    """It is given each batch as its format's renderer has made it, in order."""

    def __init__(self, stream: IO[bytes], options: ParseOptions) -> None: ...

    def write(self, rendered: Any) -> None: ...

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
        return Stats(**{name: value + vars(other)[name] for name, value in vars(self).items()})


@dataclass
class Finished:
    rendered: list[Any] = field(default_factory=list)
    stats: Stats = field(default_factory=Stats)
    problems: list[str] = field(default_factory=list)
    loses_values: bool = False  # that the input had, where the output is to replace it


@dataclass
class LazyParser:
    """The model is opened by the process that first needs it."""

    model: str | None
    splitting: TextOptions
    options: ParseOptions

    @staticmethod
    def for_output(
        model: str | None, options: ParseOptions, flags: Mapping[str, Any], writes: OutputFormat
    ) -> "LazyParser":
        own = {
            "offsets": flags["offsets"] or writes.needs_documents,
            "exceptions": options.exceptions,
        }
        return LazyParser(model, TextOptions.among({**flags, **own}), options)

    def __reduce__(self) -> tuple[Any, ...]:
        return LazyParser, (self.model, self.splitting, self.options)

    @cached_property
    def reading(self) -> Reading:
        gc.disable()  # imports make many objects and no garbage
        try:
            from hbparse.pipeline.pipeline import open_pipeline

            (pipeline := open_pipeline(self.model)).check(self.options)
        finally:
            gc.freeze()  # or every collection would walk Numba's many objects again
            gc.set_threshold(_OBJECTS_A_COLLECTION)
            gc.enable()
        return Reading(pipeline, self.splitting, self.options)

    def open(self) -> Reading:
        return self.reading

    def is_sure(self, text: str) -> bool:
        """Of its language."""
        pipeline = self.reading.pipeline
        return not pipeline.finds_language(self.options) or pipeline.models.chooser.is_sure(text)


@dataclass
class Job:
    """All that is done to a chunk."""

    parser: LazyParser
    renderer: str
    batch_size: int
    names_documents: bool  # even a lone file starts with `# newdoc`
    replaces_input: bool = False
    is_timed: bool = False
    _warm: set[str | None] = field(default_factory=set)

    def __call__(self, chunk: Chunk) -> Finished:
        finished = Finished()
        for parsed, seconds in self.parsed(chunk.parts):
            self.add(finished, parsed, seconds)
        return finished

    def parsed(self, parts: list[Part]) -> Iterator[tuple["ParsedBatch", float]]:
        """Each batch, with the seconds that it took."""
        reading = self.parser.reading
        document = parts[0].file.document if parts[0].is_continuation else None
        named = {
            part.file.source
            for part in parts
            if self.names_documents or INPUT_FORMATS[part.file.kind or "text"].has_records
        }
        for batch in batches_of(parts, reading, Pace(self.batch_size)):
            if named:
                document = _name_documents(batch, document, named)
            if self.is_timed:
                self._warm_up(batch, reading.pipeline)
            start = time.perf_counter()
            parsed = reading.pipeline.run(batch, reading.options)
            yield parsed, time.perf_counter() - start

    def add(self, finished: Finished, parsed: "ParsedBatch", seconds: float) -> None:
        finished.stats += _stats(parsed, seconds)
        finished.problems += [parse.problem for parse in parsed.parses if parse.problem]
        if self.replaces_input:
            finished.loses_values |= _changes_given_values(parsed)
        finished.rendered.append(resolved(self.renderer)(parsed))

    def _warm_up(self, batch: "Batch", pipeline: "Pipeline") -> None:
        """So that loading a model does not count as parsing."""
        sound = (h for h, size in zip(batch.headers, batch.lengths, strict=True) if size)
        for language in {header.language for header in sound if not header.problem} - self._warm:
            (stages := pipeline.in_language(language)).check(self.parser.options)
            stages.warm_up(self.parser.options)
            self._warm.add(language)


def _stats(parsed: "ParsedBatch", seconds: float) -> Stats:
    pairs = zip(parsed.parses, parsed.given.lengths.tolist(), strict=True)
    stats = Stats(decode_seconds=seconds)
    for parse, size in pairs:
        if parse.problem:
            stats.skipped += 1
        elif parse.trees:
            stats.sentences += 1
            stats.words += size
            stats.predictions += parse.predictions
            stats.proven_optimal += parse.proven
            stats.timed_out += parse.timed_out
            stats.fallbacks += parse.fell_back
    return stats


def _name_documents(
    batch: "Batch", document: SourceDocument | None, sources: set[str]
) -> SourceDocument | None:
    """Those of the `sources`. `document` is the one that has started, and so is the result. A
    CoNLL-U file that names its own first document keeps that name."""
    for header in batch.headers:
        if (
            header.document
            and header.document is not document
            and header.document.source in sources
        ):
            document, lines = header.document, header.lines
            if (lines or header.problem) and not header.starts_document:
                first = lines[0] if lines else ""
                after_header = isinstance(first, str) and comment_key(first) == HEADER_KEY
                lines.insert(after_header, comment_line("newdoc id", document.id))
                header.line_number -= not header.is_plain_text  # its words' lines stay right
    return document


def _changes_given_values(parsed: "ParsedBatch") -> bool:
    for index, column in parsed.entries.columns.items():
        pairs = zip(column.tolist(), parsed.annotated.column(index).tolist(), strict=True)
        if any(old != new and not is_blank(old) for old, new in pairs):
            return True
    return False
