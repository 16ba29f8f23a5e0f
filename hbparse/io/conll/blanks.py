"""What a file fills. A column that is blank throughout is unknown; elsewhere `_` can mean none."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from hbparse.io.conll.layout import DEPREL, FORM, HEAD, ID, STANDARD_NAMES
from hbparse.io.conll.sentence import Sentence

if TYPE_CHECKING:
    from hbparse.io.conll.batch import Batch

_ANNOTATIONS = frozenset(range(len(STANDARD_NAMES))) - {ID, FORM, HEAD, DEPREL}


def filled_columns(
    sentences: Iterable[Sentence], enough: frozenset[int] = _ANNOTATIONS
) -> frozenset[int]:
    """Reading stops once the columns in `enough` have all had a value."""
    filled = frozenset[int]()
    for sentence in with_file_columns(sentences):
        if (filled := sentence.file_columns) >= enough:
            break
    return filled


def with_file_columns(
    sentences: Iterable[Sentence], filled: frozenset[int] = frozenset()
) -> Iterator[Sentence]:
    """Tell each sentence of the columns in `filled`, and of those that have had a value so far."""
    for sentence in sentences:
        if new := [column for column in _ANNOTATIONS - filled if sentence.fills(column)]:
            filled = filled.union(new)
        sentence.file_columns = filled
        yield sentence


def tell_file_columns(batch: "Batch", filled: frozenset[int] = frozenset()) -> None:
    """As `with_file_columns`, without making rows."""
    fills = {column: batch.fills(column) for column in (_ANNOTATIONS - filled) & {*batch.columns}}
    firsts = {column: int(found.argmax()) for column, found in fills.items() if found.any()}
    for index, header in enumerate(batch.headers):
        if index in firsts.values():
            filled = filled.union(column for column, first in firsts.items() if first == index)
        header.file_columns = filled
