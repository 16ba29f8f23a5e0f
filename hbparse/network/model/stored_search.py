"""The search that a model uses when no decoder is named."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from hbparse import limits


@dataclass(frozen=True)
class StoredSearch:
    """A decoder with `--merge`, and its other flags. `training.default_search` chooses them."""

    decoder: Literal["backtrack", "beam"]
    b: Annotated[int, Meta(ge=1, le=limits.SEARCH_WIDTH)]
    prune: Annotated[float, Meta(ge=0, le=1)]

    def __str__(self) -> str:
        return f"{self.decoder} --merge -b {self.b} --prune {self.prune:g}"
