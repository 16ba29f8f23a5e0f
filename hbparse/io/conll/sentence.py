"""One sentence, held as the lines it was read from so that nothing unpredicted is lost."""

import re
import sys
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from hbparse.errors import HbparseError, encodable, error_at
from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.layout import (
    BLANK,
    CONLL_U,
    DEPREL,
    DEPS,
    FORM,
    HEAD,
    ID,
    LEMMA,
    MISC,
    UPOS,
    XPOS,
    Layout,
)

TAG_COLUMNS = {"upos": UPOS, "xpos": XPOS}
BLANKS = (BLANK, "")
_BLANK_SET = frozenset(BLANKS)
ARC_PROBABILITY = "ArcProb="  # in MISC
ARC_PROBABILITIES = "hbparse_arc_probabilities"  # a comment, where a file has no MISC
RANK = "hbparse_rank"  # a comment, in n-best lists
SCORE, ERROR, LANGUAGE = "hbparse_score", "hbparse_error", "hbparse_language"  # comments
NO_SPACE_AFTER = "SpaceAfter=No"
# They stand for a `sent_id` until all the sentences before it have been counted: the next number,
# and the last one again.
UNNUMBERED, SAME_NUMBER = "\0", "\0="
OPEN_ID = f"# sent_id = {UNNUMBERED}"
MADE_FROM = "hbparse_made_from"  # a comment, on output that lies among its inputs
TYPO = "Typo=Yes"
_BREAKS = re.compile(r"\r\n|[\0-\x1f\x85\u2028\u2029]")
_PROBABILITY = re.compile(rf"(?:^|\|){ARC_PROBABILITY}([0-9]+(?:\.[0-9]+)?)(?:\||$)")
_USUAL_HEADS = {str(number): number for number in range(300)}  # quicker than checking and reading
_HEAD = re.compile("[0-9]{1,9}")

Row = list[str]  # a line of a word or a token, split into its columns
numeral = lru_cache(maxsize=None)(str)  # for IDs: one string for each is quicker, and smaller


class Token(NamedTuple):
    """What stands in the text: one word, or a multiword range."""

    row: Row
    words: list[Row]
    line: int  # its index among the sentence's lines


@dataclass(slots=True)
class Sentence:
    """`lines` holds words as column lists, and comments, ranges and empty nodes as strings."""

    lines: list[Row | str]
    source: str = "<input>"
    line_number: int = 1
    problem: str | None = None  # set when a bad sentence is passed through instead of refused
    is_plain_text: bool = False  # then its words have no lines of their own in the source
    layout: Layout = CONLL_U
    file_columns: frozenset[int] = frozenset()  # those that its file is known to fill somewhere
    # By column, the IDs of the words whose values are unknown, where blanks would not tell.
    unknown: Mapping[int, Container[int]] = field(default_factory=dict)
    document: SourceDocument | None = None
    ends_document: bool = False  # set only where that is known at once
    language: str | None = None  # its code, where a model for several languages must be told
    words: list[Row] = field(init=False)

    def __post_init__(self) -> None:
        self.words = [line for line in self.lines if not isinstance(line, str)]

    def copy(self) -> "Sentence":
        """With rows of its own."""
        return replace(self, lines=[line[:] for line in self.lines])

    def column(self, index: int) -> list[str]:
        return [word[index] for word in self.words]

    @property
    def text(self) -> str:
        return self.comment("text") or " ".join(self.column(FORM))

    def fills(self, index: int) -> bool:
        return not _BLANK_SET.issuperset(map(itemgetter(index), self.words))

    @property
    def is_best_ranked(self) -> bool:
        """The first of its n-best list, or in none."""
        return self.comment(RANK) in (None, "1")

    @property
    def starts_document(self) -> bool:
        return self._has_comment("newdoc")

    def new_document(self) -> SourceDocument:
        """The one that it starts. One without an id is named by its place."""
        source, line = self.source, self.line_number
        return SourceDocument(self.comment("newdoc id") or f"{source}:{line}", source, line=line)

    @property
    def starts_paragraph(self) -> bool:
        return self._has_comment("newpar", "newdoc")

    def _has_comment(self, *beginnings: str) -> bool:
        for line in self.lines:
            if not isinstance(line, str):
                break
            if line[1:].lstrip().startswith(beginnings):
                return True
        return False

    def comment(self, key: str) -> str | None:
        """The value of the first `# key = value` line."""
        for line in self.lines:
            if not isinstance(line, str):
                break
            if key in line and comment_key(line) == key:
                return line.partition("=")[2].strip()
        return None

    def opening_comments(self) -> list[str]:
        """Those before any other line."""
        comments = []
        for line in self.lines:
            if not isinstance(line, str) or line[0] != "#":
                break
            comments.append(line)
        return comments

    def tokens(self, only_ranges: bool = False) -> Iterator[Token]:
        seen = covered = 0
        for index, line in enumerate(self.lines):
            if not isinstance(line, str):
                seen += 1
                if seen > covered and not only_ranges:
                    yield Token(line, [line], index)
            elif line[0] != "#" and "-" in (row := line.split("\t"))[ID]:
                first = max(seen, covered)
                if words := self.words[first : int(row[ID].partition("-")[2])]:
                    covered = first + len(words)
                    yield Token(row, words, index)

    @property
    def has_misc(self) -> bool:
        """CoNLL-X keeps a second tree, PHEAD and PDEPREL, where CoNLL-U has DEPS and MISC."""
        return MISC in self.layout.indices and not any(
            word[DEPS].isdecimal() or word[MISC] == word[DEPREL] not in BLANKS
            for word in self.words
        )

    def head(self, position: int) -> int | None:
        """The HEAD of the word at `position` (from 0), or None where it is blank."""
        value = self.words[position][HEAD]
        if is_blank(value):
            return None
        if not _HEAD.fullmatch(value) or int(value) > len(self.words):
            cause = f"HEAD {value!r} is out of range: expected 0 to {len(self.words)}"
            raise self.error(cause, position)
        return int(value)

    def heads(self) -> list[int | None]:
        usual = [_USUAL_HEADS.get(word[HEAD], sys.maxsize) for word in self.words]
        if max(usual, default=0) <= len(usual):
            return [*usual]
        return list(map(self.head, range(len(usual))))

    @property
    def has_probabilities(self) -> bool:
        in_misc = bool(self.words) and ARC_PROBABILITY in self.words[0][MISC]
        return in_misc or self.comment(ARC_PROBABILITIES) is not None

    def arc_probabilities(self) -> list[float | None]:
        """What `parse --scores` wrote of each word."""
        listed = [ARC_PROBABILITY + p for p in (self.comment(ARC_PROBABILITIES) or "").split()]
        notes = listed if len(listed) == len(self.words) else self.column(MISC)
        return [float(found[1]) if found else None for found in map(_PROBABILITY.search, notes)]

    def line_of(self, position: int) -> int:
        """In its source, of the word at `position`."""
        if self.is_plain_text:
            return self.line_number
        return self.line_number + self.lines.index(self.words[position], position)

    def error(self, cause: str, position: int | None = None) -> HbparseError:
        """An error at the word at `position`, or at the sentence's first line."""
        line = self.line_number if position is None else self.line_of(position)
        name = (self.comment("sent_id") or "").replace(UNNUMBERED, "")
        return error_at(self.source, line, f"{cause} (sentence {name})" if name else cause)

    def serialize(self) -> str:
        lines = [line if isinstance(line, str) else "\t".join(line) for line in self.lines]
        if self.layout is not CONLL_U:
            write = self.layout.write
            lines = [x if x[0] == "#" else "\t".join(write(x.split("\t"))) for x in lines]
        return "\n".join(lines) + "\n\n"


