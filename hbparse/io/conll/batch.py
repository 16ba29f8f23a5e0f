"""Many sentences as columns: what the splitter gives, each stage reads, and the writers take.

    batch = Batch.of(sentences)
    is_verb = batch.column(UPOS).test("VERB".__eq__)  # one call for each distinct tag
    with_verbs = batch.take(np.flatnonzero(batch.any_word(is_verb)))
    with_verbs[0].words  # rows, made when they are asked for

The words of all sentences lie end to end, and every column has an entry for each. What belongs to a
whole sentence is in its header. A batch's arrays are never changed: a stage makes new columns.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, repeat, zip_longest
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hbparse.arrays import Bools, Float64s, Int64s
from hbparse.io.conll.layout import BLANK, FORM, HEAD, LEMMA, MISC, STANDARD_NAMES
from hbparse.io.conll.offsets import TOKEN_RANGE, word_offsets
from hbparse.io.conll.sentence import ARC_PROBABILITY, Row, Sentence, is_blank, numeral
from hbparse.io.conll.string_column import Part, StringColumn, distinct

Columns = dict[int, StringColumn]  # by their index in a row
OtherLines = Sequence[tuple[int, str]]  # each with the number of its sentence's words before it
ABSENT = -1  # for a head or an offset
_DECIMALS = 4  # of a probability


@dataclass(eq=False)
class Batch(Sequence[Sentence]):
    """It is also a sequence of its sentences. Editing their rows does not change the columns."""

    # Each sentence's opening comments, document, line, layout and problem. It may lack its rows
    # until `batch[i]` adds them, so ask `lengths` whether it has words.
    headers: list[Sentence]
    bounds: Int64s  # (sentences + 1,): sentence i has the words from `bounds[i]` to `bounds[i + 1]`
    columns: Columns  # without ID, and perhaps without those that are `_` throughout
    # For each sentence, verbatim: multiword ranges, empty nodes, and any comments among its words.
    other_lines: list[OtherLines]
    # These two are added to MISC only when rows are made, or CoNLL is written.
    spans: Int64s | None = None  # (words, 2): its token's offsets in its document, or `ABSENT`
    probabilities: Float64s | None = None  # (words,): of its arc, or NaN

    @staticmethod
    def of(sentences: Sequence[Sentence]) -> "Batch":
        """They become its headers, so it gives back the same objects."""
        if isinstance(sentences, Batch):
            return sentences
        rows = [sentence.words for sentence in sentences]
        by_column = enumerate(zip_longest(*chain.from_iterable(rows), fillvalue=BLANK))
        columns = {
            index: StringColumn.of(values)
            for index, values in by_column
            if index and (values[0] != BLANK or values.count(BLANK) < len(values))
        }
        other_lines = list(map(_other_lines, sentences))
        return Batch(list(sentences), bounds_of(list(map(len, rows))), columns, other_lines)

    @staticmethod
    def joined(batches: Sequence["Batch"]) -> "Batch":
        if len(batches) <= 1:
            return batches[0] if batches else Batch.of([])
        sizes = [batch.word_count for batch in batches]
        return Batch(
            [header for batch in batches for header in batch.headers],
            bounds_of(np.concatenate([batch.lengths for batch in batches])),
            {
                index: StringColumn.joined([batch.column(index) for batch in batches])
                for index in set().union(*(batch.columns for batch in batches))
            },
            [lines for batch in batches for lines in batch.other_lines],
            joined_arrays([batch.spans for batch in batches], sizes, ABSENT),
            joined_arrays([batch.probabilities for batch in batches], sizes, np.nan),
        )

    def take(self, sentences: Sequence[int] | Int64s) -> "Batch":
        """Those sentences, in that order. It shares their headers, and holds no other words."""
        chosen = sentences.tolist() if isinstance(sentences, np.ndarray) else list(sentences)
        if len(chosen) == len(self) and chosen == list(range(len(self))):
            return self
        words, bounds = entries_of(self.bounds, chosen)
        return Batch(
            list(map(self.headers.__getitem__, chosen)),
            bounds,
            {index: column.take(words) for index, column in self.columns.items()},
            list(map(self.other_lines.__getitem__, chosen)),
            None if self.spans is None else self.spans[words],
            None if self.probabilities is None else self.probabilities[words],
        )

    def __len__(self) -> int:
        return len(self.headers)

    @overload
    def __getitem__(self, index: int) -> Sentence: ...

    @overload
    def __getitem__(self, index: slice) -> "Batch": ...

    def __getitem__(self, index: int | slice) -> "Sentence | Batch":
        if isinstance(index, slice):
            return self.take(range(len(self))[index])
        sentence = self.headers[index]
        if not sentence.words:
            start, end = self.bounds[index % len(self) :][:2].tolist()
            add_rows(sentence, [x[start:end] for x in self._lists], self.other_lines[index])
        return sentence

    def __iter__(self) -> Iterator[Sentence]:
        return map(self.__getitem__, range(len(self)))

    @property
    def word_count(self) -> int:
        return int(self.bounds[-1])

    @cached_property
    def lengths(self) -> Int64s:
        """(sentences,): in words."""
        return self.bounds[1:] - self.bounds[:-1]

    @cached_property
    def first_words(self) -> Int64s:
        """(words,): the first of its sentence."""
        return self.bounds[:-1].repeat(self.lengths)

    @cached_property
    def ids(self) -> Int64s:
        """(words,): the ID column."""
        return np.arange(1, self.word_count + 1) - self.first_words

    def column(self, index: int) -> StringColumn:
        return self.columns.get(index) or StringColumn.repeated(BLANK, self.word_count)

    def values(self, index: int) -> StringColumn:
        """With empty strings for blanks. But `_` can be a word, and then that word's lemma."""
        column = self.column(index)
        if index == FORM or BLANK not in column.table:
            return column
        values = column.map(lambda value: "" if value == BLANK else value)
        return (
            values.where(self.column(FORM).test(BLANK.__eq__), column) if index == LEMMA else values
        )

    def any_word(self, is_marked: Bools) -> Bools:
        """(sentences,): whether each has a word that is marked."""
        has_any = np.zeros(len(self.lengths), np.bool_)
        has_any[runs_at(self.bounds, np.flatnonzero(is_marked))] = True
        return has_any

    def fills(self, index: int) -> Bools:
        """(sentences,): whether each has a value in that column."""
        return self.any_word(~self.column(index).test(is_blank))

    def heads(self) -> Int64s:
        """(words,): the HEAD column, with `ABSENT` for all but numbers."""
        return self.column(HEAD).evaluate(head_number, np.int64)

    def token_sizes(self) -> Int64s:
        """(words,): the number of words in the token that it starts, or 0 if it starts none."""
        sizes = np.ones(self.word_count, np.int64)
        for sentence, lines in filter(lambda pair: pair[1], enumerate(self.other_lines)):
            start, end = self.bounds[sentence : sentence + 2].tolist()
            covered = start
            for before, line in lines:
                if line[0] != "#" and (last := line.partition("\t")[0].partition("-")[2]):
                    first, stop = max(start + before, covered), min(start + int(last), end)
                    if first < stop:
                        sizes[first], sizes[first + 1 : stop], covered = stop - first, 0, stop
        return sizes

    def word_spans(self) -> Int64s:
        """(words, 2): `spans`, or else what a given MISC records."""
        spans = np.full((self.word_count, 2), ABSENT) if self.spans is None else self.spans
        lines = (line for lines in self.other_lines for _, line in lines)
        unknown = np.flatnonzero(self.any_word(spans[:, 0] == ABSENT)).tolist()
        if unknown and any(TOKEN_RANGE in x for x in chain(self.column(MISC).table, lines)):
            spans = spans.copy()
            for sentence in unknown:
                recorded = [span or (ABSENT, ABSENT) for span in word_offsets(self[sentence])]
                spans[self.bounds[sentence] : self.bounds[sentence + 1]] = recorded
        return spans

    def misc_parts(self) -> list[Part]:
        """The MISC column, with `spans` and `probabilities`. A range has its words' span."""
        misc, notes = self.column(MISC), list[tuple[Bools, str, list[Part]]]()
        if self.spans is not None:
            has_span = (self.spans[:, 0] != ABSENT) & (self.token_sizes() == 1)
            starts, ends = np.where(has_span, self.spans.T, ABSENT)
            colons = StringColumn.only_where(has_span, ":")
            notes.append((has_span, TOKEN_RANGE, [starts, colons, ends]))
        if self.probabilities is not None:
            is_known = ~np.isnan(self.probabilities)
            notes.append((is_known, ARC_PROBABILITY, [probability_texts(self.probabilities)]))
        if not notes:
            return [misc]
        is_filled, parts = ~misc.test(is_blank), list[Part]()
        was_filled = is_filled
        for is_noted, key, value in notes:
            parts += StringColumn(is_noted * (1 + is_filled), ["", key, f"|{key}"]), *value
            is_filled = is_filled | is_noted
        return [misc.where(is_filled & ~was_filled, StringColumn.repeated("", len(misc))), *parts]

    def misc_texts(self) -> list[str]:
        """`misc_parts`, put together."""
        return list(map("".join, zip(*map(_texts, self.misc_parts()), strict=False)))

    @cached_property
    def _lists(self) -> list[list[str]]:
        """The columns from FORM on."""
        blanks = [BLANK] * self.word_count
        lists = [
            self.columns[index].tolist() if index in self.columns else blanks
            for index in range(FORM, max([MISC, *self.columns]) + 1)
        ]
        if self.spans is not None or self.probabilities is not None:
            lists[MISC - FORM] = self.misc_texts()
        return lists


