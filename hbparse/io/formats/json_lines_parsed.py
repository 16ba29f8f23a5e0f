"""Reading our own JSON Lines output back into sentences."""

from collections.abc import Iterator
from itertools import groupby
from typing import Annotated, Any

import msgspec

from hbparse import limits
from hbparse.errors import HbparseError, error_at
from hbparse.io.conll.deps import deps_value
from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.layout import BLANK, MISC
from hbparse.io.conll.names import Name, write_names
from hbparse.io.conll.normal_form import composed
from hbparse.io.conll.offsets import TOKEN_RANGE, Offsets, time_comments
from hbparse.io.conll.reader import parse_block
from hbparse.io.conll.sentence import (
    ARC_PROBABILITY,
    ERROR,
    LANGUAGE,
    NO_SPACE_AFTER,
    RANK,
    SCORE,
    Row,
    Sentence,
    bare_word,
    comment_line,
    placeholder,
)
from hbparse.io.formats.input_file import InputFile
from hbparse.io.formats.json_lines_output import OWN_KEYS
from hbparse.io.formats.json_records import json_objects
from hbparse.io.formats.records import Fields, record_blocks
from hbparse.io.lines import LineBlock
from hbparse.languages.table import exact_language

_Cell = Annotated[str, msgspec.Meta(pattern="\\A[^\t\n\r]*\\Z")]
_Count = Annotated[int, msgspec.Meta(ge=0, lt=10**18)]


class _Arc(msgspec.Struct):
    head: Annotated[int, msgspec.Meta(ge=0, le=limits.SENTENCE_WORDS)]
    deprel: Annotated[str, msgspec.Meta(pattern="\\A[^|\t\n\r]+\\Z")]


class _Word(msgspec.Struct):
    id: int
    form: _Cell
    lemma: _Cell | None = None
    upos: _Cell | None = None
    xpos: _Cell | None = None
    feats: dict[_Cell, _Cell] | None = None
    head: _Count | None = None
    deprel: _Cell | None = None
    deps: list[_Arc] | None = None
    start: _Count | None = None
    end: _Count | None = None
    confidence: float | None = None

    @property
    def place(self) -> Offsets | None:
        return None if self.start is None or self.end is None else (self.start, self.end)


class _Name(msgspec.Struct):
    type: Annotated[str, msgspec.Meta(pattern="\\A[^|\t\n\r]+\\Z")]
    words: Annotated[list[int], msgspec.Meta(min_length=1)]


class _Sentence(msgspec.Struct):
    words: Annotated[list[_Word], msgspec.Meta(max_length=limits.SENTENCE_WORDS)]
    sent_id: str | None = None
    text: str | None = None
    start_time: float | None = None
    end_time: float | None = None
    entities: list[_Name] = []
    rank: int = 1
    score: float | None = None
    language: str | None = None
    error: str | None = None


class _Document(msgspec.Struct):
    sentences: list[_Sentence]
    id: Any = None
    error: str | None = None


def read_parsed(file: InputFile) -> Iterator[Sentence]:
    return (sentence for block in record_blocks(file) for sentence in parsed_in(file, block))


def parsed_in(file: InputFile, block: LineBlock) -> Iterator[Sentence]:
    for number, record in json_objects(file, block):
        document = SourceDocument(number, file.source, line=number)
        try:
            if isinstance(record, HbparseError):
                raise record
            sentences = _sentences(record, document)
        except HbparseError as error:
            if not file.skip_invalid:
                raise
            document.problem, sentences = str(error), []
        sentences = sentences or [placeholder(document)]
        sentences[-1].ends_document = True
        yield from sentences


