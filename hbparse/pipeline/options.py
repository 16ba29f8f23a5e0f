"""What a user can choose about parsing, besides the decoder's settings."""

from dataclasses import dataclass
from typing import NamedTuple

from hbparse.decoding.options import DecodingOptions
from hbparse.files import StrPath
from hbparse.model.columns import COLUMN_NAMES
from hbparse.options import Declared, Names, option

INPUT_KINDS = ("conllu", "tokens", "text")


class Input(NamedTuple):
    path: StrPath
    kind: str = INPUT_KINDS[0]
    encoding: str = "utf-8"
    skip_invalid: bool = False


@dataclass(frozen=True)
class Options(DecodingOptions):
    retag: bool = option(False, "Replace given UPOS tags, not only missing ones.")
    overwrite: Names = option(
        (),
        f"Replace the given values of these columns: any of {','.join(COLUMN_NAMES)}.",
        metavar="COLUMNS",
        choices=COLUMN_NAMES,
    )
    backend: str = option("fast", "dynet is the slow reference.", choices=("fast", "dynet"))
    skip_invalid: bool = option(False, "Pass bad sentences through, marked.")

    @property
    def overwritten(self) -> Names:
        return ("upos", *self.overwrite) if self.retag else self.overwrite


@dataclass(frozen=True)
class TextOptions(Declared):
    offsets: bool = option(False, "text, tokens: add each token's place, as TokenRange=start:end.")
    ranges: bool = option(
        False, "Write multiword ranges for English text too; expand them in --input tokens."
    )
