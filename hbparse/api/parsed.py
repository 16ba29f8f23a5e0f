"""The sentences that the Python API returns."""

from collections.abc import Iterator

import conllu

from hbparse.conll.tokenlist import to_sentence, tokens_and_metadata
from hbparse.drawing.diagram import diagram_of
from hbparse.drawing.svg import draw_svg
from hbparse.pipeline.pipeline import Result


class ParsedSentence(conllu.TokenList):
    """A `conllu.TokenList` that also says how it was found, and draws itself in a notebook."""

    score: float | None = None  # log-probability; from graph decoders only with scores=True
    proven_optimal: bool = False  # only the bounded decoder proves
    predictions: int = 0
    rank: int = 1  # in an n-best list
    _result: Result | None = None  # tells what was given from what was predicted

    def copy(self) -> "ParsedSentence":
        """As shallow as a `TokenList`'s."""
        copied = ParsedSentence(self, self.metadata, self.default_fields)
        vars(copied).update(vars(self))
        return copied

    def _repr_svg_(self) -> str:
        return draw_svg([diagram_of(to_sentence(self, 1))])


def parsed_sentences(result: Result) -> Iterator[ParsedSentence]:
    parse = result.parse
    for rank, sentence in enumerate(result.annotated(), 1):
        parsed = ParsedSentence(*tokens_and_metadata(sentence))
        parsed.score = parse.trees[rank - 1].score if parse.trees else None
        parsed.proven_optimal, parsed.predictions = parse.proven, parse.predictions
        parsed.rank, parsed._result = rank, result
        yield parsed
