"""The kinds of input that a network reads for a word. Their vectors are joined, in order."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import NamedTuple, Protocol

import numpy as np

from hbparse.arrays import Float32s, Float64s, Int64s, Weights
from hbparse.network.model.spelling import spellings
from hbparse.network.model.tokens import InputValues
from hbparse.network.model.transformer import Embed, Transformer
from hbparse.network.model.vectors import Vectors
from hbparse.network.model.vocabulary import GUARD, RESERVED_IDS, ROOT, UNKNOWN, numbered

_REMEMBERED_FORMS = 40_000
_RARITY = 0.5  # a word seen once is hidden a third of the time
_TRANSFORMER_SPREAD = 0.5  # of each standardised value; more saturates the first LSTM's gates


class Types(NamedTuple):
    """Distinct words. The first two stand for the guard and for ROOT."""

    forms: list[str]
    tags: list[str]
    sentences: list[tuple[str, ...]]  # for inputs that read context; then every token is a type


class WordInput(Protocol):
    """A learned input gives rows of the weight `NAME.table` to sum; a frozen one gives floats."""

    @property
    def name(self) -> str: ...

    @property
    def size(self) -> int: ...

    @property
    def table_rows(self) -> int:
        """Zero for a frozen input."""

    def encode(self, types: Types) -> InputValues:
        """A row a type."""

    def hidden(
        self, values: InputValues, rate: float, counts: Int64s, draws: Float64s
    ) -> InputValues:
        """For training: `values`, a row a token, with some made unknown. For each token there is
        its word's count in the treebank, and a random number from 0 to 1."""


@dataclass
class _Learned:
    entries: list[str]
    size: int

    @property
    def table_rows(self) -> int:
        return RESERVED_IDS + len(self.entries)

    @cached_property
    def ids(self) -> dict[str, int]:
        return numbered(self.entries, RESERVED_IDS)

    def _looked_up(self, keys: list[str]) -> Int64s:
        ids = np.fromiter(map(self.ids.get, keys, repeat(UNKNOWN)), np.int64)
        ids[:2] = GUARD, ROOT
        return ids[:, None]


class WholeWords(_Learned):
    name = "words"

    def encode(self, types: Types) -> Int64s:
        return self._looked_up([form.lower() for form in types.forms])

    def hidden(self, values: Int64s, rate: float, counts: Int64s, draws: Float64s) -> Int64s:
        chosen = draws < rate + _RARITY / (_RARITY + counts)
        return np.where(chosen[:, None] & (values >= RESERVED_IDS), UNKNOWN, values)


class GivenTags(_Learned):
    name = "tags"

    def encode(self, types: Types) -> Int64s:
        return self._looked_up(types.tags)

    def hidden(self, values: Int64s, rate: float, counts: Int64s, draws: Float64s) -> Int64s:
        return values


@dataclass
class Spellings(_Learned):
    inner: bool
    _remembered: dict[str, bytes] = field(default_factory=dict)  # each form's row of ids
    name = "spellings"

    @cached_property
    def _ids_by_kind(self) -> dict[str, dict[str, int]]:
        by_kind: dict[str, dict[str, int]] = defaultdict(dict)
        for number, feature in enumerate(self.entries, RESERVED_IDS):
            by_kind[feature[:1]][feature[1:]] = number
        return by_kind

    def encode(self, types: Types) -> Int64s:
        if len(self._remembered) > _REMEMBERED_FORMS:
            self._remembered = {}  # not cleared, since another thread may be reading it
        known = self._remembered
        if new := [form for form in types.forms if form not in known]:
            ids = [
                np.fromiter(map(self._ids_by_kind[kind].get, values, repeat(UNKNOWN)), np.int32)
                for kind, values in spellings(new, self.inner)
            ]
            rows = np.column_stack(ids).view(f"V{4 * len(ids)}")
            known.update(zip(new, rows.ravel().tolist(), strict=True))
        found = np.frombuffer(b"".join(map(known.__getitem__, types.forms)), np.int32)
        return found.reshape(len(types.forms), -1).astype(np.int64)

    def hidden(self, values: Int64s, rate: float, counts: Int64s, draws: Float64s) -> Int64s:
        return np.where((draws < rate / 2)[:, None], UNKNOWN, values)


class _Frozen:
    table_rows = 0

    def hidden(self, values: Weights, rate: float, counts: Int64s, draws: Float64s) -> Weights:
        kept: Weights = values * (draws >= rate)[:, None]
        return kept


@dataclass
class FrozenVectors(_Frozen):
    vectors: Vectors
    name = "vectors"

    @property
    def size(self) -> int:
        return self.vectors.size

    def encode(self, types: Types) -> Float32s:
        return self.vectors.lookup(types.forms)


@dataclass
class TransformerVectors(_Frozen):
    transformer: Transformer
    embed: Embed | None  # without it, this only describes the input
    name = "transformer"

    @property
    def size(self) -> int:
        return len(self.transformer.mean)

    def encode(self, types: Types) -> Weights:
        assert self.embed
        mean = np.array(self.transformer.mean, np.float32)
        scale = _TRANSFORMER_SPREAD / np.array(self.transformer.deviation, np.float32)
        values, row = np.zeros((len(types.forms), self.size), np.float16), 2
        for vectors in self.embed(types.sentences):
            values[row : row + len(vectors)] = (vectors - mean) * scale
            row += len(vectors)
        return values
