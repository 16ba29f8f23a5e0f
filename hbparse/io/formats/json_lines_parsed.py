"""Reading our own JSON Lines output back into columns."""

from collections.abc import Iterator
from itertools import chain, groupby
from operator import attrgetter
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np

from hbparse import limits
from hbparse.errors import HbparseError, error_at
from hbparse.io.conll.batch import ABSENT, Batch, bounds_of, runs_at
from hbparse.io.conll.deps import deps_value
from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.layout import BLANK, DEPREL, DEPS, FEATS, FORM, HEAD, LEMMA, MISC, UPOS, XPOS
from hbparse.io.conll.name_columns import Names, with_names
from hbparse.io.conll.normal_form import composed
from hbparse.io.conll.offsets import page_comments, time_comments
from hbparse.io.conll.sentence import (
    ERROR,
    LANGUAGE,
    NO_SPACE_AFTER,
    RANK,
    SCORE,
    Sentence,
    comment_line,
    placeholder,
)
from hbparse.io.conll.string_column import StringColumn
from hbparse.io.files import is_regular_file
from hbparse.io.formats.input_file import InputFile
from hbparse.io.formats.json_lines_output import OWN_KEYS
from hbparse.io.formats.json_records import json_objects
from hbparse.io.formats.records import Fields, record_blocks
from hbparse.io.formats.stored_words import (
    NOT_IN_A_CELL,
    MultiwordToken,
    head_column,
    marked,
    multiword_lines,
)
from hbparse.io.lines import LineBlock
from hbparse.languages.table import exact_language
from hbparse.pipeline.batching import chunks, collector_paused

_Count = Annotated[int, msgspec.Meta(ge=0, lt=10**18)]
_Label = Annotated[str, msgspec.Meta(pattern="\\A[^|\t\n\r]+\\Z")]
_WORDS_TRIED = 16  # to tell which field was the text
_CHARACTERS_AT_ONCE = 1 << 18
_STRINGS = {"form": FORM, "lemma": LEMMA, "upos": UPOS, "xpos": XPOS, "deprel": DEPREL}


class _Arc(msgspec.Struct, frozen=True):
    head: Annotated[int, msgspec.Meta(ge=0, le=limits.SENTENCE_WORDS)]
    deprel: _Label


class _Word(msgspec.Struct):
    id: int
    form: Annotated[str, msgspec.Meta(min_length=1)]
    lemma: str | None = None
    upos: str | None = None
    xpos: str | None = None
    feats: dict[str, str] | None = None
    head: _Count | None = None
    deprel: str | None = None
    deps: tuple[_Arc, ...] | None = None
    start: _Count | None = None
    end: _Count | None = None
    confidence: float | None = None


class _Name(msgspec.Struct):
    type: _Label
    words: Annotated[list[int], msgspec.Meta(min_length=1)]


class _Token(msgspec.Struct):
    form: Annotated[str, msgspec.Meta(pattern="\\A[^\t\n\r]+\\Z")]
    words: Annotated[list[int], msgspec.Meta(min_length=2)]


class _Sentence(msgspec.Struct):
    words: Annotated[list[_Word], msgspec.Meta(max_length=limits.SENTENCE_WORDS)]
    sent_id: str | None = None
    text: str | None = None
    start_time: float | None = None
    end_time: float | None = None
    page: int | None = None
    entities: list[_Name] = []
    multiword_tokens: list[_Token] = []
    rank: int = 1
    score: float | None = None
    language: str | None = None
    error: str | None = None


class _Document(msgspec.Struct):
    sentences: list[_Sentence]
    id: Any = None
    error: str | None = None


class _Read(NamedTuple):
    header: Sentence
    given: _Sentence


def read_parsed(file: InputFile) -> Iterator[Batch]:
    """A file is read in larger blocks than a pipe, since each has its cost."""
    size = _CHARACTERS_AT_ONCE if is_regular_file(file.path) else 1
    for blocks in chunks(record_blocks(file), size, weigh=lambda block: len(block.text)):
        yield from _batches(file, blocks[0]._replace(text="".join(x.text for x in blocks)))


