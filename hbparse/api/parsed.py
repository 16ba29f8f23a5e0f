"""The sentences that the Python API returns."""

import conllu

from hbparse.conll.sentence import Sentence
from hbparse.conll.tokenlist import to_sentence, tokens_and_metadata
from hbparse.decoding.parse import Parse
from hbparse.drawing.diagram import diagram_of
from hbparse.drawing.svg import draw_svg


class ParsedSentence(conllu.TokenList):
    """A `conllu.TokenList` that also says how it was found, and draws itself in a notebook."""

    score: float | None = None  # log-probability; from graph decoders only with scores=True
    proven_optimal: bool = False  # only the bounded decoder proves
    predictions: int = 0
    rank: int = 1  # in an n-best list

    def copy(self) -> "ParsedSentence":
        """As shallow as a `TokenList`'s."""
        copied = ParsedSentence(self, self.metadata, self.default_fields)
        vars(copied).update(vars(self))
        return copied

    def _repr_svg_(self) -> str:
        return draw_svg([diagram_of(to_sentence(self, 1))])


def parsed_sentence(sentence: Sentence, parse: Parse, rank: int) -> ParsedSentence:
    result = ParsedSentence(*tokens_and_metadata(sentence))
    result.score = parse.trees[rank - 1].score if parse.trees else None
    result.proven_optimal, result.predictions, result.rank = parse.proven, parse.predictions, rank
    return result
