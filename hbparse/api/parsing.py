"""What the API keeps of how a tree was found."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from hbparse.io.conll.sentence_columns import SentenceColumns, sentence_columns

if TYPE_CHECKING:
    from hbparse.decoders.scheduling.parse import Parse, Tree
    from hbparse.pipeline.parse_options import ParseOptions
    from hbparse.pipeline.parsed_batch import ParsedBatch


class Parsing(NamedTuple):
    """One entry of a parsed batch. It does not keep the batch alive."""

    given: SentenceColumns
    output: SentenceColumns
    options: "ParseOptions"
    filled: frozenset[int]  # the columns in which the stages may have put values
    parse: "Parse"
    rank: int
    tree: "Tree | None"


def parsings(parsed: "ParsedBatch") -> Iterator[Parsing]:
    given, outputs = (sentence_columns(x, True) for x in (parsed.entries, parsed.annotated))
    filled = frozenset(parsed.columns)
    for before, after, ranked in zip(given, outputs, parsed.ranked_trees(), strict=True):
        if ranked[-1] is None:
            after.heads = None  # they are the given ones
        yield Parsing(before, after, parsed.options, filled, *ranked)
