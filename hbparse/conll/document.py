"""What sentences come from: a file, a record of one, or a string."""

from dataclasses import dataclass, field
from typing import Any

from hbparse.conll.prose import Prose


@dataclass(eq=False, slots=True)
class SourceDocument:
    id: Any  # as given: a path, a number, or any value of JSON
    source: str
    text: str | None = None  # None if it is streamed from `source`, or is not running text
    line: int = 1
    fields: dict[str, Any] = field(default_factory=dict)  # of its record, the id aside
    problem: str | None = None
    text_field: str | None = None  # the one among `fields` that holds `text`
    prose: Prose | None = None  # if `text` is markup
    language: str | None = None  # where it was detected, or told to a model for several
    _counted: tuple[int, int] = (0, 0)  # an offset in `text`, and the line breaks before it

    @property
    def other_fields(self) -> dict[str, Any]:
        return {name: value for name, value in self.fields.items() if name != self.text_field}

    def line_at(self, offset: int) -> int:
        """Of its source. It is quick for offsets that come in order."""
        start, lines = self._counted if self._counted[0] <= offset else (0, 0)
        self._counted = offset, lines + line_breaks((self.text or "")[start:offset])
        return self.line + self._counted[1]

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process needs only its place. The rest would be sent again with every batch."""
        return SourceDocument, (None, self.source, None, self.line, {}, self.problem)


def line_breaks(text: str) -> int:
    returns = text.count("\r")
    return text.count("\n") + (returns and returns - text.count("\r\n"))
