"""The vocabularies that a network reads, and the translation of sentences into numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hbparse.io.conll.batch import Batch
from hbparse.io.conll.layout import FORM
from hbparse.io.conll.sentence import TAG_COLUMNS, Sentence
from hbparse.io.conll.string_column import distinct_rows
from hbparse.network.model.architecture import Architecture
from hbparse.network.model.inputs import (
    GivenTags,
    Spellings,
    TransformerVectors,
    Types,
    WholeWords,
    WordInput,
)
from hbparse.network.model.spelling import normalised
from hbparse.network.model.symbols import stand_in
from hbparse.network.model.tokens import Tokens


@dataclass
class Vocabularies:
    words: list[str]
    tags: list[str]
    spellings: list[str]
    tag_column: str | None  # the column that the network reads, if any
    inner_spellings: bool = False  # for rich morphology: see `spelling.spellings`


class InputEncoder:
    """A model's kinds of word input, together."""

    def __init__(
        self, size: Architecture, vocabularies: Vocabularies, frozen: Sequence[WordInput]
    ) -> None:
        self._words = WholeWords(vocabularies.words, size.word_size)
        self._tag_column = TAG_COLUMNS.get(vocabularies.tag_column or "")
        inputs: list[WordInput] = [
            self._words,
            GivenTags(vocabularies.tags, size.tag_size),
            Spellings(vocabularies.spellings, size.spelling_size, vocabularies.inner_spellings),
            *frozen,
        ]
        self._reads_context = any(isinstance(kind, TransformerVectors) for kind in frozen)
        self.inputs = [kind for kind in inputs if kind.size]

    def encode(self, sentences: Sequence[Sentence]) -> Tokens:
        batch = Batch.of(sentences)
        column = batch.column(FORM)
        if self._tag_column is None:
            forms, tags, found = column.table, [""] * len(column.table), column.codes
        else:
            (forms, tags), found = distinct_rows(column, batch.column(self._tag_column))
        known = self._words.ids
        seen = [form if form.isascii() else stand_in(normalised(form), known) for form in forms]
        seen, tags = ["", "", *seen], ["", "", *tags]  # for the guard and ROOT
        types = Types(seen, tags, [])
        tokens = Tokens(batch.lengths, np.ones(1 + len(batch) + len(found), np.int64), {})
        tokens.types[0], tokens.types[tokens.words] = 0, found + 2
        if self._reads_context:
            kept = [0, 1, *tokens.types[tokens.words].tolist()]
            context = list(map(read_forms, sentences))
            types = Types([seen[t] for t in kept], [tags[t] for t in kept], context)
            tokens.types[tokens.words] = np.arange(2, len(kept))
        tokens.inputs = {kind.name: kind.encode(types) for kind in self.inputs}
        return tokens


def read_forms(sentence: Sentence) -> tuple[str, ...]:
    """What a transformer is given."""
    return tuple(normalised(word[FORM]) for word in sentence.words)
