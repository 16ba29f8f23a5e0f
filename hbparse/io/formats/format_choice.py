"""A file's format: by its ending or, where that says only "text", by how the file starts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from hbparse.errors import HbparseError, unreadable
from hbparse.io.files import STANDARD_STREAM, StrPath, is_regular_file, read_blocks, source_name
from hbparse.io.formats.input_file import InputFile
from hbparse.io.formats.registry import INPUT_FORMATS, TEXT, input_format_of, other_format_of
from hbparse.io.locations import is_url

_MOST_CHARACTERS = 100_000  # that are read to tell
_CONLL_COMMENT = re.compile(
    r"#\s*(?:(?:sent_id|text|global\.columns|new(?:doc|par) id)\s*=|new(?:doc|par)\s*$)"
)
_FIRST_LINES = re.compile(r"(?P<comments>(?:\s*+#.*+\n)*+)\s*+(?P<first>.*+)(?P<end>\n?)")
_ID = r"\d+(?:[-.]\d+)?"
# With a word after the ID; with many columns; or with spaces for tabs.
_ROW = re.compile(
    rf"{_ID}(?:\t\S+(?:\t|$)|(?:\t[^\t]*){{4}}|(?: +\S+){{5}} +[\d_]+ +\S+(?:(?: +\S+){{2}})?\s*$)"
)


def opened(file: InputFile) -> tuple[InputFile, Iterator[str]]:
    """With its format, and its text, which is read when it is asked for."""
    if file.kind is None:
        file = replace(file, kind=known_format(file.path))
    is_strict = not (file.kind and INPUT_FORMATS[file.kind].has_records)  # or a record is skipped
    blocks = read_blocks(file.path, file.encoding, is_strict)
    if file.kind:
        return file, blocks
    seen, verdict = list[str](), None
    while verdict is None:
        seen.append(next(blocks, ""))
        verdict = starts_like_conll("".join(seen), is_whole=not seen[-1])
    return replace(file, kind="conllu" if verdict else TEXT), chain(filter(None, seen), blocks)


def with_format(file: InputFile) -> InputFile:
    """Ahead of reading it. A stream that must be read to tell is left as it is, and so is each of
    several URLs."""
    try:
        is_quick = not (file.among_others and is_url(file.path)) and is_regular_file(file.path)
        if file.kind is None and (is_quick or known_format(file.path)):
            return opened(file)[0]
    except HbparseError:  # it is raised when the file's turn comes
        pass
    return file


def known_format(path: StrPath) -> str | None:
    """By its ending alone."""
    if path != STANDARD_STREAM and (ending := other_format_of(path)):
        cause = f"hbparse reads no {ending} files; if it is something else, say so with --input"
        raise unreadable(source_name(path), cause)
    found = input_format_of(path)
    return None if found == TEXT else found


def starts_like_conll(text: str, is_whole: bool = True) -> bool | None:
    """Even if it is malformed. None if that needs more of the text."""
    start = text[:_MOST_CHARACTERS].replace("\r\n", "\n").replace("\r", "\n")
    lines = _FIRST_LINES.match(start)
    assert lines
    comments = (line.strip() for line in lines["comments"].splitlines())
    if any(map(_CONLL_COMMENT.match, comments)):
        return True
    is_known = lines["end"] or is_whole or len(text) >= _MOST_CHARACTERS
    return bool(_ROW.match(lines["first"])) if is_known else None
