"""One sentence, held as the lines it was read from so that nothing unpredicted is lost."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from hbparse.errors import HbparseError, error_at

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
COLUMN_COUNT = 10
TAG_COLUMNS = {"upos": UPOS, "xpos": XPOS}
BLANK = "_"
ARC_PROBABILITY = "ArcProb="  # in MISC
_HEAD = re.compile("[0-9]{1,9}")

Word = list[str]


@dataclass(slots=True)
class Sentence:
    """`lines` holds words as column lists, and comments, ranges and empty nodes as strings."""

    lines: list[Word | str]
    source: str = "<input>"
    line_number: int = 1
    problem: str | None = None  # set when a bad sentence is passed through instead of refused
    words: list[Word] = field(init=False)

    def __post_init__(self) -> None:
        self.words = [line for line in self.lines if not isinstance(line, str)]

    def column(self, index: int) -> list[str]:
        return [word[index] for word in self.words]

    def comment(self, key: str) -> str | None:
        """The value of the first `# key = value` line."""
        for line in self.lines:
            if isinstance(line, str) and comment_key(line) == key:
                return line.partition("=")[2].strip()
        return None

    def head(self, position: int) -> int | None:
        """The HEAD of the word at `position` (from 0), or None where it is blank."""
        value = self.words[position][HEAD]
        if is_blank(value):
            return None
        if not _HEAD.fullmatch(value) or int(value) > len(self.words):
            cause = f"HEAD {value!r} is out of range: expected 0 to {len(self.words)}"
            raise self.error(cause, position)
        return int(value)

    def line_of(self, position: int) -> int:
        word = self.words[position]
        return self.line_number + next(i for i, line in enumerate(self.lines) if line is word)

    def error(self, cause: str, position: int | None = None) -> HbparseError:
        """An error at the word at `position`, or at the sentence's first line."""
        line = self.line_number if position is None else self.line_of(position)
        name = self.comment("sent_id")
        return error_at(self.source, line, f"{cause} (sentence {name})" if name else cause)

    def serialize(self) -> str:
        lines = [line if isinstance(line, str) else "\t".join(line) for line in self.lines]
        return "\n".join(lines) + "\n\n"


def is_blank(value: str) -> bool:
    return value == BLANK or not value


def comment_key(line: str) -> str | None:
    key, equals, _ = line.partition("=")
    return key[1:].strip() if equals and key.startswith("#") else None


def comment_line(key: str, value: object) -> str:
    """A comment that stays one line whatever the value holds."""
    return f"# {key} = {' '.join(str(value).splitlines())}"


def bare_word(number: int, form: str, misc: str = BLANK) -> Word:
    return [str(number), form, BLANK, BLANK, BLANK, BLANK, BLANK, BLANK, BLANK, misc]


def bare_words(forms: Iterable[str]) -> list[Word]:
    return [bare_word(number, form) for number, form in enumerate(forms, 1)]
