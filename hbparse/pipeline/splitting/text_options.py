"""What a user can choose about splitting."""

from dataclasses import dataclass

from hbparse.declared_options import Declared, option
from hbparse.pipeline.splitting.exceptions import Exceptions


@dataclass(frozen=True)
class TextOptions(Declared):
    offsets: bool = option(False, "Add each token's place in its text, as TokenRange=start:end.")
    ranges: bool = option(
        False, "Write multiword ranges for English text too; expand them in --input tokens."
    )
    line_breaks: str = option(
        "auto",
        "One line break is judged (auto), is a space, ends a sentence, or is the only thing that "
        "ends one.",
        choices=("auto", "space", "sentence", "only"),
    )
    dehyphenate: bool = option(
        True, "Rejoin the words that a line's end has cut.", "--dehyphenate/--no-dehyphenate"
    )
    exceptions: Exceptions | None = None  # `ParseOptions` declares its flag, which serves both
