"""Writing files that appear whole or not at all."""

import gzip
import os
import shutil
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import count
from pathlib import Path
from typing import IO, cast

from hbparse.errors import HbparseError
from hbparse.io.files import COMPRESSIONS, STANDARD_STREAM, StrPath, is_gzip

_DESCRIPTOR_FOLDERS = ("/dev/fd", "/proc/self/fd")
_drafts: set[Path] = set()


@contextmanager
def write_whole(path: StrPath) -> Iterator[IO[bytes]]:
    """Open `path` for writing; it is replaced only if the block ends without an error.

    `-`, devices, pipes and names of open descriptors, such as `/dev/stdout`, are written
    directly. A name ending in `.gz` is compressed.
    """
    with (
        _naming_failures(path),
        _opened(path) as raw,
        gzip.GzipFile("", "wb", 6, raw, mtime=0) if is_gzip(path) else nullcontext(raw) as stream,
    ):
        yield cast(IO[bytes], stream)
        stream.flush()


def check_writable(path: StrPath, spare: Sequence[StrPath | None] = ()) -> None:
    """Fail now, not after hours of work, if `write_whole(path)` could not succeed, or would
    write over one of the files in `spare`."""
    with _naming_failures(path):
        if path == STANDARD_STREAM:
            require_standard_output()
        elif (descriptor := _descriptor(path)) is not None:
            os.write(descriptor, b"")
        elif os.path.isdir(path) or os.path.basename(path) in ("", os.curdir, os.pardir):
            raise HbparseError(f"cannot write {path}: that names a folder; give a file's name")
        elif (ending := os.path.splitext(path)[1].lower()) in COMPRESSIONS:
            raise HbparseError(f"cannot write {path}: hbparse writes no {ending} files, but .gz")
        elif not _is_special(path):
            with _draft_beside(_target(path)) as draft:
                draft.touch()
        if any(is_same_file(other, path) for other in spare if other):
            name = "to standard output" if path == STANDARD_STREAM else path
            raise HbparseError(
                f"cannot write {name}: this command needs that file for something else"
            )


def is_same_file(source: StrPath, output: StrPath) -> bool:
    """Whether writing the one would change the other. `-` is standard input, or output."""
    if output != STANDARD_STREAM and not os.path.exists(output):
        return source != STANDARD_STREAM and os.path.realpath(source) == os.path.realpath(output)
    try:
        first = os.stat(sys.stdin.fileno() if source == STANDARD_STREAM else source)
        second = os.stat(sys.stdout.fileno() if output == STANDARD_STREAM else output)
    except (OSError, ValueError, AttributeError):  # a standard stream may be closed, or no file
        return False
    return stat.S_ISREG(first.st_mode) and os.path.samestat(first, second)


def copy_whole(source: StrPath, target: StrPath) -> None:
    with open(source, "rb") as original, write_whole(target) as copy:
        shutil.copyfileobj(original, copy)


def keep_copy(path: StrPath) -> str:
    """Beside it, under a name that is free, which is returned."""
    stem = os.fspath(path)
    names = (f"{stem}.orig{number if number > 1 else ''}" for number in count(1))
    name = next(name for name in names if not os.path.lexists(name))
    copy_whole(path, name)
    shutil.copymode(path, name)
    return name


def require_standard_output() -> None:
    if sys.stdout is None:
        raise HbparseError("cannot write to standard output: it is closed")


def remove_drafts() -> None:
    """For a process that is about to end without unwinding."""
    for draft in list(_drafts):
        draft.unlink(missing_ok=True)


def _opened(path: StrPath) -> AbstractContextManager[IO[bytes]]:
    if path == STANDARD_STREAM:
        require_standard_output()
        return nullcontext(sys.stdout.buffer)
    if (descriptor := _descriptor(path)) is not None:
        return open(descriptor, "wb", closefd=False)  # opening its name would erase what it holds
    return open(path, "wb") if _is_special(path) else _replacing(_target(path))


def _descriptor(path: StrPath) -> int | None:
    """The open file that a name such as /dev/stdout or /dev/fd/3, or a link to one, stands for."""
    folders, name, seen = set(map(os.path.realpath, _DESCRIPTOR_FOLDERS)), os.fspath(path), set()
    while name not in seen:
        seen.add(name)
        folder, last = os.path.realpath(os.path.dirname(name)), os.path.basename(name)
        if folder in folders and last.isdecimal():
            return int(last)
        if os.path.islink(name):
            name = os.path.join(folder, os.readlink(name))
    return None


def _is_special(path: StrPath) -> bool:
    try:
        return not stat.S_ISREG(os.stat(path).st_mode)  # raises for a loop of links
    except FileNotFoundError:
        return False


def _target(path: StrPath) -> Path:
    target = Path(os.path.realpath(path))  # write through a symbolic link, not over it
    if target.exists() and not os.access(target, os.W_OK):
        raise HbparseError(f"cannot write {path}: the file is read-only")
    return target


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    _drafts.add(draft := target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.partial"))
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)
        _drafts.discard(draft)


@contextmanager
def _replacing(target: Path) -> Iterator[IO[bytes]]:
    with _draft_beside(target) as draft:
        with draft.open("wb") as stream:
            if target.exists():
                _copy_ownership(target, draft)
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)


def _copy_ownership(target: Path, draft: Path) -> None:
    """As far as the system lets this user: only root may give a file away."""
    status = target.stat()
    for owner, group in [(-1, status.st_gid), (status.st_uid, -1)] if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(draft, owner, group)


@contextmanager
def _naming_failures(path: StrPath) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "to standard output" if path == STANDARD_STREAM else path
        raise HbparseError(f"cannot write {name}: {error.strerror}") from None
