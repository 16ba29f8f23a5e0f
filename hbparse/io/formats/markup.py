"""What the formats with markup share: a file or a string is one document, and has prose."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from hbparse import limits
from hbparse.errors import HbparseError
from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.prose import Prose
from hbparse.io.files import decoded, read_bytes
from hbparse.io.formats.input_file import InputFile, Part, Reading
from hbparse.io.formats.registry import (
    AUTO,
    INPUT_FORMATS,
    STRING_FORMATS,
    input_format_of,
    resolved,
)

# It is given markup, its name for errors, and prose to add to. It yields often, so that a server
# can turn to other requests.
ProseReader = Callable[[str, str, Prose], Iterator[None]]
_BYTES_A_CHARACTER = 4  # at most
_BYTES_A_WORD = 8
# An id may be the address or the file that plain text was taken from.
_SIGNS = {"html": re.compile(r"<[a-zA-Z!/]"), "subtitles": re.compile(r"-->|^WEBVTT")}


def read(file: InputFile, blocks: Iterator[str]) -> Iterator[Part]:
    """As bytes, since a page says its own encoding."""
    most_bytes = _BYTES_A_CHARACTER * limits.MARKUP_CHARACTERS
    data = read_bytes(file.path, most_bytes + _BYTES_A_CHARACTER)
    _check_size(len(data) // _BYTES_A_CHARACTER, file.source)
    yield Part(file, partial(_document, file, data), len(data), len(data) // _BYTES_A_WORD)


def _document(file: InputFile, data: bytes, reading: Reading) -> Iterator[SourceDocument]:
    decode = resolved("html:page_text") if file.kind == "html" else decoded
    yield with_markup(file.document, decode(data, file.source, file.encoding), file.kind or "")


def checked_string_format(kind: object) -> str:
    if kind not in STRING_FORMATS:
        raise HbparseError(f"input must be among {', '.join(STRING_FORMATS)}, not {kind!r:.40}")
    return str(kind)


def string_document(text: str, kind: str) -> SourceDocument:
    """A string on its own has no name for `auto` to go by."""
    if kind == AUTO:
        raise HbparseError("input auto goes by a name's ending, and this text has no name")
    return with_markup(SourceDocument(None, "<text>"), text, kind)


def with_markup(document: SourceDocument, text: str, kind: str) -> SourceDocument:
    deque(reading_markup(document, text, kind), maxlen=0)
    return document


def reading_markup(document: SourceDocument, text: str, kind: str) -> Iterator[None]:
    """Give it its text, and its prose if `kind` is a markup. `auto` goes by the id's ending."""
    if kind == AUTO:
        kind = input_format_of(str(document.id)) or "text"
        if kind in _SIGNS and not _SIGNS[kind].search(text):
            kind = "text"
    if prose_reader := INPUT_FORMATS[kind].prose_reader:
        _check_size(len(text), document.source)
        read_prose: ProseReader = resolved(prose_reader)
        yield from read_prose(text, document.source, prose := Prose())
        document.prose = prose
    document.text = text


def _check_size(size: int, source: str) -> None:
    if size > limits.MARKUP_CHARACTERS:
        limit = f"the limit of {limits.MARKUP_CHARACTERS:,} characters"
        raise HbparseError(f"{source} is over {limit} for a document with markup; divide it")
