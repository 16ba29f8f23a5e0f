"""The sentences of a command's inputs, each knowing its document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby
from typing import cast

from hbparse.conll.document import SourceDocument
from hbparse.conll.layout import HEADER_KEY
from hbparse.conll.sentence import Sentence, comment_key, comment_line, placeholder
from hbparse.errors import HbparseError
from hbparse.formats.input_file import InputFile, Reader, Splitting
from hbparse.formats.registry import INPUT_FORMATS, chosen_format, resolved


def read_corpus(
    files: Sequence[InputFile], kind: str, splitting: Splitting, names_documents: bool = False
) -> Iterator[Sentence]:
    """Several documents each start with `# newdoc`, and with `names_documents` so does one."""
    kinds = [chosen_format(file.path, kind) for file in files]
    entries = {INPUT_FORMATS[name] for name in kinds}
    if any(entry.needs_splitter for entry in entries) or splitting.options.ranges:
        splitting.stage.require_splitter()  # its lack is no fault of a file's, to be skipped
    is_named = names_documents or len(files) > 1 or any(entry.has_records for entry in entries)
    # These are made one at a time, so that none keeps its document's text once that is parsed.
    chosen = (replace(file, kind=name) for file, name in zip(files, kinds, strict=True))
    contents = (_contents(file, splitting, is_named) for file in chosen)
    sentences = splitting.stage.with_languages(_split(chain.from_iterable(contents), splitting))
    if not is_named:
        return sentences
    has_ids = any(entry.has_sentences for entry in entries)
    return _with_newdocs(_with_unique_ids(sentences) if has_ids else sentences)


def _contents(
    file: InputFile, splitting: Splitting, is_named: bool
) -> Iterator[Sentence | SourceDocument]:
    """A file that is a named document keeps its place even if it is empty, or is skipped."""
    entry = INPUT_FORMATS[file.kind]
    read: Reader = resolved(entry.reader)
    if entry.has_records:
        yield from read(file, splitting)
        return
    is_missing = True
    try:
        for item in read(file, splitting):
            if isinstance(item, Sentence):
                item.document = file.document
            is_missing = False
            yield item
    except HbparseError as error:
        if not (is_named and file.skip_invalid):
            raise
        file.document.problem = str(error)
        is_missing = True
    if is_named and is_missing:
        yield placeholder(file.document)


def _split(items: Iterable[Sentence | SourceDocument], splitting: Splitting) -> Iterator[Sentence]:
    settings = splitting.options, splitting.pace.ramp, splitting.sent_ids
    for is_split, run in groupby(items, lambda item: isinstance(item, Sentence)):
        if is_split:
            yield from cast(Iterator[Sentence], run)
        else:
            yield from splitting.stage.texts(cast(Iterator[SourceDocument], run), *settings)


def _with_newdocs(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """A CoNLL-U file that names its own first document keeps that name."""
    document = None
    for sentence in sentences:
        if sentence.document and sentence.document is not document:
            document, lines = sentence.document, sentence.lines
            if (lines or sentence.problem) and not sentence.starts_document:
                first = lines[0] if lines else ""
                after_header = isinstance(first, str) and comment_key(first) == HEADER_KEY
                lines.insert(after_header, comment_line("newdoc id", document.id))
                sentence.line_number -= not sentence.is_plain_text  # its words' lines stay right
        yield sentence


def _with_unique_ids(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """An id that an earlier file has used gains its own file's number."""
    earlier: set[int] = set()
    for number, (_, of_file) in enumerate(groupby(sentences, lambda s: s.document), 1):
        own = []
        for sentence in of_file:
            for index, line in enumerate(sentence.lines):
                if isinstance(line, str) and comment_key(line) == "sent_id":
                    name = line.partition("=")[2].strip()
                    while hash(name) in earlier:
                        name = f"{name}-file{number}"
                        sentence.lines[index] = comment_line("sent_id", name)
                    own.append(hash(name))
            yield sentence
        earlier.update(own)