def is_blank(value: str) -> bool:
    return value in BLANKS


def column_value(word: Row, index: int) -> str | None:
    """None where it is blank. But `_` can be a word, and then it can be that word's lemma."""
    value = word[index]
    is_word = index == FORM or (index == LEMMA and word[FORM] == value)
    return value if is_word or value not in BLANKS else None


def gap_after(token: Row) -> str:
    """As its MISC has it: a space, or nothing."""
    return "" if has_no_space(token[MISC]) else " "


def has_no_space(misc: str) -> bool:
    return NO_SPACE_AFTER in misc.split("|")


def is_empty_node(line: Row | str) -> bool:
    return isinstance(line, str) and line[0] != "#" and "." in line.partition("\t")[0]


def base_label(label: str) -> str:
    return label.partition(":")[0]


@lru_cache(maxsize=10_000)
def feature_pairs(features: str) -> dict[str, str]:
    """Shared between callers, so copy it before changing it."""
    pairs = () if is_blank(features) else (pair.partition("=") for pair in features.split("|"))
    return {name: value for name, _, value in pairs}


def comment_key(line: str) -> str | None:
    key, equals, _ = line.partition("=")
    return key[1:].strip() if equals and key.startswith("#") else None


def comment_line(key: str, value: object) -> str:
    """A comment that stays one line whatever the value holds."""
    return f"# {key} = {_BREAKS.sub(' ', encodable(str(value)))}"


def bare_word(number: int | str, form: str, misc: str = BLANK) -> Row:
    return [str(number), form, BLANK, BLANK, BLANK, BLANK, BLANK, BLANK, BLANK, misc]


def numbered(sentence: Sentence, numbers: Iterator[int]) -> Sentence:
    """In place, if its `sent_id` is still open."""
    for index, line in enumerate(sentence.lines[:3]):
        if line == OPEN_ID:
            sentence.lines[index] = f"# sent_id = {next(numbers)}"
    return sentence


def placeholder(document: SourceDocument) -> Sentence:
    """Stands in a stream of sentences for a document that is empty, or could not be read."""
    place = document.source, document.line
    sentence = Sentence([], *place, document.problem, document=document, ends_document=True)
    sentence.language = document.language
    return sentence
