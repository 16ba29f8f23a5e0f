"""Reading lines with their numbers, and writing files that appear whole or not at all."""

import codecs
import gzip
import io
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, cast

from hbparse import limits
from hbparse.errors import HbparseError, error_at

StrPath = str | os.PathLike[str]
STANDARD_STREAM = "-"
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def source_name(path: StrPath) -> str:
    return "<stdin>" if path == STANDARD_STREAM else os.fspath(path)


def read_lines(path: StrPath, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Yield (line number, line without its ending) from a file, a `.gz` file or `-`."""
    name, number = source_name(path), 0
    try:
        with _open_text(path, encoding) as stream:
            while line := stream.readline(limits.LINE_CHARACTERS + 2):
                number += 1
                line = line.removesuffix("\n")
                if len(line) > limits.LINE_CHARACTERS:
                    cause = f"the line is over the limit of {limits.LINE_CHARACTERS:,} characters"
                    raise error_at(name, number, cause)
                if "\0" in line:
                    cause = "a NUL character: this is binary data, or needs --encoding utf-16-le"
                    raise error_at(name, number, cause)
                if not line.isascii():
                    if _UNDECODED_BYTE.search(line):
                        raise _wrong_encoding(name, number, encoding)
                    line = line.removeprefix("\ufeff")  # on any line: files get concatenated
                yield number, line
    except UnicodeError:
        raise _wrong_encoding(name, number + 1, encoding) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise error_at(name, number + 1, f"damaged gzip data ({error})") from None
    except OSError as error:
        raise HbparseError(f"cannot read {name}: {error.strerror}") from None


def _open_text(path: StrPath, encoding: str) -> IO[str]:
    try:
        io.TextIOWrapper(io.BytesIO(), codecs.lookup(encoding).name)
    except LookupError:
        raise HbparseError(f"unknown encoding {encoding!r}; try utf-8, cp1252 or utf-16") from None
    # Undecodable bytes are let through as surrogates, so that the error can name their line.
    errors = "surrogateescape"
    if path == STANDARD_STREAM:
        return open(sys.stdin.fileno(), encoding=encoding, errors=errors, closefd=False)
    opener = gzip.open if is_gzip(path) else open
    return opener(path, "rt", encoding=encoding, errors=errors)


def is_gzip(path: StrPath) -> bool:
    return os.fspath(path).lower().endswith(".gz")


def _wrong_encoding(name: str, number: int, encoding: str) -> HbparseError:
    cause = f"these bytes are not {encoding.upper()} text; name the file's encoding with --encoding"
    return error_at(name, number, cause)


@contextmanager
def write_whole(path: StrPath) -> Iterator[IO[bytes]]:
    """Open `path` for writing; it is replaced only if the block ends without an error.

    `-`, devices and pipes are written directly. A name ending in `.gz` is compressed.
    """
    if path == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with (
        _naming_failures(path),
        open(path, "wb") if _is_special(path) else _replacing(path) as raw,
        gzip.GzipFile("", "wb", 6, raw, mtime=0) if is_gzip(path) else nullcontext(raw) as stream,
    ):
        yield cast(IO[bytes], stream)


def check_writable(path: StrPath, spare: Sequence[StrPath | None] = ()) -> None:
    """Fail now, not after hours of work, if `write_whole(path)` could not succeed, or would
    replace one of the files in `spare`."""
    if path == STANDARD_STREAM:
        return
    if not _is_special(path) and Path(path).resolve() in [Path(p).resolve() for p in spare if p]:
        raise HbparseError(f"cannot write {path}: this command needs that file for something else")
    with _naming_failures(path):
        if Path(path).is_dir():
            raise HbparseError(f"cannot write {path}: it is a folder")
        if not _is_special(path):
            _, draft = _target_and_draft(path)
            draft.touch()
            draft.unlink()


def _is_special(path: StrPath) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _target_and_draft(path: StrPath) -> tuple[Path, Path]:
    target = Path(path).resolve()  # write through a symbolic link, not over it
    if target.exists() and not os.access(target, os.W_OK):
        raise HbparseError(f"cannot write {path}: the file is read-only")
    return target, target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.partial")


@contextmanager
def _replacing(path: StrPath) -> Iterator[IO[bytes]]:
    target, draft = _target_and_draft(path)
    try:
        with draft.open("wb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _naming_failures(path: StrPath) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise HbparseError(f"cannot write {path}: {error.strerror}") from None
