"""A command's input files: cut into parts, and those read as batches of sentences."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Protocol, TypeVar

from hbparse import limits
from hbparse.errors import HbparseError, unreadable
from hbparse.io.conll.document import Opening
from hbparse.io.conll.sentence import Sentence, numbered
from hbparse.io.formats.format_choice import opened
from hbparse.io.formats.input_file import InputFile, Part, Reader, Reading
from hbparse.io.formats.registry import INPUT_FORMATS, resolved
from hbparse.io.formats.whole_files import ending_of_file, last_part
from hbparse.io.lines import line_blocks
from hbparse.pipeline.batching import Pace

if TYPE_CHECKING:
    from hbparse.io.conll.batch import Batch
    from hbparse.pipeline.pipeline import Content

_SENT_ID = re.compile(r"^(#[ \t]*sent_id[ \t]*=[ \t]*)([^\r\n]*?)(?=[ \t]*[\r\n])", re.MULTILINE)


def corpus_parts(files: Sequence[InputFile]) -> Iterator[Part]:
    """A `sent_id` that an earlier file has used gains its own file's number."""
    ids = _UniqueIds(has_text=any(file.kind != "conllu" for file in files))
    for number, given in enumerate(files, 1):
        try:
            # A copy, so that no file's document keeps its text once that is parsed.
            file, blocks = opened(replace(given))
        except HbparseError as error:
            yield last_part(given, False, error)
            continue
        is_renamed = file.kind == "conllu" and files[1:]
        yield from file_parts(file, ids.renamed(blocks, file, number) if is_renamed else blocks)


def file_parts(file: InputFile, blocks: Iterator[str]) -> Iterator[Part]:
    entry, has_begun = INPUT_FORMATS[file.kind or ""], False
    try:
        for part in _reader(file)(file, blocks):
            yield part
            has_begun = not entry.has_records
    except HbparseError as error:
        yield last_part(file, has_begun, error)


def _reader(file: InputFile) -> Reader:
    try:
        read: Reader = resolved(INPUT_FORMATS[file.kind or ""].reader)
    except HbparseError as error:  # it needs an extra
        raise unreadable(file.source, error) from None
    return read


def batches_of(parts: Iterable[Part], reading: Reading, pace: Pace) -> Iterator["Batch"]:
    """Their `sent_id`s are still open."""
    contents = (content for part in parts for content in _contents(part, reading))
    return reading.pipeline.batches(contents, reading.splitting, reading.options, pace)


def read_corpus(files: Sequence[InputFile], reading: Reading) -> Iterator[Sentence]:
    """Those with words, as rows. Whatever cannot be parsed is an error."""
    numbers = count(1)
    for batch in batches_of(whole_openings(corpus_parts(files)), reading, Pace()):
        for sentence in batch:
            if sentence.problem:
                raise HbparseError(sentence.problem)
            if sentence.words:
                yield numbered(sentence, numbers)


class _Opened(Protocol):
    @property
    def file(self) -> InputFile: ...

    @property
    def opening(self) -> Opening | None: ...


_AnyPart = TypeVar("_AnyPart", bound=_Opened)


def whole_openings(parts: Iterable[_AnyPart]) -> Iterator[_AnyPart]:
    """Each part is held back until all that may tell its language has been read."""
    held = deque[_AnyPart]()
    for part in parts:
        held.append(part)
        while held and not waits(held[0], part):
            yield held.popleft()
    yield from held


def waits(part: _Opened, latest: _Opened) -> bool:
    return latest.file is part.file and part.opening is not None and not part.opening.is_whole


def _contents(part: Part, reading: Reading) -> Iterator["Content"]:
    """Among others, a file that cannot be read keeps its place, with its problem."""
    try:
        yield from part.contents(reading)
    except HbparseError as error:
        if not (part.file.among_others and part.file.skip_invalid):
            raise
        part.file.document.problem = str(error)
        yield ending_of_file(part.file)


class _UniqueIds:
    def __init__(self, has_text: bool) -> None:
        """With `has_text`, the plain numbers are kept for the sentences that are found in it."""
        self._earlier, self._has_text = set[int](), has_text

    def renamed(self, blocks: Iterator[str], file: InputFile, number: int) -> Iterator[str]:
        own: list[int] = []
        for text, *_ in line_blocks(blocks, file.source, limits.LINE_CHARACTERS):
            yield _SENT_ID.sub(partial(self._unique, number, own), text)
        self._earlier.update(own)

    def _unique(self, number: int, own: list[int], comment: re.Match[str]) -> str:
        name = comment[2]
        while hash(name) in self._earlier or (self._has_text and name.isdecimal()):
            name = f"{name}-file{number}"
        own.append(hash(name))
        return comment[1] + name
