"""A row a word, for spreadsheets."""

from collections.abc import Iterator

from hbparse.io.formats.spreadsheet import csv_text
from hbparse.io.formats.table_output import TableOutput
from hbparse.io.formats.word_table import Columns


class CsvOutput(TableOutput):
    def write_table(self, types: dict[str, type], batches: Iterator[Columns]) -> None:
        rows = (row for batch in batches for row in zip(*(batch[n] for n in types), strict=True))
        self.stream.writelines(text.encode() for text in csv_text(list(types), rows))
