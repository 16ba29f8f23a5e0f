"""The inputs of `find`, as parts that workers can read apart: parsed files, and raw documents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count, groupby
from typing import NamedTuple

from hbparse.errors import HbparseError
from hbparse.io.conll.document import Opening
from hbparse.io.conll.sentence import Sentence, numbered
from hbparse.io.formats.conll_parts import conll_blocks
from hbparse.io.formats.corpus import batches_of, file_parts, whole_openings
from hbparse.io.formats.format_choice import opened
from hbparse.io.formats.input_file import InputFile, Part
from hbparse.io.formats.json_lines_parsed import parsed_in
from hbparse.io.formats.json_records import json_objects
from hbparse.io.formats.line_blocks import LineBlock
from hbparse.io.formats.records import record_blocks
from hbparse.io.formats.stream import LazyParser
from hbparse.io.formats.whole_files import last_part
from hbparse.pipeline.batching import Pace


class Trees(NamedTuple):
    """Sentences, each knowing its document. Those that have no tree are still to be parsed."""

    sentences: Callable[[], Iterable[Sentence]]  # it can be pickled
    is_raw: bool = False


def trees_of(files: Sequence[InputFile], parser: LazyParser) -> Iterator[Trees]:
    numbers = count(1)
    for is_raw, run in groupby(chain.from_iterable(map(_parts, files)), lambda x: type(x) is Part):
        if not is_raw:
            yield from run  # type: ignore[misc]
            continue
        for batch in batches_of(whole_openings(run), parser.reading, Pace(ramp=True)):  # type: ignore[arg-type]
            for header in batch.headers:
                numbered(header, numbers)
            yield Trees(partial(iter, batch), is_raw=True)


def with_trees(sentences: Sequence[Sentence], parser: LazyParser, is_raw: bool) -> list[Sentence]:
    from hbparse.io.conll.batch import Batch  # searching a treebank needs no NumPy

    pipeline, _, options = parser.reading
    for _, group in groupby(() if is_raw else sentences, lambda sentence: sentence.document):
        batch = Batch.of([*group])
        pipeline.with_languages(batch, options, Opening.of(sentence.text for sentence in batch))
    parsed = []
    for given, parse, _, (sentence, *_) in pipeline.run(sentences, options):
        sentence.problem, sentence.is_plain_text = parse.problem, given.is_plain_text
        parsed.append(sentence)
    return parsed


def _parts(file: InputFile) -> Iterator[Trees | Part]:
    try:
        file, blocks = opened(file)
        if file.kind == "conllu":
            yield from (Trees(block.sentences) for block in conll_blocks(file, blocks))
        elif file.kind == "jsonl":
            yield from _json_parts(file, record_blocks(file, blocks))
        else:
            yield from file_parts(file, blocks)
    except HbparseError as error:
        yield last_part(file, False, error)


def _json_parts(file: InputFile, blocks: Iterator[LineBlock]) -> Iterator[Trees | Part]:
    """Our own output or raw records, by whether the first has a list of `sentences`."""
    seen, first = list[LineBlock](), None
    while first is None and (block := next(blocks, None)):
        seen.append(block)
        first = next((record for _, record in json_objects(file, block)), None)
    found = first.get("sentences") if isinstance(first, dict) else None
    if isinstance(found, list) and all(isinstance(sentence, dict) for sentence in found):
        return (Trees(partial(parsed_in, file, block)) for block in chain(seen, blocks))
    return file_parts(file, (block.text for block in chain(seen, blocks)))
