"""A parsed sentence as a `conllu.TokenList`, which is what `Parser.parse` returns."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import conllu

from hbparse.api.words import Sentence, Word
from hbparse.io.conll.document_text import DocumentText
from hbparse.io.conll.tokenlist import to_sentence, tokens_and_metadata

if TYPE_CHECKING:
    from hbparse.pipeline.parsed_batch import Result


class ParsedSentence(conllu.TokenList):
    """A `conllu.TokenList` that also says how it was found, and draws itself in a notebook."""

    score: float | None = None  # log-probability; from graph decoders only with scores=True
    proven_optimal: bool = False  # only the bounded decoder proves
    predictions: int = 0
    rank: int = 1  # in an n-best list
    _result: "Result | None" = None  # tells what was given from what was predicted
    _view: Sentence | None = None

    @property
    def sentence(self) -> Sentence:
        """The same tree as a `hbparse.Sentence`. It shows the edits made before it is asked for."""
        rows = to_sentence(self, 1)
        if self._view is None or self._view._rows.lines != rows.lines:
            rows.document = self._result.given.document if self._result else None
            original = rows.document.text if rows.document else None
            text = DocumentText([rows] if rows.words else [], original)
            self._view = Sentence(rows, text, 0, self._result, self.rank)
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


def parsed_sentences(result: "Result") -> Iterator[ParsedSentence]:
    parse = result.parse
    for rank, sentence in enumerate(result.annotated(), 1):
        parsed = ParsedSentence(*tokens_and_metadata(sentence))
        parsed.score = parse.trees[rank - 1].score if parse.trees else None
        parsed.proven_optimal, parsed.predictions = parse.proven, parse.predictions
        parsed.rank, parsed._result = rank, result
        yield parsed
