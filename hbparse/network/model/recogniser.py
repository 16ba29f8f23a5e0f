"""A trained recogniser of names, as plain data. `hbparse.pipeline.tagging.names` runs it.

It is a small BiLSTM with words and spellings of its own. It also reads the parser's pretrained
vectors and its encoder's output, so it fits only the weights that it was trained beside.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Float32s, Int64s, Weights
from hbparse.io.conll.string_column import StringColumn
from hbparse.network.model.inputs import Spellings, Types, WholeWords
from hbparse.network.model.shapes import Shapes, bilstm_shapes, dense_shapes
from hbparse.network.model.spelling import normalised
from hbparse.network.model.tokens import Tokens

# A word's tag is `OUTSIDE`, or `1 + PLACES * type + place`, by its place in a name of that type.
OUTSIDE = 0
FIRST, INNER, LAST, ONLY = range(PLACES := 4)
PRETRAINED = ("vectors", "transformer")  # the parser's inputs that it reads too


@dataclass
class NamesRecord:
    """How it was trained."""

    files: list[str]
    words: int
    silver_words: int
    checksum: int  # of the words and the names
    seed: int
    learning_rate: float
    dropout: float
    epochs: int
    epochs_done: int = 0
    dev_f1: float | None = None

    @property
    def is_finished(self) -> bool:
        return self.epochs_done >= self.epochs


@dataclass
class RecogniserSettings:
    types: list[str]
    words: list[str]
    spellings: list[str]
    word_size: int
    spelling_size: int
    pretrained_size: int
    context_size: int  # of the parser's encoder, or 0 where it is not read
    input_size: int
    hidden_size: int
    layers: int
    training: NamesRecord


class RecogniserInputs(NamedTuple):
    tokens: Tokens  # its inputs are "words", "spellings" and those of `PRETRAINED`
    context: Float32s | None  # (tokens, size): the parser's encoder's output


@dataclass
class Recogniser:
    settings: RecogniserSettings
    weights: dict[str, Weights] = field(default_factory=dict)

    @cached_property
    def learned_inputs(self) -> tuple[WholeWords, Spellings]:
        size = self.settings
        spellings = Spellings(size.spellings, size.spelling_size, inner=False)
        return WholeWords(size.words, size.word_size), spellings

    def inputs(self, forms: StringColumn, of_parser: Tokens) -> Tokens:
        """Its own inputs for a batch's words, by the types that the parser gave them."""
        word_of_type: Int64s = np.zeros(of_parser.types.max() + 1, np.int64)
        word_of_type[of_parser.types[of_parser.words]] = np.arange(len(forms))
        types = Types(["", "", *map(normalised, forms.at(word_of_type[2:]))], [], [])
        inputs = {kind.name: kind.encode(types) for kind in self.learned_inputs}
        for name in filter(of_parser.inputs.__contains__, PRETRAINED):
            inputs[name] = of_parser.inputs[name][: len(word_of_type)]
        return Tokens(of_parser.lengths, of_parser.types, inputs)

    def shapes(self) -> Shapes:
        size = self.settings
        of_word = size.word_size + size.spelling_size + size.pretrained_size
        shapes: Shapes = {
            **{f"{kind.name}.table": (kind.table_rows, kind.size) for kind in self.learned_inputs},
            **dense_shapes("word", size.input_size, of_word),
            "context.weight": (size.input_size, size.context_size),
            **bilstm_shapes(size.layers, size.hidden_size, size.input_size),
            **dense_shapes("tags", 1 + PLACES * len(size.types), 2 * size.hidden_size),
        }
        return {name: shape for name, shape in shapes.items() if all(shape)}
