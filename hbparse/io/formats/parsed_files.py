"""Reading trees: from CoNLL, or from our own JSON Lines or Parquet."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from hbparse.errors import HbparseError, unreadable
from hbparse.io.conll.sentence import Sentence
from hbparse.io.files import StrPath, source_name
from hbparse.io.formats.folders import Inputs, find_inputs
from hbparse.io.formats.input_file import InputFile
from hbparse.io.formats.registry import DEFAULT_FORMAT, OUTPUT_FORMATS, input_format_of, resolved

if TYPE_CHECKING:  # a small CoNLL file needs no NumPy
    from hbparse.io.conll.batch import Batch
    from hbparse.io.conll.column_reader import ScannedText

    Parsed = Sentence | ScannedText | Batch

_READERS = {name: entry.reader for name, entry in OUTPUT_FORMATS.items() if entry.reader}
_FOLDER_FORMATS = (DEFAULT_FORMAT, "parquet", "jsonl")


def parsed_files(
    path: StrPath, encoding: str, skip_invalid: bool = False, kind: str | None = None
) -> list[InputFile]:
    """A folder gives its files of one format: by default, the first of ours that it has."""
    if kind not in (None, *_READERS):
        raise HbparseError(f"format must be among {', '.join(_READERS)}, not {kind!r:.40}")
    name = path if isinstance(path, str) else os.fsdecode(path)
    inputs = find_inputs([name], kind) if kind else _of_first_format(name)
    if inputs.failures and not skip_invalid:
        raise HbparseError(inputs.failures[0])
    files = (InputFile(each, encoding, skip_invalid) for each in inputs.paths)
    return [replace(file, kind=kind or _format_of(file.path)) for file in files]


def read_parsed(file: InputFile) -> Iterator["Parsed"]:
    """Sentences that know their documents: many at a time where that is quicker."""
    found: Iterator[Parsed] = resolved(_READERS[file.kind or DEFAULT_FORMAT])(file)
    return found


def read_rows(path: StrPath, encoding: str) -> Iterator[Sentence]:
    """Of a file or a folder. CoNLL is read as it comes, for the sake of a pipe."""
    from hbparse.io.conll.reader import read_conll

    for file in parsed_files(path, encoding):
        if file.kind == DEFAULT_FORMAT:
            yield from read_conll(file.path, encoding)
        else:
            for batch in resolved(_READERS[file.kind or ""])(file):
                yield from (sentence for sentence in batch if sentence.words)


def _format_of(path: StrPath) -> str:
    if (kind := input_format_of(path) or "") == "xlsx":
        cause = "trees are read from CoNLL, Parquet and JSON Lines"
        raise unreadable(source_name(path), cause)
    return kind if kind in _READERS else DEFAULT_FORMAT


def _of_first_format(path: str) -> Inputs:
    errors = []
    for kind in _FOLDER_FORMATS:
        try:
            return find_inputs([path], kind)
        except HbparseError as error:
            errors.append(error)
    if len({*map(str, errors)}) == 1:  # it has nothing to do with the format
        raise errors[0]
    raise HbparseError(f"{source_name(path)} has no CoNLL, Parquet or JSON Lines file to read")
