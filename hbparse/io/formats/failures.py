"""What could not be parsed, in a run that goes on with the rest."""

import logging
import re
from collections import Counter
from collections.abc import Iterable

from hbparse.errors import HbparseError

log = logging.getLogger(__name__)
_SOURCE = re.compile(r"(.*?):\d+: ")
_NAMED = 5  # for each file; the rest are counted


class Failures:
    def __init__(self, skip_invalid: bool) -> None:
        """With `skip_invalid` they are expected: each is named, and the run still succeeds."""
        self._are_expected, self._counts = skip_invalid, Counter[str]()
        self._unsaid: list[str] = []  # until it is known that the first is not the whole story
        self._has_output = skip_invalid

    def add(self, problems: Iterable[str], has_output: bool = False) -> None:
        for problem in problems:
            source = found[1] if (found := _SOURCE.match(problem)) else problem
            self._counts[source] += 1
            if self._are_expected or self._counts[source] <= _NAMED:
                self._unsaid.append(problem)
        self._has_output |= has_output
        while self._unsaid[0 if self._has_output else 1 :]:
            log.warning("skipped %s", self._unsaid.pop(0).removeprefix("cannot read "))

    def require_output(self) -> None:
        """A run in which everything failed writes nothing."""
        if self._unsaid:
            raise HbparseError(self._unsaid[0])

    def conclude(self) -> None:
        """After the rest has been written."""
        count, files = self._counts.total(), len(self._counts)
        if count and self._are_expected:
            log.warning("passed %d invalid sentence(s) or record(s) through unparsed", count)
        elif count:
            raise HbparseError(f"skipped {count} part(s) of {files} file(s), and wrote the rest")
