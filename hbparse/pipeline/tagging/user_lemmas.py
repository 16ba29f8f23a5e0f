"""The lemmas of `--exceptions`, which overrule the model's once its tags are final."""

from hbparse.io.conll.batch import Batch, Columns
from hbparse.io.conll.layout import FORM, LEMMA, UPOS
from hbparse.io.conll.string_column import combined
from hbparse.network.model.columns import COLUMNS
from hbparse.pipeline.parse_options import ParseOptions

_COLUMN = next(column for column in COLUMNS if column.index == LEMMA)


def add_user_lemmas(given: Batch, filled: Columns, options: ParseOptions) -> None:
    """To the columns that the model has `filled`. A given lemma stays, unless it is to be
    overwritten."""
    if not (exceptions := options.exceptions) or not exceptions.lemmas:
        return
    tags, lemmas = (filled.get(index) or given.column(index) for index in (UPOS, LEMMA))
    listed = combined(lambda *word: exceptions.lemma(*word) or "", given.column(FORM), tags)
    is_free = _COLUMN.unknown(given) | (_COLUMN.name in options.overwritten)
    if (is_listed := listed.test(bool) & is_free).any():
        filled[LEMMA] = lemmas.where(is_listed, listed)
