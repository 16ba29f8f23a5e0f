"""What sentences come from: a file, a record of one, or a string."""

from collections.abc import Sequence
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
    whole_words: Sequence[tuple[int, int]] = ()  # spans of `text` that are each one word
    prose: Prose | None = None  # if `text` is markup
    language: str | None = None  # where it was detected, or told to a model for several

    @property
    def other_fields(self) -> dict[str, Any]:
        return {name: value for name, value in self.fields.items() if name != self.text_field}

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process needs only its place. The rest would be sent again with every batch."""
        return SourceDocument, (None, self.source, None, self.line, {}, self.problem)
