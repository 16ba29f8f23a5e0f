"""The file that is being edited, held as its own bytes so that untouched sentences keep them."""

import codecs
import os
import stat
import threading
import zlib
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from hbparse.errors import HbparseError, error_at, unreadable
from hbparse.io.conll.layout import CONLL_U
from hbparse.io.conll.reader import sentences_of
from hbparse.io.conll.sentence import Sentence
from hbparse.io.files import BYTE_ORDER_MARK, STANDARD_STREAM, compression_of
from hbparse.io.writing import check_writable, drafts_beside, write_whole

_PIECE_BYTES = 1 << 16
_FREE_AFTER_SECONDS = 0.1  # by when the page has drawn the edit

Written = tuple[str, str]  # an entry's body and tail


class ConflictError(HbparseError):
    """An edit was meant for another state of the file, and nothing has been written."""


class MissingError(ConflictError):
    """The file has gone from its place, and nothing has been written."""


class NotSavedError(HbparseError):
    """The system refused the write, and the file is as it was."""


class Entry(NamedTuple):
    sentence: Sentence  # never changed in place
    body: bytes
    tail: bytes  # up to the next sentence: blank lines, and any comments that stand alone

    @property
    def written(self) -> Written:
        return self.body.decode(), self.tail.decode()


class Change(NamedTuple):
    start: int
    old: Sequence[Entry]
    new: Sequence[Entry]

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + len(self.old))


@contextmanager
def only_editor_of(path: str) -> Iterator[None]:
    """The system releases the lock when the process ends, however that happens."""
    is_special = os.path.exists(path) and not os.path.isfile(path)
    if path == STANDARD_STREAM or compression_of(path) or is_special:
        raise HbparseError(f"cannot edit {path}: the editor needs a plain, uncompressed file")
    check_writable(path)
    target = Path(os.path.realpath(path))
    try:
        name, mode = _beside(target, "lock"), _mode_of(target)
        lock = (FileLock(name, mode=mode) if mode else FileLock(name)).acquire(blocking=False)
    except Timeout:
        raise HbparseError(f"another `hbparse annotate` has {path} open; use its page") from None
    except OSError as error:
        raise HbparseError(f"cannot lock {path}: {error.filename}: {error.strerror}") from None
    with lock:
        for draft in drafts_beside(target):  # of an editor that was killed as it wrote
            with suppress(OSError):
                draft.unlink()
        yield


def _beside(target: Path, ending: str) -> Path:
    return target.with_name(f".{target.name}.{ending}")


def _mode_of(path: Path) -> int | None:
    try:
        return stat.S_IMODE(path.stat().st_mode)
    except OSError:
        return None


