"""Reading treebanks, and our own output, with no model."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from hbparse.api.documents import Document
from hbparse.errors import HbparseError
from hbparse.io.conll.sentence import Sentence
from hbparse.io.conll.sentence_columns import SentenceColumns
from hbparse.io.files import StrPath, checked_path
from hbparse.io.formats.folders import find_inputs
from hbparse.io.formats.input_file import InputFile
from hbparse.io.formats.registry import DEFAULT_FORMAT, OUTPUT_FORMATS, input_format_of, resolved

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
    return (document for file in files for document in _documents(read_sentences(file, format)))


def read_runs(file: InputFile, format: str | None = None) -> Iterator[Sequence[Sentence]]:
    """Each is a `Batch` or a list, and its sentences know their documents."""
    reader = _READERS.get(format or input_format_of(file.path) or "", _READERS[DEFAULT_FORMAT])
    runs: Iterator[Sequence[Sentence]] = resolved(reader)(file)
    return runs


def read_sentences(file: InputFile, format: str | None = None) -> Iterator[Sentence]:
    return chain.from_iterable(read_runs(file, format))


def _documents(sentences: Iterator[Sentence]) -> Iterator[Document]:
    for origin, group in groupby(sentences, lambda sentence: sentence.document):
        assert origin
        held = []
        for sentence in group:
            held.append(sentence)
            if sentence.ends_document:  # so that an error in the next one does not hold this back
                break
        yield Document(origin, list(map(SentenceColumns.of, held)))
