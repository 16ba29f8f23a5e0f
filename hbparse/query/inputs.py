"""The inputs of `find`, as parts that workers can read apart: parsed files, and raw documents."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from hbparse.batching import chunks
from hbparse.conll.sentence import Sentence
from hbparse.files import STANDARD_STREAM
from hbparse.formats.conll_parts import PART_CHARACTERS, conll_parts
from hbparse.formats.corpus import read_corpus
from hbparse.formats.input_file import InputFile, Splitting
from hbparse.formats.json_lines_parsed import read_parsed
from hbparse.formats.json_records import json_objects
from hbparse.formats.records import as_documents, record_lines
from hbparse.formats.registry import DEFAULT_FORMAT, ending_of, input_format_of
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.text.text_options import TextOptions

if TYPE_CHECKING:
    from hbparse.pipeline.pipeline import Pipeline
    from hbparse.pipeline.router import Router


class Part(Protocol):
    def sentences(self) -> Iterator[Sentence]:
        """Each knows its document."""


@dataclass
class LazyParser:
    """Searching a treebank needs no model, so it waits for none."""

    model: str | None
    options: ParseOptions
    text_options: TextOptions

    def __reduce__(self) -> tuple[Any, ...]:
        return LazyParser, (self.model, self.options, self.text_options)

    @cached_property
    def pipeline(self) -> "Pipeline | Router":
        from hbparse.pipeline.router import open_pipeline

        return open_pipeline(self.model).for_options(self.options)

    @cached_property
    def splitting(self) -> Splitting:
        return Splitting(self.pipeline.split, replace(self.text_options, offsets=True))

    def parsed(self, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        if not sentences:
            return
        self.pipeline.warn_of_other_language(sentences, self.options)
        for result in self.pipeline.run(sentences, self.options):
            sentence = next(result.annotated())
            sentence.problem, sentence.is_plain_text = (
                result.parse.problem,
                result.given.is_plain_text,
            )
            yield sentence


class _JsonPart(NamedTuple):
    """Lines of our own JSON Lines output."""

    file: InputFile
    lines: list[tuple[int, str]]

    def sentences(self) -> Iterator[Sentence]:
        return read_parsed(self.file, self.lines)


class RawPart(NamedTuple):
    """Sentences that are split, and still to be parsed."""

    split: list[Sentence]
    ids: list[Any]  # of their documents, which do not take them to another process

    def sentences(self) -> Iterator[Sentence]:
        for sentence, name in zip(self.split, self.ids, strict=True):
            assert sentence.document
            sentence.document.id = name
            yield sentence


def kind_of(path: str) -> str:
    """By its ending. What has no telling one is taken for CoNLL, as by the other commands."""
    has_ending = path != STANDARD_STREAM and ending_of(path)
    return (has_ending and input_format_of(path)) or DEFAULT_FORMAT


def parts_of(files: Sequence[InputFile], parser: LazyParser) -> Iterator[Part]:
    for kind, run in groupby(files, lambda file: file.kind):
        if kind == "conllu":
            yield from chain.from_iterable(map(conll_parts, run))
        elif kind == "jsonl":
            yield from (part for file in run for part in _json_parts(file, parser))
        else:
            yield from _raw_parts(read_corpus(list(run), kind, parser.splitting, len(files) > 1))


def _json_parts(file: InputFile, parser: LazyParser) -> Iterator[Part]:
    """Our own output or raw records, by whether the first has a list of `sentences`."""
    lines = ((number, line) for number, line in enumerate(record_lines(file), 1) if line.strip())
    if (first := next(lines, None)) is None:
        return
    [(_, record)], every = json_objects(file, [first]), chain([first], lines)
    found = record.get("sentences") if isinstance(record, dict) else None
    if isinstance(found, list) and all(isinstance(sentence, dict) for sentence in found):
        batches = chunks(every, PART_CHARACTERS, weigh=lambda line: len(line[1]))
        yield from (_JsonPart(file, batch) for batch in batches)
    else:
        splitting, documents = parser.splitting, as_documents(json_objects(file, every), file)
        yield from _raw_parts(
            splitting.stage.texts(documents, splitting.options, False, splitting.sent_ids)
        )


def _raw_parts(sentences: Iterable[Sentence]) -> Iterator[Part]:
    for batch in chunks(sentences, ramp=True):
        yield RawPart(batch, [sentence.document and sentence.document.id for sentence in batch])
