"""Writing rendered batches in order. All that is left to do is to number their sentences."""

from collections.abc import Callable
from typing import IO, TYPE_CHECKING

from hbparse.io.conll.sentence import SAME_NUMBER, UNNUMBERED

if TYPE_CHECKING:
    from hbparse.pipeline.parse_options import ParseOptions

_NEXT, _SAME = UNNUMBERED.encode(), SAME_NUMBER.encode()


class Numbering:
    def __init__(self) -> None:
        self._count = 0

    def filled(self, text: bytes) -> bytes:
        """Each open `sent_id` gets its number."""
        first, *others = text.split(_NEXT)
        pieces, same = [first], _SAME.removeprefix(_NEXT)
        for piece in others:
            if piece.startswith(same):
                pieces += b"%d" % self._count, piece[len(same) :]
            else:
                self._count += 1
                pieces += b"%d" % self._count, piece
        return b"".join(pieces)


class ConlluWriter:
    def __init__(self, stream: IO[bytes], options: "ParseOptions") -> None:
        self._stream, self._numbering = stream, Numbering()
        self.at_start: Callable[[bytes], bytes] | None = None  # may add to the first bytes

    def write(self, text: bytes) -> None:
        text = self._numbering.filled(text)
        if text and self.at_start:
            text, self.at_start = self.at_start(text), None
        self._stream.write(text)

    def finish(self) -> None:
        pass


class JsonLinesWriter:
    """A document's line is written as it comes, so that a long one needs no memory."""

    def __init__(self, stream: IO[bytes], options: "ParseOptions") -> None:
        self._stream, self._numbering, self._last = stream, Numbering(), b"\n"

    def write(self, rendered: tuple[bytes, bytes]) -> None:
        """The start of the batch's first line, in case that is not written yet; and the rest."""
        opening, rest = rendered
        if self._last == b"\n" and opening:
            self._stream.write(opening)
            self._last = b"["
        text = self._numbering.filled(rest.removeprefix(b",") if self._last == b"[" else rest)
        self._stream.write(text)
        self._last = text[-1:] or self._last

    def finish(self) -> None:
        pass