def add_rows(header: Sentence, columns: Sequence[Sequence[str]], other_lines: OtherLines) -> None:
    """`columns` are the sentence's own, from FORM on."""
    if len(columns) > MISC or header.layout.own_names:
        width = len(STANDARD_NAMES) + len(header.layout.own_names) - FORM
        columns = [*columns, *repeat([BLANK] * len(columns[0]), width)][:width]
    words: list[Row] = list(map(list, zip(map(numeral, count(1)), *columns, strict=False)))
    lines: list[Row | str] = [*words]
    for before, line in reversed(other_lines):
        lines.insert(before, line)
    header.lines, header.words = [*header.opening_comments(), *lines], words


def bounds_of(lengths: Sequence[int] | Int64s | Bools) -> Int64s:
    """Where each of some runs starts if they lie end to end, and where the last ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    bounds[1:] = lengths
    return bounds.cumsum()


def runs_at(bounds: Int64s, places: ArrayLike) -> Any:
    """The run that each place lies in, given where the runs start, such as a word's sentence."""
    return bounds.searchsorted(places, "right") - 1


def counted_from(starts: Int64s, lengths: Int64s) -> Int64s:
    """`range(start, start + length)` for each pair, end to end."""
    bounds = bounds_of(lengths)
    numbers: Int64s = np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(lengths)
    return numbers


