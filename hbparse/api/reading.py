"""Reading treebanks, and our own output, with no model."""

import os
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

from hbparse.api.documents import Document
from hbparse.errors import HbparseError
from hbparse.io.conll.sentence import Sentence
from hbparse.io.conll.sentence_columns import SentenceColumns
from hbparse.io.files import StrPath, checked_path
from hbparse.io.formats.folders import find_inputs
from hbparse.io.formats.input_file import InputFile
from hbparse.io.formats.registry import DEFAULT_FORMAT, OUTPUT_FORMATS, input_format_of, resolved

if TYPE_CHECKING:
    from hbparse.io.conll.column_reader import ScannedText

_READERS = {name: entry.reader for name, entry in OUTPUT_FORMATS.items() if entry.reader}


def read(
    path: StrPath, *, format: str | None = None, encoding: str = "utf-8", skip_invalid: bool = False
) -> Iterator[Document]:
    """Lazily read a CoNLL file, hbparse's JSON Lines output, or a folder of either.

    `format` is "conllu" or "jsonl". By default a file's ending decides, and a folder has CoNLL.
    """
    if format not in (None, *_READERS):
        raise HbparseError(f"format must be among {', '.join(_READERS)}, not {format!r:.40}")
    inputs = find_inputs([os.fsdecode(checked_path(path, "read"))], format or DEFAULT_FORMAT)
    if inputs.failures and not skip_invalid:
        raise HbparseError(inputs.failures[0])
    files = [InputFile(name, encoding, skip_invalid) for name in inputs.paths]
    return (
        document for file in files for document in _documents(_sentences(read_parsed(file, format)))
    )


def read_parsed(file: InputFile, format: str | None = None) -> Iterator["Sentence | ScannedText"]:
    reader = _READERS.get(format or input_format_of(file.path) or "", _READERS[DEFAULT_FORMAT])
    found: Iterator[Sentence | ScannedText] = resolved(reader)(file)
    return found


def _sentences(found: Iterator["Sentence | ScannedText"]) -> Iterator[SentenceColumns]:
    for each in found:
        if isinstance(each, Sentence):
            yield SentenceColumns.of(each)
        else:
            from hbparse.io.conll.cutting import unread_sentences  # a small file needs no NumPy

            yield from unread_sentences(each)


def _documents(sentences: Iterator[SentenceColumns]) -> Iterator[Document]:
    for origin, group in groupby(sentences, attrgetter("header.document")):
        held = []
        for sentence in group:
            held.append(sentence)
            if sentence.header.ends_document:  # so that an error in the next does not hold it back
                break
        yield Document(origin, held)
