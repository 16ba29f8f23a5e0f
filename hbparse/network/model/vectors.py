"""Pretrained word vectors: reading word2vec and GloVe text, and looking words up."""

import logging
import sys
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from hbparse.arrays import Float32s, Float64s, Int8s, Int64s
from hbparse.errors import HbparseError, error_at
from hbparse.io.conll.normal_form import composed
from hbparse.io.files import StrPath, has_undecoded_bytes, source_name, wrong_encoding
from hbparse.io.lines import read_lines
from hbparse.network.model.eight_bits import in_bytes
from hbparse.network.model.word_pieces import Cutter, cutter_for, holds_pieces

log = logging.getLogger(__name__)
_FEW_KEYS, _ONE_KEY_IN = 10, 100  # more undecodable keys than this mean another encoding
_USUAL_LIMIT = 100_000  # vectors
_REMEMBERED_FORMS = 20_000
_VECTOR_LENGTH = 2.0  # much longer ones saturate the first LSTM's gates


@dataclass
class Vectors:
    """A table kept as 8-bit codes with one scale a row, a quarter of its size in floats."""

    keys: list[str]
    codes: Int8s
    scales: Float32s

    @classmethod
    def quantise(cls, keys: list[str], table: Float32s | Float64s) -> "Vectors":
        """Scale the table to a standard length, so that one training recipe suits every source."""
        typical_length = np.sqrt(np.square(table, dtype=np.float64).sum(axis=1).mean())
        table = table * (_VECTOR_LENGTH / (typical_length or 1.0))
        return cls(keys, *in_bytes(table))

    def __eq__(self, other: object) -> bool:
        same_keys = isinstance(other, Vectors) and self.keys == other.keys
        return same_keys and np.array_equal(self.codes, other.codes)  # type: ignore[attr-defined]

    @property
    def size(self) -> int:
        return int(self.codes.shape[1])

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))

    @cached_property
    def _cut(self) -> Cutter | None:
        cut = cutter_for(self._rows)
        return cut and lru_cache(_REMEMBERED_FORMS)(cut)

    def __reduce__(self) -> tuple[type["Vectors"], tuple[object, ...]]:
        return Vectors, (self.keys, self.codes, self.scales)  # nothing cached

    def lookup(self, forms: Sequence[str]) -> Float32s:
        """One vector a form: its own, its lower case's, the mean of its pieces', or zero."""
        found = [self._rows_of(form) for form in forms]
        counts = np.array([len(rows) for rows in found])
        rows = np.fromiter(chain(*found, [0]), np.intp)  # a form without rows reads one, times 0
        starts, shares = np.cumsum(counts) - counts, np.where(counts, counts, np.inf)

        def share_of(piece: int, owners: Int64s | slice) -> Float32s:
            chosen = rows[starts[owners] + piece]
            weights = (self.scales[chosen] / shares[owners]).astype(np.float32)
            share: Float32s = self.codes.take(chosen, axis=0) * weights[:, None]
            return share

        result = share_of(0, slice(None))
        for piece in range(1, counts.max(initial=0)):
            owners = np.flatnonzero(counts > piece)
            result[owners] += share_of(piece, owners)
        return result

    def _rows_of(self, form: str) -> list[int]:
        row = self._rows.get(form)
        if row is None:
            row = self._rows.get(form.lower())
        if row is not None:
            return [row]
        return self._cut(form) if self._cut else []


def read_vectors(
    path: StrPath, needed: Container[str], limit: int | None, encoding: str
) -> Vectors:
    """Keep a file's first `limit` vectors, and any later ones whose keys are `needed`.

    With no limit given, a table of word pieces is kept whole, since any word may need any piece.
    """
    table: dict[str, Float32s] = {}
    for number, key, values in _entries(path, encoding):
        if limit is None and len(table) == _USUAL_LIMIT:
            limit = sys.maxsize if holds_pieces(table) else _USUAL_LIMIT
        if key in table or (limit is not None and len(table) >= limit and key not in needed):
            continue
        try:
            with np.errstate(over="ignore"):
                table[key] = np.array(values, np.float32)
        except ValueError:
            raise error_at(source_name(path), number, _uneven(len(values))) from None
        if not np.isfinite(table[key]).all():
            raise error_at(source_name(path), number, "a value is not a finite number")
    if not table:
        raise HbparseError(f"{source_name(path)} holds no vectors")
    return Vectors.quantise(list(table), np.stack(list(table.values())))


def _entries(path: StrPath, encoding: str) -> Iterator[tuple[int, str, list[str]]]:
    size = promised = count = undecodable = 0
    for number, line in read_lines(path, encoding, strict=False):
        # Not split(): keys may be, or hold, other kinds of space.
        fields = line.replace("\t", " ").rstrip(" ").split(" ")
        if "" in fields[1:]:
            fields[1:] = filter(None, fields[1:])
        if fields == [""]:
            continue
        if not size:
            is_header = len(fields) == 2 and all(field.isdecimal() for field in fields)
            size = int(fields[1]) if is_header else _count_values(fields)
            if not size:
                cause = "expected a word and its values, as in word2vec or GloVe text files"
                raise error_at(source_name(path), number, cause)
            if is_header:
                promised = int(fields[0])
                continue
        if len(fields) != size + 1 and _count_values(fields) != size:
            raise error_at(source_name(path), number, _uneven(size))
        count += 1
        if has_undecoded_bytes(key := " ".join(fields[:-size])):
            undecodable += 1  # word2vec cuts a long key, even in the middle of a character
            if undecodable > _FEW_KEYS + count // _ONE_KEY_IN:
                raise wrong_encoding(source_name(path), number, encoding)
        else:
            yield number, composed(key), fields[-size:]
    if count < promised:
        cause = f"the header promises {promised:,} vectors, but the file ends after {count:,}"
        raise error_at(source_name(path), 1, f"{cause}; if it was cut on purpose, mend the header")
    if undecodable:
        log.warning("left out %d vector(s) whose keys are not %s", undecodable, encoding.upper())


def _count_values(fields: list[str]) -> int:
    """How many of the last fields are values, on a line whose key may hold spaces."""
    start = len(fields)
    while start > 1 and _is_number(fields[start - 1]):
        start -= 1
    values = fields[start:]
    # In "Route 66 0.1 0.2", the 66 is written unlike any value, so it belongs to the key.
    if len(values) > 1 and values[0].isdecimal() and values[0] != "0":
        return len(values) - all(not value.lstrip("-").isdecimal() for value in values[1:])
    return len(values)


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return any(character.isdigit() for character in field)


def _uneven(size: int) -> str:
    return f"vectors of uneven length: expected a word and {size} numbers, as on the first line"
