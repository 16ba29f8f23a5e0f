"""A row a word, for spreadsheets."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from hbparse.io.formats.spreadsheet import csv_cells, csv_header, warn_of_rows
from hbparse.io.formats.table_output import ROW_END, Rows, TableOutput

_BYTES_AT_ONCE = 1 << 20  # of the cells that rows have in common


class CsvOutput(TableOutput[list[bytes]]):
    def write_table(
        self,
        types: dict[str, type],
        batches: Iterator[tuple[Rows[list[bytes]], dict[str, list[Any]]]],
    ) -> None:
        self.stream.write(csv_header(list(types)).encode())
        count = 0
        for rows, of_documents in batches:
            count += sum(rows.lengths)
            trees = zip(rows.words, *map(csv_cells, rows.of_trees.values()), strict=True)
            cells = zip(rows.documents, *map(csv_cells, of_documents.values()), strict=True)
            for document, name, *fields in cells:
                for words, sentence, *others in islice(trees, document.trees):
                    self._write_tree(name + sentence, words, "".join(others + fields))
        warn_of_rows(count)

    def _write_tree(self, before: str, words: bytes, after: str) -> None:
        """Each cell comes with a comma, but a row has none at its end."""
        rows = words.split(b"," + ROW_END)[:-1]
        start, end = before.encode(), f",{after}"[:-1].encode() + b"\r\n"
        step = 1 + _BYTES_AT_ONCE // len(between := end + start)
        for first in range(0, len(rows), step):
            self.stream.write(start + between.join(rows[first : first + step]) + end)
