"""What the formats with many documents a file share: finding each record's text and id."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from hbparse import limits
from hbparse.errors import HbparseError, error_at
from hbparse.io.conll.document import Opening, SourceDocument
from hbparse.io.conll.normal_form import with_whole_characters
from hbparse.io.files import has_undecoded_bytes, read_blocks, wrong_encoding
from hbparse.io.formats.input_file import InputFile, Part, Reading
from hbparse.io.lines import LineBlock, line_blocks
from hbparse.languages.table import OTHER_LANGUAGES, checked_code
from hbparse.pipeline.splitting.passages import BYTES_A_WORD

Block = TypeVar("Block")
Fields = dict[str, Any]
Record = tuple[int, Fields | HbparseError]  # with its first line's number
Records = Iterator[Record]


def record_blocks(file: InputFile, blocks: Iterable[str] | None = None) -> Iterator[LineBlock]:
    """Undecodable bytes come through, so that only their own record is lost."""
    blocks = read_blocks(file.path, file.encoding, strict=False) if blocks is None else blocks
    return line_blocks(blocks, file.source, limits.RECORD_CHARACTERS)


def record_parts(
    file: InputFile,
    records_in: Callable[[InputFile, Block], Records],
    blocks: Iterable[tuple[Block, int]],
) -> Iterator[Part]:
    """Each block comes with its size. Only the first few records are read here."""
    opening, lenient = Opening(), replace(file, skip_invalid=True)
    for block, size in blocks:
        opening.add_each(d.text or "" for d in _as_documents(records_in(file, block), lenient))
        contents = partial(_documents, file, records_in, block, opening)
        yield Part(file, contents, size, size // BYTES_A_WORD, opening)


def _documents(
    file: InputFile,
    records_in: Callable[[InputFile, Block], Records],
    block: Block,
    opening: Opening,
    reading: Reading,
) -> Iterator[SourceDocument]:
    return _as_documents(records_in(file, block), file, opening)


def undecodable(text: str, file: InputFile, number: int) -> HbparseError | None:
    is_bad = not text.isascii() and has_undecoded_bytes(text)
    return wrong_encoding(file.source, number, file.encoding) if is_bad else None


def _as_documents(
    records: Records, file: InputFile, opening: Opening | None = None
) -> Iterator[SourceDocument]:
    """A record without an id gets its line's number, and among several files its file's name."""
    for number, record in records:
        name = f"{file.source}:{number}" if file.among_others else number
        document = SourceDocument(name, file.source, "", number, opening=opening)
        try:
            if isinstance(record, HbparseError):
                raise record
            _fill(document, record, file)
        except HbparseError as error:
            if not file.skip_invalid:
                raise
            document.problem = str(error)
        yield document


def _fill(document: SourceDocument, record: Fields, file: InputFile) -> None:
    document.fields = record
    if (id_name := field_named(record, file.id_field or "id")) and record[id_name] not in (
        None,
        "",
    ):
        document.id = record[id_name] if id_name == file.text_field else record.pop(id_name)
    elif file.id_field:
        raise error_at(file.source, document.line, _lacks(record, file.id_field, "--id-field"))
    if (name := field_named(record, file.text_field)) is None:
        raise error_at(file.source, document.line, _lacks(record, file.text_field, "--text-field"))
    if not isinstance(text := record[name], str | None):
        raise error_at(file.source, document.line, f"{name!r} holds {text!r:.40}, not text")
    document.text, document.text_field = with_whole_characters(text or ""), name
    if file.language_field:
        document.given_language = _language(record, file.language_field, document)


def _language(record: Fields, field: str, document: SourceDocument) -> str | None:
    """None where the record leaves it to be found."""
    if (name := field_named(record, field)) is None:
        raise error_at(document.source, document.line, _lacks(record, field, "--language-field"))
    if (value := str(record[name] or "").strip()) in ("", OTHER_LANGUAGES):
        return None
    try:
        return checked_code(value)
    except HbparseError as error:
        raise error_at(document.source, document.line, str(error)) from None


def field_named(record: Collection[str], name: str) -> str | None:
    """The key that is `name`, or else one that differs from it only in case or outer spaces."""
    if name in record:
        return name
    return next((key for key in record if key.strip().lower() == name.lower()), None)


def _lacks(record: Fields, name: str, flag: str) -> str:
    return f"no value for {name!r} among the fields {', '.join(record):.200}; name one with {flag}"
