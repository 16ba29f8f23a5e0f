"""What the API keeps of how a tree was found."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from hbparse.errors import HbparseError
from hbparse.io.conll.sentence_columns import SentenceColumns
from hbparse.pipeline.batching import collector_paused

if TYPE_CHECKING:
    from hbparse.decoders.scheduling.parse import Parse, Tree
    from hbparse.io.conll.batch import Batch
    from hbparse.pipeline.parse_options import ParseOptions
    from hbparse.pipeline.parsed_batch import ParsedBatch
    from hbparse.pipeline.pipeline import Pipeline


class Parsing(NamedTuple):
    """One entry of a parsed batch. It does not keep the batch alive."""

    given: SentenceColumns
    output: SentenceColumns
    options: "ParseOptions"
    filled: frozenset[int]  # the columns in which the stages may have put values
    parse: "Parse"
    rank: int
    tree: "Tree | None"

    @property
    def only_ends_document(self) -> bool:
        header = self.given.header
        return header.ends_document and not (header.lines or self.given.size or self.parse.problem)


def parsings(
    pipeline: "Pipeline", batches: Iterable["Batch"], options: "ParseOptions"
) -> Iterator[Parsing]:
    for batch in batches:
        problems = (header.problem for header in batch.headers if header.problem)
        if not options.skip_invalid and (problem := next(problems, None)):
            raise HbparseError(problem)
        with collector_paused():
            found = list(_entries(pipeline.run(batch, options)))
        yield from found


def _entries(parsed: "ParsedBatch") -> Iterator[Parsing]:
    from hbparse.io.conll.cutting import sentence_columns  # `read` may do without NumPy

    given, outputs = sentence_columns(parsed.entries), sentence_columns(parsed.annotated)
    filled = frozenset(parsed.columns)
    for before, after, ranked in zip(given, outputs, parsed.ranked_trees(), strict=True):
        if ranked[-1] is None:
            after.heads = None  # they are the given ones
        yield Parsing(before, after, parsed.options, filled, *ranked)
