"""CoNLL files, in and out."""

from collections.abc import Iterable, Iterator
from typing import IO, TYPE_CHECKING

from hbparse.conll.blanks import filled_columns, with_file_columns
from hbparse.conll.document import SourceDocument
from hbparse.conll.reader import read_conll
from hbparse.conll.sentence import Sentence
from hbparse.files import is_regular_file
from hbparse.formats.input_file import InputFile, Splitting

if TYPE_CHECKING:
    from hbparse.pipeline.parse_options import ParseOptions
    from hbparse.pipeline.parsed_batch import Result


def read(file: InputFile, splitting: Splitting) -> Iterator[Sentence]:
    sentences = read_conll(file.path, file.encoding, file.skip_invalid)
    if not (columns := splitting.stage.columns_to_scan):
        return sentences
    filled = frozenset[int]()
    if is_regular_file(file.path):  # a stream cannot be read twice, and is judged as it comes
        ahead = read_conll(file.path, file.encoding, skip_invalid=True)
        filled = filled_columns(ahead, columns)
    return with_file_columns(sentences, filled)


def read_parsed(file: InputFile) -> Iterator[Sentence]:
    return in_documents(read_conll(file.path, file.encoding, file.skip_invalid), file.document)


def in_documents(sentences: Iterable[Sentence], document: SourceDocument) -> Iterator[Sentence]:
    """Each `# newdoc` starts another. One without an id is named by its place."""
    for sentence in sentences:
        if sentence.starts_document:
            source, line = sentence.source, sentence.line_number
            name = sentence.comment("newdoc id") or f"{source}:{line}"
            document = SourceDocument(name, source, line=line)
        sentence.document = document
        yield sentence


class ConlluOutput:
    def __init__(self, stream: IO[bytes], options: "ParseOptions") -> None:
        self._stream = stream

    @staticmethod
    def render(result: "Result") -> str:
        """CoNLL-U has no way to write an empty document, so it is left out."""
        return "".join(sentence.serialize() for sentence in result.annotated() if sentence.lines)

    def write(self, pieces: list[str], documents: list[tuple[SourceDocument | None, bool]]) -> None:
        self._stream.write("".join(pieces).encode())

    def finish(self) -> None:
        pass
