"""What a user can choose about parsing, besides the decoder's settings."""

from dataclasses import dataclass

from hbparse.declared_options import Names, option
from hbparse.decoders.scheduling.decoder_options import DecodingOptions
from hbparse.errors import HbparseError
from hbparse.network.kernels.precisions import INT8, PRECISIONS
from hbparse.network.model.columns import COLUMN_NAMES
from hbparse.pipeline.splitting.exceptions import Exceptions


@dataclass(frozen=True)
class ParseOptions(DecodingOptions):
    retag: bool = option(False, "Replace given UPOS tags, not only missing ones.")
    overwrite: Names = option(
        (),
        f"Replace the given values of these columns: any of {','.join(COLUMN_NAMES)}.",
        metavar="COLUMNS",
        choices=COLUMN_NAMES,
    )
    exceptions: Exceptions | None = option(
        None, "TOML with words to keep whole, abbreviations and lemmas.", metavar="FILE"
    )
    enhanced: bool = option(False, "Fill DEPS with enhanced dependencies, replacing any given.")
    entities: bool = option(False, "Mark names in MISC, as NER=B-PER, replacing any given.")
    backend: str = option("fast", "dynet is the slow reference.", choices=("fast", "dynet"))
    precision: str | None = option(
        None,
        "Of the fast back end's matrix products.  [default: int8]",
        choices=PRECISIONS,
    )
    skip_invalid: bool = option(False, "Pass bad sentences through, marked.")
    language: str | None = option(
        None, "What the text is in.  [default: the model's own, or else found]", metavar="CODE"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.backend == "dynet" and self.precision == INT8:
            raise HbparseError("--backend dynet computes in float32; leave out --precision int8")

    @property
    def overwritten(self) -> Names:
        return ("upos", *self.overwrite) if self.retag else self.overwrite