def _sentences(record: Fields, document: SourceDocument) -> list[Sentence]:
    place = document.source, document.line
    try:
        parsed = msgspec.convert(record, _Document)
    except msgspec.ValidationError as error:
        advice = "; to parse its text, use parse_documents" * ("sentences" not in record)
        raise error_at(*place, f"this is not hbparse's output ({error}){advice}") from None
    document.id, document.problem = record.get("id", document.id), parsed.error
    document.fields = {key: value for key, value in record.items() if key not in OWN_KEYS}
    if known := exact_language(str(record.get("language"))):
        document.language = known.code
    if name := _text_field(document.fields, [w for s in parsed.sentences for w in s.words]):
        document.text, document.text_field = record[name], name
    sentences, is_ranked = [], any(sentence.rank > 1 for sentence in parsed.sentences)
    for number, given in enumerate(parsed.sentences, 1):
        try:
            lines = parse_block(_lines(given, is_ranked), f"sentence {number}", 0).lines
        except HbparseError as error:
            raise error_at(*place, str(error)) from None
        sentences.append(sentence := Sentence(lines, *place, is_plain_text=True, document=document))
        if given.entities:
            write_names(sentence.words, [_checked(name, sentence) for name in given.entities])
    return sentences


def _checked(name: _Name, sentence: Sentence) -> Name:
    start = name.words[0] - 1
    end = start + len(name.words)
    if start < 0 or end > len(sentence.words) or name.words != list(range(start + 1, end + 1)):
        raise sentence.error(f"a name's words must be a run of IDs, not {name.words!r:.40}")
    return Name(start, end, name.type)


def _text_field(fields: Fields, words: list[_Word]) -> str | None:
    """A record's fields come back with it, but not which one was its text: the one that has the
    most words in their places, if it has most of them. Markup's entities make the others."""
    words = [word for word in words if word.place]

    def words_in(name: str) -> int:
        return sum(composed(fields[name][word.start : word.end]) == word.form for word in words)

    last = max((word.end or 0 for word in words), default=0)
    names = [
        name for name, value in fields.items() if isinstance(value, str) and len(value) >= last
    ]
    best = max(names, key=words_in, default=None)
    return best if best is not None and 2 * words_in(best) > len(words) else None


def _lines(sentence: _Sentence, is_ranked: bool) -> list[str]:
    comments = {"sent_id": sentence.sent_id, "text": sentence.text, ERROR: sentence.error}
    comments[LANGUAGE] = sentence.language
    comments[RANK] = str(sentence.rank) if is_ranked else None
    comments[SCORE] = None if sentence.score is None else f"{sentence.score:.6f}"
    lines = [comment_line(key, value) for key, value in comments.items() if value is not None]
    lines += time_comments(sentence.start_time, sentence.end_time)
    text, at = sentence.text or "", 0
    # The words of a multiword token share a place, and its form is only in the sentence's text.
    for _, group in groupby(sentence.words, lambda word: word.place or word.id):
        words = list(group)
        rows, place, form = list(map(_row, words)), words[0].place, words[0].form
        if len(words) > 1 and place:
            form = text[at : at + place[1] - place[0]].partition(" ")[0]
            joined = "".join(word.form for word in words)  # markup makes a place longer than this
            form = form if form.isprintable() and form and not form.startswith(joined) else joined
            rows.insert(0, bare_word(f"{words[0].id}-{words[-1].id}", form))
        at = at + len(form) if text.startswith(form, at) else len(text)  # or else we are lost
        notes = [NO_SPACE_AFTER] if text[at : at + 1].strip() else []
        notes += [f"{TOKEN_RANGE}{place[0]}:{place[1]}"] if place else []
        rows[0][MISC] = "|".join(notes + [rows[0][MISC]] * (rows[0][MISC] != BLANK)) or BLANK
        at += text[at : at + 1].isspace()
        lines += map("\t".join, rows)
    return lines


def _row(word: _Word) -> Row:
    features = "|".join(f"{k}={v}" if v else k for k, v in (word.feats or {}).items())
    head = None if word.head is None else str(word.head)
    misc = None if word.confidence is None else f"{ARC_PROBABILITY}{word.confidence:.4f}"
    deps = deps_value((arc.head, arc.deprel) for arc in word.deps or ())
    cells = word.lemma, word.upos, word.xpos, features, head, word.deprel, deps, misc
    return [str(word.id), word.form, *(cell or BLANK for cell in cells)]
