"""What a model records of the pretrained encoder that reads for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the facts of ready models are read without NumPy
    from hbparse.arrays import Float16s

# From sentences' forms to a matrix each, with a row a word. `backends.transformer` makes one.
Embed = Callable[[Sequence[tuple[str, ...]]], list["Float16s"]]


@dataclass(frozen=True)
class Checkpoint:
    name: str  # on the hub, or a folder's absolute path
    revision: str  # a commit, or a checksum of the folder's weights
    # Whether words reach the tokeniser with a space before them, as ModernBERT's needs. It is
    # recorded, so that a model always gets the pieces that it was trained on.
    space_before_words: bool = False


@dataclass
class Transformer:
    checkpoint: Checkpoint
    mean: list[float]  # of the training words' vectors, which are standardised by these two
    deviation: list[float]
