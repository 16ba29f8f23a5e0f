"""Reading text from a file, a compressed file or standard input, with errors that name the line.

A byte-order mark decides the encoding. The `encoding` that a caller gives is for a file without
one; None stands for UTF-8, in a file that `--encoding` does not apply to.
"""

import codecs
import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import IO, Any, Literal, NamedTuple, cast

import webencodings

from hbparse.errors import HbparseError, encodable, error_at, unreadable
from hbparse.io.locations import StrPath as StrPath
from hbparse.io.locations import name_of, open_stored, stored_size

STANDARD_STREAM = "-"
COMPRESSIONS = (".gz", ".zst", ".xz", ".bz2")
OTHER_COMPRESSIONS = (".zstd", ".lzma", ".lz4", ".br", ".zip", ".7z", ".tar", ".tgz")
BYTE_ORDER_MARK = "\ufeff"
_UNDECODED_BYTE = re.compile("[\ud800-\udfff]")
_PIECE_CHARACTERS = 1 << 16
_MARK_BYTES = 3  # of the longest byte-order mark
# Undecodable bytes are let through as a surrogate, so that the error can name their line.
_AS_SURROGATE = "hbparse.surrogate"
codecs.register_error(_AS_SURROGATE, lambda error: ("\udcff", cast(UnicodeDecodeError, error).end))


class _Codec(NamedTuple):
    python_name: str
    name: str  # for messages
    takes_flag: bool  # --encoding would change it


def source_name(path: StrPath) -> str:
    return "<stdin>" if path == STANDARD_STREAM else name_of(path)


def checked_path(path: object, purpose: str) -> StrPath:
    """For what a program passes to the API."""
    if isinstance(path, str | os.PathLike):
        with suppress(UnicodeError):
            if b"\0" not in os.fsencode(path):
                return path
    raise HbparseError(f"{purpose} takes a file's path, not {path!r:.40}")


def is_regular_file(path: StrPath) -> bool:
    """Unlike a pipe, it can be read twice, and never keeps its reader waiting."""
    return path != STANDARD_STREAM and stored_size(path) is not None


def compression_of(path: StrPath) -> str | None:
    """Its ending, if that is among `COMPRESSIONS`."""
    return next(filter(name_of(path).lower().endswith, COMPRESSIONS), None)


def uncompressed_name(name: str) -> str:
    return name[: -len(ending)] if (ending := compression_of(name)) else name


def compressed(raw: Any, path: StrPath, mode: Literal["rb", "wb"]) -> AbstractContextManager[Any]:
    """The open file `raw` through the compression that `path` names, if any. It stays open."""
    if not (ending := compression_of(path)):
        return nullcontext(raw)
    from xopen import xopen

    level = 6 if ending == ".gz" else None  # xopen's own favours speed
    stream = xopen(raw, mode, level, threads=0, format=ending[1:])
    if (ending, mode) == (".zst", "wb"):
        cast(io.BufferedWriter, stream).raw.write(b"")  # or an empty file would lack its frame
    return stream


@contextmanager
def seekable(path: StrPath) -> Iterator[IO[bytes]]:
    """For a format whose index is at its end. What cannot be read in any order is copied first."""
    with _opened(path, None) as stream:
        if stream.seekable() and not compression_of(path):
            yield stream
            return
        shutil.copyfileobj(stream, copy := tempfile.TemporaryFile())  # noqa: SIM115
    with copy:
        copy.seek(0)
        yield copy


def byte_blocks(path: StrPath) -> Iterator[bytes]:
    """Uncompressed."""
    with _opened(path, None) as stream:
        while block := stream.read(_PIECE_CHARACTERS):
            yield block


def read_blocks(
    path: StrPath, encoding: str | None = "utf-8", strict: bool = True
) -> Iterator[str]:
    """The text as it is after any byte-order mark, as much at a time as has come, up to a limit.
    No block ends between a CR and its LF."""
    name, number, first_block = source_name(path), 1, True
    with _opened(path, lambda: number) as binary:
        data = binary.readline(_MARK_BYTES)  # a pipe's first line may be shorter than a mark
        codec = _codec_of(data, encoding)
        characters = codecs.getincrementaldecoder(codec.python_name)(_AS_SURROGATE)
        decoder = io.IncrementalNewlineDecoder(characters, translate=False)
        data += binary.read1(_PIECE_CHARACTERS) if is_regular_file(path) else b""
        while True:
            block = decoder.decode(data, final=not data)
            _check(block, name, number, codec, strict and not block.isascii())
            number += line_breaks(block)
            if first_block and block:
                block, first_block = block.removeprefix(BYTE_ORDER_MARK), False
            if block:
                yield block
            if not data:
                return
            data = binary.read1(_PIECE_CHARACTERS)