def parsed_in(file: InputFile, block: LineBlock) -> Batch:
    return Batch.joined([*_batches(file, block)])


def _batches(file: InputFile, block: LineBlock) -> Iterator[Batch]:
    """One for the block, unless a record is bad. Then each has its own."""
    try:
        with collector_paused():
            records = json_objects(file, block)
            whole = _batch([each for record in records for each in _sentences(file, *record)])
    except HbparseError:
        pass
    else:
        yield whole
        return
    for number, record in json_objects(file, block):
        try:
            yield _batch(_sentences(file, number, record))
        except HbparseError as error:
            if not file.skip_invalid:
                raise
            name = record.get("id", number) if isinstance(record, dict) else number
            document = SourceDocument(name, file.source, line=number, problem=str(error))
            yield Batch.of([placeholder(document)])


def _sentences(file: InputFile, number: int, record: Fields | HbparseError) -> list[_Read]:
    if isinstance(record, HbparseError):
        raise record
    try:
        parsed = msgspec.convert(record, _Document)
    except msgspec.ValidationError as error:
        advice = "; to parse its text, use parse_documents" * ("sentences" not in record)
        cause = f"this is not hbparse's output ({error}){advice}"
        raise error_at(file.source, number, cause) from None
    document = SourceDocument(record.get("id", number), file.source, None, number)
    document.fields = {key: value for key, value in record.items() if key not in OWN_KEYS}
    document.problem = parsed.error
    if known := exact_language(str(record.get("language"))):
        document.language = known.code
    if name := _text_field(document.fields, [w for s in parsed.sentences for w in s.words]):
        document.text, document.text_field = record[name], name
    is_ranked = any(sentence.rank > 1 for sentence in parsed.sentences)
    found = [_Read(_header(given, is_ranked, document), given) for given in parsed.sentences]
    found = found or [_Read(placeholder(document), _Sentence([]))]
    found[-1].header.ends_document = True
    return found