def entries_of(bounds: Int64s, runs: Sequence[int] | Int64s) -> tuple[Int64s, Int64s]:
    """The indices in those runs, end to end, and their own bounds."""
    chosen = np.asarray(runs, np.int64)
    lengths = bounds[chosen + 1] - bounds[chosen]
    return counted_from(bounds[chosen], lengths), bounds_of(lengths)


def joined_arrays(
    parts: Sequence[NDArray[Any] | None], sizes: Sequence[int], fill: float
) -> NDArray[Any] | None:
    if not (shapes := [part.shape[1:] for part in parts if part is not None]):
        return None
    pairs = zip(parts, sizes, strict=True)
    return np.concatenate([np.full((n, *shapes[0]), fill) if x is None else x for x, n in pairs])


def probability_texts(probabilities: Float64s) -> StringColumn:
    """Rounded. NaN is an empty string."""
    units = np.rint(np.nan_to_num(probabilities, nan=-1) * 10**_DECIMALS).astype(np.int64)
    found, codes = distinct(units)
    values = (units[found] / 10**_DECIMALS).tolist()
    return StringColumn(codes, [f"{value:.{_DECIMALS}f}" * (value >= 0) for value in values])


def _other_lines(sentence: Sentence) -> OtherLines:
    lines, first = sentence.lines, len(sentence.opening_comments())
    if len(lines) == first + len(sentence.words):
        return ()
    found = [(at, line) for at, line in enumerate(lines[first:]) if isinstance(line, str)]
    return [(at - earlier, line) for earlier, (at, line) in enumerate(found)]


def head_number(value: str) -> int:
    return int(value) if value.isascii() and value.isdecimal() and len(value) < 10 else ABSENT


def _texts(part: Part) -> Iterable[str]:
    if isinstance(part, str):
        return repeat(part)
    if isinstance(part, StringColumn):
        return part.tolist()
    return [str(number) if number >= 0 else "" for number in part.tolist()]
