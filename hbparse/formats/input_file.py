"""What a format's reader is given, and what it gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

from hbparse.batching import Pace
from hbparse.conll.document import SourceDocument
from hbparse.conll.sentence import Sentence
from hbparse.files import StrPath, source_name
from hbparse.formats.registry import DEFAULT_FORMAT
from hbparse.text.text_options import TextOptions

if TYPE_CHECKING:
    from hbparse.pipeline.routed_split import RoutedSplitStage
    from hbparse.pipeline.split import SplitStage


@dataclass(frozen=True)
class InputFile:
    path: StrPath
    encoding: str = "utf-8"
    skip_invalid: bool = False
    text_field: str = "text"
    id_field: str | None = None  # by default `id`, where a record has one
    among_others: bool = False  # the command reads several files
    kind: str = DEFAULT_FORMAT  # of input; never `auto`

    @property
    def source(self) -> str:
        return source_name(self.path)

    @cached_property
    def document(self) -> SourceDocument:
        """The file as one document."""
        return SourceDocument(self.source, self.source)


@dataclass(frozen=True)
class Splitting:
    """How one command turns all its files into sentences."""

    stage: "SplitStage | RoutedSplitStage"
    options: TextOptions = field(default_factory=TextOptions)
    pace: Pace = field(default_factory=Pace)
    sent_ids: Iterator[int] = field(default_factory=lambda: count(1))


# It yields sentences, or documents that hold their texts, which are then split many at a time.
Reader = Callable[[InputFile, Splitting], Iterator[Sentence | SourceDocument]]
