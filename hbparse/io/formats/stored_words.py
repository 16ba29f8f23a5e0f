"""What CoNLL-U says in lines of its own, and our tables and JSON Lines say by word."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import add
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Bools, Int64s
from hbparse.io.conll.batch import ABSENT, Batch, OtherLines, runs_at
from hbparse.io.conll.layout import BLANK, FORM, ID, MISC
from hbparse.io.conll.offsets import TOKEN_RANGE
from hbparse.io.conll.sentence import NO_SPACE_AFTER, bare_word, has_no_space
from hbparse.io.conll.string_column import StringColumn, distinct

NOT_IN_A_CELL = "\t\n\r\0"


class MultiwordToken(NamedTuple):
    """Words count through the whole batch."""

    start: int
    end: int
    form: str
    is_joined: bool  # no space follows it


def multiword_tokens(batch: Batch) -> Iterator[MultiwordToken]:
    sizes = batch.token_sizes()
    for first, lines in zip(batch.bounds.tolist(), batch.other_lines, strict=False):
        for before, line in lines:
            row, start = line.split("\t"), first + before
            if line[0] != "#" and "-" in row[ID] and start < len(sizes) and sizes[start] > 1:
                end = start + sizes.item(start)
                yield MultiwordToken(start, end, row[FORM], has_no_space(row[MISC]))


def multiword_lines(batch: Batch, tokens: Sequence[MultiwordToken]) -> list[OtherLines]:
    """The batch's `other_lines`."""
    owners = runs_at(batch.bounds, [token.start for token in tokens])
    bounds, lines = batch.bounds.tolist(), defaultdict(list)
    for owner, (start, end, form, is_joined) in zip(owners.tolist(), tokens, strict=True):
        notes = [NO_SPACE_AFTER] * is_joined
        if batch.spans is not None and batch.spans.item(start, 0) != ABSENT:
            notes.append("{}{}:{}".format(TOKEN_RANGE, *batch.spans[start].tolist()))
        before = start - bounds[owner]
        row = bare_word(f"{before + 1}-{end - bounds[owner]}", form, "|".join(notes) or BLANK)
        lines[owner].append((before, "\t".join(row)))
    return [lines.get(sentence, ()) for sentence in range(len(bounds) - 1)]


def sentence_texts(batch: Batch, tokens: Sequence[MultiwordToken]) -> list[str]:
    gaps = batch.column(MISC).map(lambda misc: "" if has_no_space(misc) else " ")
    pieces = list(map(add, batch.column(FORM).tolist(), gaps.tolist()))
    for start, end, form, is_joined in tokens:
        pieces[start:end] = [form + " " * (not is_joined), *[""] * (end - start - 1)]
    return ["".join(pieces[start:end]).rstrip() for start, end in pairwise(batch.bounds.tolist())]


def head_column(heads: Int64s) -> StringColumn:
    found, codes = distinct(heads)
    return StringColumn(codes, [BLANK if x == ABSENT else str(x) for x in heads[found].tolist()])


def marked(is_marked: Bools, note: str) -> StringColumn:
    """A MISC column."""
    return StringColumn(is_marked.astype(np.int64), [BLANK, note])


def with_space(misc: str) -> str:
    return without_notes(misc, NO_SPACE_AFTER)


def without_space(misc: str) -> str:
    return NO_SPACE_AFTER if (own := with_space(misc)) == BLANK else f"{own}|{NO_SPACE_AFTER}"


def without_notes(misc: str, *beginnings: str) -> str:
    return "|".join(x for x in misc.split("|") if not x.startswith(beginnings)) or BLANK