class TreebankFile:
    def __init__(self, path: str) -> None:
        self.path, self._target = path, Path(os.path.realpath(path))
        self._mode: int | None = None  # as it was last seen; None until the file exists
        self.load()

    def beside(self, ending: str) -> Path:
        return _beside(self._target, ending)

    def load(self) -> None:
        data = b"".join(self._pieces_on_disk())
        self._head, self.entries = _entries(data, self.path)
        self._newline = _line_ending(self.entries[0].body if self.entries else b"")
        self._data = bytearray(data)
        self._sizes, self._checksums = _sizes_and_checksums(self.entries)

    @property
    def revision(self) -> str:
        """It depends on the contents alone, so a page outlives a restart of its server."""
        return self._revision(len(self._data), self._checksums)

    def revision_after(self, change: Change) -> str:
        checksums = self._checksums[:]
        sizes, checksums[change.span] = _sizes_and_checksums(change.new)
        size = len(self._data) - sum(self._sizes[change.span]) + sum(sizes)
        return self._revision(size, checksums)

    def _revision(self, size: int, checksums: "array[int]") -> str:
        return f"{size}-{zlib.crc32(checksums, zlib.crc32(self._head)):x}"

    @property
    def sentences(self) -> list[Sentence]:
        return [entry.sentence for entry in self.entries]

    def _pieces_on_disk(self) -> Iterator[bytes]:
        """A file that has yet to be made is empty."""
        try:
            with self._target.open("rb") as stream:
                self._mode = _mode_of(self._target)
                while piece := stream.read(_PIECE_BYTES):
                    yield piece
        except FileNotFoundError:
            if self._mode is not None:
                raise MissingError(f"{self.path} has been moved or deleted") from None
        except OSError as error:
            raise unreadable(self.path, error.strerror) from None

    @property
    def has_changed_outside(self) -> bool:
        """By its contents, since its time of change can be put back, or be too coarse."""
        size = 0
        for piece in self._pieces_on_disk():
            if not self._data.startswith(piece, size):
                return True
            size += len(piece)
        return size != len(self._data)

    def require_unchanged(self) -> None:
        if self.has_changed_outside:
            raise ConflictError(f"another program has changed {self.path}")

    def replacing(self, start: int, count: int, sentences: Sequence[Sentence]) -> Change:
        old = self.entries[start : start + count]
        if any(entry.tail.strip() for entry in (old[:-1] if sentences else old)):
            raise HbparseError("comments stand alone after this sentence, and would be lost")
        new = [_entry(sentence, _line_ending(old[0].body)) for sentence in sentences]
        if new and old[-1].tail:
            new[-1] = new[-1]._replace(tail=old[-1].tail)
        return Change(start, old, new)

    def appending(self, sentences: Sequence[Sentence]) -> Change:
        """The last sentence may lack the blank line that must follow it."""
        old, newline = self.entries[-1:], self._newline
        closed = [e._replace(tail=e.tail + _missing_end(e.body + e.tail, newline)) for e in old]
        new = [*closed, *(_entry(sentence, newline) for sentence in sentences)]
        return Change(len(self.entries) - len(old), old, new)

    def restoring(self, start: int, count: int, written: Sequence[Written]) -> Change:
        return Change(start, self.entries[start : start + count], self.entries_from(written))

    def entries_from(self, written: Sequence[Written]) -> list[Entry]:
        entries = []
        for body, tail in written:
            lines = _decoded(body.encode().splitlines(), self.path)
            entries.append(
                Entry(next(sentences_of(lines, self.path)), body.encode(), tail.encode())
            )
        return entries

    def write_again(self) -> None:
        """If it has gone."""
        if self._mode is not None and not self._target.exists():
            with write_whole(self._target) as stream:
                os.chmod(stream.name, self._mode)
                stream.write(self._data)

    def save(self, change: Change) -> None:
        """On return the change is on the disk. On an error, it is neither there nor here."""
        span, middle = change.span, _joined(change.new)
        start = len(self._head) + sum(self._sizes[: span.start])
        end = start + sum(self._sizes[span])
        try:
            with (
                _freed_later(self._target),
                write_whole(self._target) as stream,
                memoryview(self._data) as data,
            ):
                stream.write(data[:start])
                stream.write(middle)
                stream.write(data[end:])
                stream.flush()
                os.fsync(stream.fileno())  # the slow step, so that the check comes after it
                self.require_unchanged()
        except ConflictError:
            raise
        except HbparseError as error:
            raise NotSavedError(str(error)) from None
        self._mode = _mode_of(self._target)
        self.entries = [*self.entries[: span.start], *change.new, *self.entries[span.stop :]]
        self._data[start:end] = middle
        self._sizes[span], self._checksums[span] = _sizes_and_checksums(change.new)
        with suppress(OSError):  # Windows, and some file systems, cannot sync a folder
            folder = os.open(self._target.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


@contextmanager
def _freed_later(path: Path) -> Iterator[None]:
    """Freeing a large file that has been replaced is slow. An open one is freed when it closes."""
    old = None
    if os.name == "posix":  # elsewhere an open file cannot be replaced
        with suppress(OSError):
            old = path.open("rb")
    try:
        yield
    finally:
        if old:
            threading.Timer(_FREE_AFTER_SECONDS, old.close).start()


def _sizes_and_checksums(entries: Sequence[Entry]) -> tuple[list[int], "array[int]"]:
    """Kept for each entry, so that an edit need not go over the whole file for them."""
    sizes = [len(body) + len(tail) for _, body, tail in entries]
    return sizes, array("I", (zlib.crc32(tail, zlib.crc32(body)) for _, body, tail in entries))


def _joined(entries: Sequence[Entry]) -> bytes:
    return b"".join(entry.body + entry.tail for entry in entries)


def _entry(sentence: Sentence, newline: bytes) -> Entry:
    return Entry(sentence, sentence.serialize()[:-1].encode().replace(b"\n", newline), newline)


def _line_ending(body: bytes) -> bytes:
    line = b"".join(body.splitlines(keepends=True)[:1])
    return line[len(line.rstrip(b"\r\n")) :] or b"\n"


def _missing_end(data: bytes, newline: bytes) -> bytes:
    last = data.splitlines(keepends=True)[-1]
    return newline * (bool(last.strip()) + (not last.endswith((b"\r", b"\n"))))


def _entries(data: bytes, source: str) -> tuple[bytes, list[Entry]]:
    """Also whatever precedes the first."""
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    lines = data[len(mark) :].splitlines(keepends=True)
    offsets = list(accumulate(map(len, lines), initial=len(mark)))
    sentences = [s for s in sentences_of(_decoded(lines, source), source) if s.words]
    starts = [*(offsets[sentence.line_number - 1] for sentence in sentences), len(data)]
    entries: list[Entry] = []
    for sentence, start, following in zip(sentences, starts, starts[1:], strict=False):
        if sentence.layout is not CONLL_U or not (entries or sentence.has_misc):
            raise sentence.error("the editor needs CoNLL-U's ten columns, and this file has others")
        end = offsets[sentence.line_number - 1 + len(sentence.lines)]
        entries.append(Entry(sentence, data[start:end], data[end:following]))
    if not entries and data[len(mark) :].strip():
        raise HbparseError(f"{source} has no sentences; to start from text, use --add")
    return data[: starts[0]], entries


def _decoded(lines: list[bytes], source: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        try:
            yield number, line.decode().rstrip("\r\n").removeprefix(BYTE_ORDER_MARK)
        except UnicodeError:
            raise error_at(source, number, "these bytes are not UTF-8, as CoNLL-U is") from None
