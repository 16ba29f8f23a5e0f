"""Users' text on a terminal, which would obey its control characters."""

import io
import logging
import re
from typing import IO, Any

_REPLACEMENT = "\ufffd"
# XML cannot hold most of these either.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
# In UTF-8, all controls but a tab and the end of a line.
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\r(?!\n)|\xc2[\x80-\x9f]")


def printable(text: str) -> str:
    return text if text.isprintable() else _UNPRINTABLE.sub(_REPLACEMENT, text)


class PrintableFormatter(logging.Formatter):
    """A message is one printable line. A traceback after it keeps its lines."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record))


class PrintableStream(io.BufferedIOBase):
    """For a file's contents on a terminal. Each write is of whole characters, in UTF-8."""

    def __init__(self, terminal: IO[bytes]) -> None:
        self._terminal = terminal

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        self._terminal.write(_CONTROL_BYTES.sub(_REPLACEMENT.encode(), content))
        self._terminal.flush()
        return len(content)
