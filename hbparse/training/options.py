"""What a user can choose about training."""

from dataclasses import dataclass

from hbparse.conll.sentence import TAG_COLUMNS
from hbparse.decoding.options import require_choice, require_count
from hbparse.errors import HbparseError
from hbparse.files import StrPath
from hbparse.training.presets import PRESETS

_MAX_EPOCHS = 100_000


@dataclass(frozen=True)
class TrainingOptions:
    """docs/training.md explains each; None leaves the choice to the preset or the treebank."""

    preset: str | None = None
    epochs: int | None = None
    seed: int = 1
    learning_rate: float | None = None
    embeddings: StrPath | None = None
    max_vectors: int = 100_000
    tags: str | None = None
    swap: bool | None = None
    siblings: bool | None = None
    multi_root: bool = False
    language: str | None = None
    from_model: StrPath | None = None
    resume: bool = False
    skip_invalid: bool = False
    encoding: str = "utf-8"
    progress: bool = False

    def __post_init__(self) -> None:
        if self.preset is not None:
            require_choice("preset", self.preset, tuple(PRESETS))
        if self.tags is not None:
            require_choice("tag column", self.tags, tuple(TAG_COLUMNS))
        _check_schedule(self.epochs, self.seed)
        if self.learning_rate is not None and not self.learning_rate > 0:
            raise HbparseError(f"--learning-rate must be above 0, not {self.learning_rate}")
        if self.from_model is not None and (self.embeddings is not None or self.tags is not None):
            raise HbparseError("--from keeps the model's own vectors and tag column")


@dataclass(frozen=True)
class CutoffOptions:
    epochs: int | None = None
    seed: int = TrainingOptions.seed
    skip_invalid: bool = False
    encoding: str = "utf-8"
    progress: bool = False

    def __post_init__(self) -> None:
        _check_schedule(self.epochs, self.seed)


def _check_schedule(epochs: int | None, seed: int) -> None:
    require_count("epochs", epochs, _MAX_EPOCHS)
    if seed < 0:
        raise HbparseError(f"--seed must be 0 or more, not {seed}")
