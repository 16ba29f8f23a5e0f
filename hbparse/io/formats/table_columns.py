"""A batch as the columns of a table that differ from word to word."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from hbparse.arrays import Float64s, Int64s
from hbparse.io.conll.batch import Batch, probability_texts
from hbparse.io.conll.layout import DEPREL, DEPS, FORM
from hbparse.io.conll.name_columns import names_in, spelled_names_in
from hbparse.io.conll.string_column import Part, StringColumn
from hbparse.io.formats.arrow_buffers import Buffers, buffers_of
from hbparse.io.formats.spreadsheet import csv_cells
from hbparse.io.formats.table_output import ROW_END, DocumentRows, Rows, Words
from hbparse.io.formats.word_table import NAME_COLUMNS, TEXT_COLUMNS

if TYPE_CHECKING:
    from hbparse.pipeline.parsed_batch import ParsedBatch

Values = StringColumn | NDArray[Any]  # what is not known is empty, negative or NaN


def batch_columns(batch: Batch, spans: Int64s, confidence: Float64s) -> dict[str, Values]:
    heads, forms = batch.heads(), batch.column(FORM)
    head_codes = np.where(
        heads > 0, forms.codes.take(batch.first_words + heads - 1, mode="clip"), len(forms.table)
    )
    return {
        "id": batch.ids,
        **{name: batch.values(index) for name, index in TEXT_COLUMNS.items()},
        "head": heads,
        "head_form": StringColumn(head_codes, [*forms.table, ""]),
        "deprel": batch.values(DEPREL),
        "start": spans[:, 0],
        "end": spans[:, 1],
        "confidence": confidence,
        "deps": batch.values(DEPS),
    }


def name_columns(batch: Batch) -> dict[str, Values]:
    names = names_in(batch)
    texts = StringColumn.of([spelling.text for *_, spelling in spelled_names_in(batch, names)])
    columns = (names.by_word(values, batch.word_count) for values in (names.types, texts))
    return dict(zip(NAME_COLUMNS, columns, strict=True))


def for_csv(parsed: "ParsedBatch") -> Rows[list[bytes]]:
    """For each tree, its rows' own cells, with `ROW_END` after each row."""
    from hbparse.network.kernels.strings import written  # Parquet and DataFrames need no Numba

    batch, columns = _trees(parsed)
    parts = list[Part]()
    for name, values in columns.items():
        if isinstance(values, StringColumn):
            parts.append(StringColumn(values.codes, csv_cells(values.table)))
        elif name == "confidence":
            parts += probability_texts(values).map(lambda x: x and str(float(x))), ","
        else:
            parts += values, ","
    text, offsets = written([*parts, ROW_END.decode()], batch.word_count)
    edges = offsets[batch.bounds].tolist()
    return _rows(parsed, batch, list(map(text.__getitem__, map(slice, edges, edges[1:]))))


def for_parquet(parsed: "ParsedBatch") -> Rows[dict[str, Buffers]]:
    batch, columns = _trees(parsed)
    words = {}
    for name, values in columns.items():
        if isinstance(values, StringColumn):
            words[name] = buffers_of([value or None for value in values.table], str, values.codes)
        else:
            words[name] = Buffers.of_numbers(values, values >= 0)
    return _rows(parsed, batch, words)


def _trees(parsed: "ParsedBatch") -> tuple[Batch, dict[str, Values]]:
    """Without the sentences that have none."""
    trees = parsed.take([index for index, parse in enumerate(parsed.parses) if parse.trees])
    batch, confidence = trees.annotated, trees.probabilities
    confidence = np.full(batch.word_count, np.nan) if confidence is None else confidence.round(4)
    columns = batch_columns(batch, batch.word_spans(), confidence)
    for name, is_asked in ("confidence", parsed.options.scores), ("deps", parsed.options.enhanced):
        if not is_asked:
            del columns[name]
    return batch, columns | (name_columns(batch) if parsed.options.entities else {})


def _rows(parsed: "ParsedBatch", trees: Batch, words: Words) -> Rows[Words]:
    documents, document, ranks, languages = list[DocumentRows](), None, list[Any](), list[Any]()
    for header, parse in zip(parsed.given.headers, parsed.parses, strict=True):
        assert header.document
        if header.document is not document or documents[-1].is_ended:
            document = header.document
            documents.append(DocumentRows(document.id, document.other_fields))
        documents[-1].trees += len(parse.trees)
        documents[-1].is_ended = header.ends_document
        ranks += range(1, len(parse.trees) + 1)
        languages += [parse.language] * len(parse.trees)
    names = [header.comment("sent_id") for header in trees.headers]
    of_trees = {"sentence": names, "rank": ranks, "language": languages}
    return Rows(words, trees.lengths.tolist(), of_trees, documents)
