"""Our own Parquet output, cut into parts of whole sentences that can be read apart.

The table may have been through another program, which cuts its row groups anywhere.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from hbparse.errors import error_at, unreadable
from hbparse.io.conll.batch import ABSENT, Batch, bounds_of, runs_at
from hbparse.io.conll.document import SourceDocument
from hbparse.io.files import StrPath, compression_of, is_regular_file
from hbparse.io.formats.input_file import InputFile
from hbparse.io.formats.parquet_files import numbers_in, parquet_file, pyarrow
from hbparse.io.formats.word_table import GROUP_ROWS, has_word_columns
from hbparse.io.locations import is_url

if TYPE_CHECKING:
    from hbparse.io.formats.table_words import TableWords

_SENTENCES_AT_ONCE = 1_000  # that are made objects
_IDS_AT_ONCE = 256


@dataclass(frozen=True)
class _Reading:
    """One pass over a file, during which it does not change."""

    path: StrPath
    key: bytes


@dataclass
class TablePart:
    file: InputFile
    first_row: int
    word_count: int
    names: list[str]  # of the table's columns
    _reading: _Reading
    _groups: list[int]
    _skipped: int  # rows of the first group
    _loaded: Any = None  # the groups, if the file is too costly to open again

    def words(self) -> "TableWords":
        from hbparse.io.formats.table_words import TableWords

        return TableWords(self)

    def column(self, name: str) -> Any:
        """Text comes with a dictionary."""
        table = self._loaded
        if table is None:
            with parquet_file(self.file.path, _footer(self._reading), has_words=True) as parquet:
                table = parquet.read_row_groups(self._groups, [name], use_threads=False)
        column = table[name].slice(self._skipped, self.word_count)
        return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def is_word_table(path: StrPath) -> bool:
    """Rather than a table of records. A pipe cannot be looked at first."""
    if not is_regular_file(path):
        return False
    with parquet_file(path) as parquet:
        return has_word_columns(parquet.schema_arrow.names)


def table_parts(file: InputFile) -> Iterator[TablePart]:
    reading = _Reading(file.path, os.urandom(8))
    is_costly = is_url(file.path) or compression_of(file.path) or not is_regular_file(file.path)
    with parquet_file(file.path, has_words=True) as parquet:
        names, metadata = parquet.schema_arrow.names, parquet.metadata
        if not has_word_columns(names):
            advice = "it is not hbparse's table of words; its text must be parsed first"
            raise unreadable(file.source, advice)
        edges = bounds_of([metadata.row_group(i).num_rows for i in range(metadata.num_row_groups)])
        start = 0
        for end in _cuts(parquet, edges.tolist(), file.source):
            first, last = runs_at(edges, [start, end - 1]).tolist()
            groups, skipped = [*range(first, last + 1)], start - edges.item(first)
            loaded = parquet.read_row_groups(groups, use_threads=False) if is_costly else None
            yield TablePart(file, start, end - start, names, reading, groups, skipped, loaded)
            start = end


def read_parsed(file: InputFile) -> Iterator[Batch]:
    document: SourceDocument | None = None
    for part in table_parts(file):
        words = part.words()
        document = words.continue_document(document)
        for first in range(0, len(words), _SENTENCES_AT_ONCE):
            yield words.batch(np.arange(first, min(first + _SENTENCES_AT_ONCE, len(words))))


def _cuts(parquet: Any, edges: list[int], source: str) -> Iterator[int]:
    """The row at which each part ends: the first sentence's start in some groups, and the last."""
    start = 0
    for group, (edge, following) in enumerate(pairwise(edges)):
        if edge - start >= GROUP_ROWS // 2 and following > edge:
            for first in islice(_sentence_starts(parquet, group, edge, source), 1):
                yield (start := first)
    if edges[-1] > start:
        yield edges[-1]


def _sentence_starts(parquet: Any, group: int, row: int, source: str) -> Iterator[int]:
    """In a group that starts at `row`. It reads no more than it must."""
    for batch in parquet.iter_batches(_IDS_AT_ONCE, [group], ["id"], use_threads=False):
        if not pyarrow.types.is_integer((ids := batch["id"]).type):
            raise error_at(source, row + 1, f"the column id holds {ids.type}, not integers")
        yield from (row + np.flatnonzero(numbers_in(ids, np.int64, ABSENT) == 1)).tolist()
        row += len(ids)


@lru_cache(maxsize=1)
def _footer(reading: _Reading) -> Any:
    """A large file's takes longer to read than one of its parts."""
    with parquet_file(reading.path) as parquet:
        return parquet.metadata
