"""Ending at once, and cleanly, on Ctrl-C, `kill` or a closed terminal."""

import os
import signal
import sys
from contextlib import suppress
from types import FrameType
from typing import NoReturn

from hbparse.io.writing import remove_drafts

_SIGNAL_STATUS = 128  # a shell reports this plus the signal's number
_STANDARD_ERROR = 2


def end_on_signals() -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, _end)


def _end(number: int, _: FrameType | None) -> NoReturn:
    """Not by an exception: a kernel, the compiler or a finaliser would garble or swallow it."""
    processes = sys.modules.get("multiprocessing")
    if not (processes and processes.parent_process()):
        for worker in processes.active_children() if processes else ():
            worker.kill()
        with suppress(OSError):
            remove_drafts()
            os.write(_STANDARD_ERROR, b"hbparse: error: interrupted\n")
    os._exit(_SIGNAL_STATUS + number)
