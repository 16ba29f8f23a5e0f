"""A parsed sentence as a `conllu.TokenList`, which is what `Parser.parse` returns."""

import conllu

from hbparse.api.parsing import Parsing
from hbparse.api.words import Sentence, Word, sentence_of
from hbparse.io.conll.tokenlist import to_sentence, tokens_and_metadata


class ParsedSentence(conllu.TokenList):
    """A `conllu.TokenList` that also says how it was found, and draws itself in a notebook."""

    score: float | None = None  # log-probability; from graph decoders only with scores=True
    proven_optimal: bool = False  # only the bounded decoder proves
    predictions: int = 0
    rank: int = 1  # in an n-best list
    _parsing: Parsing | None = None  # tells what was given from what was predicted
    _view: Sentence | None = None

    @property
    def sentence(self) -> Sentence:
        """The same tree as a `hbparse.Sentence`. It shows the edits made before it is asked for."""
        rows = to_sentence(self, 1)
        if self._view is None or self._view._rows.lines != rows.lines:
            rows.document = document = (
                self._parsing.given.header.document if self._parsing else None
            )
            self._view = sentence_of(rows, document.text if document else None, self._parsing)
        return self._view

    @property
    def words(self) -> list[Word]:
        return self.sentence.words

    def copy(self) -> "ParsedSentence":
        """As shallow as a `TokenList`'s."""
        copied = ParsedSentence(self, self.metadata, self.default_fields)
        vars(copied).update(vars(self))
        return copied

    def _repr_svg_(self) -> str:
        return self.sentence._repr_svg_()


def parsed_sentence(parsing: Parsing) -> ParsedSentence:
    parsed = ParsedSentence(*tokens_and_metadata(parsing.output.rows))
    parsed.score = parsing.tree.score if parsing.tree else None
    parsed.proven_optimal, parsed.predictions = parsing.parse.proven, parsing.parse.predictions
    parsed.rank, parsed._parsing = parsing.rank, parsing
    return parsed
