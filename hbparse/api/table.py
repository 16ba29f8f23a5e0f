"""Words as a pandas DataFrame."""

from itertools import groupby
from typing import TYPE_CHECKING, Any

from hbparse.api.arguments import Sentences, each_view
from hbparse.errors import missing_extra
from hbparse.io.formats.word_table import (
    DOCUMENT,
    OPTIONAL_COLUMNS,
    WORD_COLUMNS,
    WordTable,
    column_names,
    repeated,
    word_columns,
)

if TYPE_CHECKING:
    import pandas


def table(documents: Sentences) -> "pandas.DataFrame":
    """A row a word, of documents or of sentences. `confidence`, `deps` and `rank` are there if the
    words have them."""
    try:
        import pandas
    except ImportError:
        raise missing_extra("hbparse.table", "pandas", "table") from None

    rows = WordTable()
    for document, pairs in groupby(each_view(documents, "table"), lambda pair: pair[0]):
        name, fields = (document.id, document._fields) if document else (None, {})
        for number, sentence in enumerate((s for _, s in pairs if s.words), 1):
            columns = word_columns(sentence._rows, sentence._places)
            rows.add(columns | {"confidence": [*sentence._confidences]}, number, name, fields)

    def series(values: list[Any], kind: type | None = None) -> Any:
        kinds = {kind} if kind else set(map(type, values)) - {type(None)}
        if kinds == {int} and None in values and all(abs(v or 0) < 2**63 for v in values):
            return pandas.Series(values, dtype="Int64")  # or they would become inexact floats
        is_mixed = len(kinds) > 1 or (kinds == {int} and None in values)
        return pandas.Series(values, dtype=object if is_mixed else float if kind is float else None)

    asked = [name for name in OPTIONAL_COLUMNS if any(v is not None for v in rows.words[name])]
    shown, named_fields = column_names(asked, list(rows.field_names()))
    frame = {DOCUMENT: series(repeated(rows.document_values(None)))}
    frame |= {name: series(rows.words[name], WORD_COLUMNS[name]) for name in shown}
    frame |= {name: series(repeated(rows.document_values(f))) for name, f in named_fields.items()}
    return pandas.DataFrame(frame)