def read_bytes(path: StrPath, limit: int) -> bytes:
    """At most `limit` of them, for a format that declares its encoding in its own way."""
    with _opened(path) as stream:
        data = bytearray()
        while block := stream.read(min(_PIECE_CHARACTERS, limit - len(data))):
            data += block
    return bytes(data)


def decoded(data: bytes, name: str, encoding: str) -> str:
    """What `read_blocks` gives for a file of these bytes."""
    codec = _codec_of(data[:_MARK_BYTES], encoding)
    text = data.decode(codec.python_name, _AS_SURROGATE)
    _check(text, name, 1, codec, strict=True)
    return text.removeprefix(BYTE_ORDER_MARK)


@contextmanager
def _opened(path: StrPath, line: Callable[[], int] | None = lambda: 1) -> Iterator[Any]:
    """`line` gives the number of the line that is being read, if the file has lines."""
    name = source_name(path)
    if path == STANDARD_STREAM and sys.stdin is None:
        raise HbparseError("cannot read standard input: it is closed; name a file instead")
    try:
        if path == STANDARD_STREAM:
            with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
                yield stream
        else:
            with open_stored(path) as raw, compressed(raw, path, "rb") as file:
                yield file
    except HbparseError:
        raise
    except UnicodeError:  # UTF-32 without its mark
        cause = "--encoding must give the byte order, as in utf-32-le"
        raise error_at(name, line() if line else 1, cause) from None
    except Exception as error:  # each compression has exceptions of its own
        if isinstance(error, OSError) and error.strerror:
            raise unreadable(name, error.strerror) from None
        if not (ending := compression_of(path)):
            raise
        state = "is cut short" if isinstance(error, EOFError) else f"is damaged ({error})"
        place = f"{name}:{line()}" if line else f"cannot read {name}"
        raise HbparseError(encodable(f"{place}: the {ending} data {state}")) from None


def _codec_of(start: bytes, encoding: str | None) -> _Codec:
    name = encoding or "utf-8"
    given = webencodings.Encoding(name, _named_codec(name))
    _, used = webencodings.decode(start, given, _AS_SURROGATE)
    if given.codec_info.name.startswith("utf-32"):  # its mark starts as UTF-16's does
        used = given
    return _Codec(used.codec_info.name, used.name, used is given and encoding is not None)


def _named_codec(name: str) -> codecs.CodecInfo:
    """As a browser takes the name, so that `latin1` is windows-1252; or else as Python does."""
    try:
        found = webencodings.lookup(name) or webencodings.lookup(codecs.lookup(name).name)
        # Browsers refuse to decode a few encodings, and give those a codec that is not Python's.
        python_name = found.codec_info.name if found and found.name != "replacement" else name
        b"text".decode(python_name, _AS_SURROGATE)  # some codecs, such as hex, are not for text
    except (LookupError, ValueError):
        raise HbparseError(f"unknown encoding {name!r}; try utf-8, cp1252 or utf-16") from None
    return codecs.lookup(python_name)


def _check(text: str, name: str, number: int, codec: _Codec, strict: bool) -> None:
    """`text` starts on line `number`."""
    if "\0" in text:
        advice = ", or needs --encoding utf-16-le" if codec.takes_flag else ""
        number += line_breaks(text[: text.index("\0")])
        raise error_at(name, number, f"a NUL character: this is binary data{advice}")
    if strict and (bad := _UNDECODED_BYTE.search(text)):
        number += line_breaks(text[: bad.start()])
        raise wrong_encoding(name, number, codec.name, codec.takes_flag)


def line_breaks(text: str) -> int:
    returns = "\r" in text and text.count("\r")  # finding is much quicker than counting
    return text.count("\n") + (returns and returns - text.count("\r\n"))


def has_undecoded_bytes(text: str) -> bool:
    return _UNDECODED_BYTE.search(text) is not None


def wrong_encoding(name: str, number: int, encoding: str, takes_flag: bool = True) -> HbparseError:
    remedy = "name the file's encoding with --encoding" if takes_flag else "save the file as UTF-8"
    return error_at(name, number, f"these bytes are not {encoding.upper()} text; {remedy}")