def _text_field(fields: Fields, words: list[_Word]) -> str | None:
    """A record's fields come back with it, but not which one was its text: the one that has the
    most words in their places, if it has most of them. Markup's entities make the others."""
    sample = words[:: -1 - len(words) // _WORDS_TRIED]  # from the last
    words = [word for word in sample if word.start is not None and word.end is not None]

    def words_in(name: str) -> int:
        return sum(composed(fields[name][word.start : word.end]) == word.form for word in words)

    last = max((word.end or 0 for word in words), default=0)
    counts = {
        name: words_in(name)
        for name, value in fields.items()
        if isinstance(value, str) and len(value) >= last
    }
    best = max(counts, key=counts.__getitem__, default=None)
    return best if best is not None and 2 * counts[best] > len(words) else None


def _header(given: _Sentence, is_ranked: bool, document: SourceDocument) -> Sentence:
    comments = {"sent_id": given.sent_id, "text": given.text, ERROR: given.error}
    comments[LANGUAGE] = given.language
    comments[RANK] = str(given.rank) if is_ranked else None
    comments[SCORE] = None if given.score is None else f"{given.score:.6f}"
    lines: list[Any] = [comment_line(key, x) for key, x in comments.items() if x is not None]
    lines += time_comments(given.start_time, given.end_time) + page_comments(given.page)
    return Sentence(lines, document.source, document.line, is_plain_text=True, document=document)


def _batch(sentences: list[_Read]) -> Batch:
    words = [*chain.from_iterable(given.words for _, given in sentences)]
    bounds = bounds_of([len(given.words) for _, given in sentences])
    batch = Batch([header for header, _ in sentences], bounds, {}, [])

    def values(name: str) -> list[Any]:
        return list(map(attrgetter(name), words))

    def numbers(name: str) -> Any:
        return np.array([ABSENT if x is None else x for x in values(name)], np.int64)

    def error(word: int, cause: str) -> HbparseError:
        return batch.headers[int(runs_at(bounds, word))].error(cause)

    if (ids := values("id")) != (expected := batch.ids.tolist()):
        at = next(at for at, found in enumerate(ids) if found != expected[at])
        raise error(at, f"expected ID {expected[at]}, found {ids[at]}")
    columns = {index: StringColumn.of(values(name)) for name, index in _STRINGS.items()}
    features: list[Any] = [(*x.items(),) if x else () for x in values("feats")]
    columns[FEATS] = StringColumn.of(features).map(_features)
    columns[DEPS] = StringColumn.of(values("deps")).map(_deps)
    for index, column in columns.items():
        batch.columns[index] = column = column.map(lambda value: value or BLANK)
        if _is_bad("".join(column.table)):
            raise error(int(column.test(_is_bad).argmax()), "a word has a tab or a line break")
    batch.columns[HEAD] = head_column(numbers("head"))
    spans = np.column_stack([numbers("start"), numbers("end")])
    spans[(spans == ABSENT).any(1)] = ABSENT
    batch.spans = spans if (spans != ABSENT).any() else None
    probabilities = np.array(values("confidence"), np.float64)
    batch.probabilities = None if np.isnan(probabilities).all() else probabilities
    _add_tokens_and_names(batch, sentences)
    return batch


def _is_bad(value: str) -> bool:
    return any(character in value for character in NOT_IN_A_CELL)


def _features(pairs: Any) -> str:
    return "|".join(f"{name}={value}" if value else name for name, value in pairs)


def _deps(arcs: Any) -> str:
    return deps_value((arc.head, arc.deprel) for arc in arcs or ())


def _add_tokens_and_names(batch: Batch, sentences: list[_Read]) -> None:
    is_joined, tokens = np.zeros(batch.word_count, np.bool_), list[MultiwordToken]()
    names = list[tuple[int, int, str]]()
    for first, (header, given) in zip(batch.bounds.tolist(), sentences, strict=False):
        for start, end, form, has_no_space in _tokens(header, given):
            if end - start > 1:
                tokens.append(MultiwordToken(first + start, first + end, form, has_no_space))
            elif has_no_space:
                is_joined[first + start] = True
        for name in given.entities:
            start, end = _run(name.words, "a name", header, given)
            names.append((first + start, first + end, name.type))
    batch.other_lines = multiword_lines(batch, tokens)
    batch.columns[MISC] = marked(is_joined, NO_SPACE_AFTER)
    if names:
        starts, ends, types = zip(*names, strict=True)
        found = Names(np.array(starts), np.array(ends), StringColumn.of(types))
        batch.columns[MISC] = with_names(batch.columns[MISC], found)


def _tokens(header: Sentence, given: _Sentence) -> Iterator[tuple[int, int, str, bool]]:
    """As `MultiwordToken`s. Only the sentence's text tells where there is no space; and the form
    of a multiword token whose words share a place."""
    text, at, end = given.text or "", 0, 0
    listed = {_run(x.words, "a token", header, given): x.form for x in given.multiword_tokens}
    runs = {word + 1: run for run in listed for word in range(*run)}

    def token_of(word: _Word) -> object:
        return runs.get(word.id, word.id) if word.start is None else (word.start, word.end)

    for _, group in groupby(given.words, token_of):
        first, *others = group
        start, end, form = end, end + 1 + len(others), first.form
        if others:
            joined = "".join(word.form for word in (first, *others))
            size = (first.end or 0) - (first.start or 0)  # markup makes this too long
            form = text[at : at + size].partition(" ")[0]
            is_credible = form and form.isprintable() and not form.startswith(joined)
            form = listed.get((start, end)) or (form if is_credible else joined)
        at = at + len(form) if text.startswith(form, at) else len(text)  # or else we are lost
        following = text[at : at + 1]
        yield start, end, form, bool(following.strip())
        while text[at : at + 1].isspace():
            at += 1


def _run(ids: list[int], what: str, header: Sentence, given: _Sentence) -> tuple[int, int]:
    start, end = ids[0] - 1, ids[0] - 1 + len(ids)
    if start < 0 or end > len(given.words) or ids != list(range(start + 1, end + 1)):
        raise header.error(f"{what}'s words must be a run of IDs, not {ids!r:.40}")
    return start, end
