"""The table of predicted columns. Training, the network's shapes, tagging, `--overwrite` and
scoring all follow it, so a new column is one entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from hbparse.io.conll.layout import BLANK, FEATS, FORM, LEMMA, UPOS, XPOS
from hbparse.io.conll.sentence import Row, is_blank
from hbparse.network.model.edit_scripts import script_between
from hbparse.network.model.spelling import normalised

if TYPE_CHECKING:
    from hbparse.arrays import Bools
    from hbparse.io.conll.batch import Batch

_UNIVERSAL_FEATURES = frozenset(  # the official scorer compares only these
    "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person "  # noqa: SIM905
    "Polarity Polite Poss PronType Reflex Tense VerbForm Voice".split()
)
XPOS_TRAIT = "XPOS="
Wanted = dict[int, "Bools"]  # by column, the words whose values are to be chosen, if any are


@dataclass(frozen=True)
class Column:
    name: str  # of its vocabulary, its weights and its score
    index: int  # in a word's row
    target: Callable[[Row], str | None]  # the class that a gold word teaches, if any
    chooser: str = "tags:TagChooser"  # in `hbparse.pipeline.tagging`; it is a `stage.Chooser`
    agrees: Callable[[str, str], bool] = str.__eq__  # is a value right? The gold one is first.
    blank_is_value: bool = False  # in an annotated sentence, `_` says "none" and is kept
    counts_in: tuple[str, ...] = ()  # the measures, "mlas" and "blex", that need it right

    @property
    def decoding(self) -> str:
        """The columns that share this are chosen together."""
        return self.chooser.partition(":")[0]

    def unknown(self, batch: "Batch") -> "Bools":
        """For each word, whether its value is to be predicted."""
        is_unknown = batch.column(self.index).test(is_blank)
        if self.blank_is_value and not COLUMN_INDICES.isdisjoint(batch.columns):
            is_unknown &= ~self._are_annotated(batch).repeat(batch.lengths)
        for sentence, header in enumerate(batch.headers):
            if self.index in header.unknown:
                ids = range(1, batch.lengths[sentence] + 1)
                words = slice(*batch.bounds[sentence : sentence + 2])
                is_unknown[words] = [word in header.unknown[self.index] for word in ids]
        return is_unknown

    def _are_annotated(self, batch: "Batch") -> "Bools":
        """In a file that has features, a tagged sentence such as "Yes ." may truly have none."""
        found, of_files = batch.fills(self.index), [x.file_columns for x in batch.headers]
        for other in COLUMN_INDICES.intersection(batch.columns) - {self.index}:
            found |= batch.fills(other) & [self.index in x and other in x for x in of_files]
        return found


def _lemma_script(word: Row) -> str | None:
    if is_blank(word[LEMMA]) and word[FORM] != BLANK:
        return None
    return script_between(normalised(word[FORM]), word[LEMMA] or BLANK)


@lru_cache(maxsize=10_000)
def _universal(features: str) -> list[str]:
    return sorted(f for f in features.split("|") if f.partition("=")[0] in _UNIVERSAL_FEATURES)


# In the order that they are predicted: a lemma depends on the tags.
COLUMNS = (
    Column(
        "upos", UPOS, lambda word: None if is_blank(word[UPOS]) else word[UPOS], counts_in=("mlas",)
    ),
    Column("xpos", XPOS, lambda word: word[XPOS] or BLANK),
    Column(
        "feats",
        FEATS,
        lambda word: word[FEATS] or BLANK,
        agrees=lambda gold, value: _universal(gold) == _universal(value),
        blank_is_value=True,
        counts_in=("mlas",),
    ),
    Column(
        "lemma",
        LEMMA,
        _lemma_script,
        "lemmas:LemmaChooser",
        agrees=lambda gold, value: gold in (value, BLANK),
        counts_in=("blex",),
    ),
)
COLUMN_NAMES = tuple(column.name for column in COLUMNS)
COLUMN_INDICES = frozenset(column.index for column in COLUMNS)


def word_traits(xpos: str, features: str) -> list[str]:
    """The parts of a word's tags, which the network also learns one by one."""
    traits = [] if is_blank(features) else features.split("|")
    return traits if is_blank(xpos) else [*traits, XPOS_TRAIT + xpos]
