"""Warning, once, of text that is clearly not in the model's language.

The detector is slow to load, so it is asked only about passages with few of the model's words.
"""

import logging
from collections.abc import Iterator, Sequence
from functools import cached_property

from hbparse.io.conll.layout import FORM
from hbparse.io.conll.sentence import Sentence
from hbparse.languages.detection import likelihoods
from hbparse.languages.table import exact_language, language_named
from hbparse.network.model.model import Model
from hbparse.network.model.ready import remedy_for

log = logging.getLogger(__name__)
_PASSAGES, _PASSAGE_WORDS = 8, 60  # looked at in each batch
_COMMON_WORDS = 5_000
# Of the letters in words without a capital, since names say nothing:
_FEWEST_LETTERS, _USUALLY_COMMON, _USUALLY_KNOWN = 12, 0.35, 0.7
_CLEAR_ODDS, _CLEAR_PROBABILITY = 1_000, 0.5  # of the other language


class LanguageWarning:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._language = exact_language(language_named(model.language).code)

    def consider(self, sentences: Sequence[Sentence]) -> None:
        if self._language and (message := self.message(sentences)):
            log.warning("%s", message)
            self._language = None

    def message(self, sentences: Sequence[Sentence]) -> str | None:
        strange = filter(self._is_strange, _passages(sentences))
        return next(filter(None, map(self._message_on, strange)), None)

    @cached_property
    def _common(self) -> frozenset[str]:
        return frozenset(self._model.vocabularies.words[:_COMMON_WORDS])

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self._model.vocabularies.words)

    def _is_strange(self, passage: Sequence[Sentence]) -> bool:
        forms = (word[FORM] for sentence in passage for word in sentence.words)
        plain = [form for form in forms if form[:1].isalpha() and not form[0].isupper()]
        letters = sum(map(len, plain))

        def share_in(words: frozenset[str]) -> float:
            return sum(len(form) for form in plain if form in words) / letters

        return (
            letters >= _FEWEST_LETTERS
            and share_in(self._common) < _USUALLY_COMMON
            and share_in(self._known) < _USUALLY_KNOWN
        )

    def _message_on(self, passage: Sequence[Sentence]) -> str | None:
        own, found = self._language, likelihoods(" ".join(s.text for s in passage))
        best = max(found, key=found.__getitem__)
        if not own or found[best] < max(_CLEAR_PROBABILITY, _CLEAR_ODDS * found.get(own.code, 1)):
            return None
        name, remedy = language_named(best).name, remedy_for(best)
        cause = f"this looks like {name}, but the model is for {own.name}; {remedy}"
        return str(passage[0].error(cause))


def _passages(sentences: Sequence[Sentence]) -> Iterator[Sequence[Sentence]]:
    """Spread over the batch. A short one counts only if it is the whole batch."""
    end = 0
    for number in range(_PASSAGES):
        start = end = max(end, number * len(sentences) // _PASSAGES)
        words = 0
        while end < len(sentences) and words < _PASSAGE_WORDS:
            words, end = words + len(sentences[end].words), end + 1
        if words >= _PASSAGE_WORDS or (words and not start):
            yield sentences[start:end]
