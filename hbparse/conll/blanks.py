"""What a file fills. A column that is blank throughout is unknown; elsewhere `_` can mean none."""

from collections.abc import Iterable, Iterator

from hbparse.conll.layout import FEATS, LEMMA, UPOS, XPOS
from hbparse.conll.sentence import Sentence

_WORD_COLUMNS = frozenset([LEMMA, UPOS, XPOS, FEATS])


def filled_columns(sentences: Iterable[Sentence]) -> frozenset[int]:
    filled = frozenset[int]()
    for sentence in with_file_columns(sentences):
        if (filled := sentence.file_columns) == _WORD_COLUMNS:
            break
    return filled


def with_file_columns(
    sentences: Iterable[Sentence], filled: frozenset[int] = frozenset()
) -> Iterator[Sentence]:
    """Tell each sentence of the columns in `filled`, and of those that have had a value so far."""
    for sentence in sentences:
        if new := [column for column in _WORD_COLUMNS - filled if sentence.fills(column)]:
            filled = filled.union(new)
        sentence.file_columns = filled
        yield sentence
