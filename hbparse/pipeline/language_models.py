"""A pipeline for each language, made when a document first needs it."""

from collections import deque
from collections.abc import Iterable
from functools import cached_property

from hbparse.errors import HbparseError
from hbparse.languages.detection import detect
from hbparse.languages.table import DEFAULT_LANGUAGE, OTHER_LANGUAGES, language_named
from hbparse.model.file import load_model
from hbparse.model.model import Model
from hbparse.model.multilingual import in_language
from hbparse.model.ready import (
    MULTILINGUAL,
    bundled_models,
    has_multilingual,
    ready_facts,
    ready_name,
    remedy_for,
)
from hbparse.pipeline.pipeline import Pipeline

# How many times likelier than any other these are taken to be. They decide for short texts.
_DEFAULT_PRIOR, _OWN_MODEL_PRIOR, _LEARNED_PRIOR = 30, 10, 3
_RECENT_DOCUMENTS, _RECENT_PRIOR = 10, 10  # which each of them adds to its language's


class LanguageModels:
    def __init__(self, multilingual: Model | None) -> None:
        """With None, they are the ready models."""
        self.multilingual = multilingual
        self._pipelines: dict[str, Pipeline] = {}

    def __reduce__(self) -> tuple[type["LanguageModels"], tuple[Model | None]]:
        return LanguageModels, (self.multilingual,)

    def pipeline(self, code: str) -> Pipeline:
        if code not in self._pipelines:
            self._pipelines[code] = Pipeline(self._model(code))
        return self._pipelines[code]

    def detect(self, text: str, recent: Iterable[str] = ()) -> str:
        """`recent` has the languages of the documents just before."""
        priors = dict(self.priors)
        for code in recent:
            priors[code] = priors.get(code, 1) + _RECENT_PRIOR
        return detect(text, priors)

    @cached_property
    def priors(self) -> dict[str, float]:
        """By the languages that the models have learned."""
        if self.multilingual:
            priors = dict.fromkeys(self.multilingual.languages, float(_OWN_MODEL_PRIOR))
        else:
            codes = sorted({code for facts in ready_facts() for code in facts.languages})
            priors = {c: _OWN_MODEL_PRIOR if ready_name(c) else _LEARNED_PRIOR for c in codes}
        return priors | ({DEFAULT_LANGUAGE: _DEFAULT_PRIOR} if DEFAULT_LANGUAGE in priors else {})

    def _model(self, code: str) -> Model:
        if self.multilingual:
            return in_language(self.multilingual, code)
        if name := ready_name(code):
            return load_model(bundled_models()[name])
        if not has_multilingual():
            cause = f"there is no model here for {language_named(code).name}"
            raise HbparseError(f"{cause}; {remedy_for(code)}")
        return in_language(self._ready_multilingual, code)

    @cached_property
    def _ready_multilingual(self) -> Model:
        return load_model(bundled_models()[MULTILINGUAL])


class Detector:
    """For one run. A text too short to be clear leans towards the languages of those before it."""

    def __init__(self, models: LanguageModels, given: str | None = None) -> None:
        self._models, self._given = models, given
        self._recent: deque[str] = deque(maxlen=_RECENT_DOCUMENTS)

    def language_of(self, text: str) -> str:
        if self._given or not text or text.isspace():
            return self._given or OTHER_LANGUAGES
        self._recent.append(language := self._models.detect(text, self._recent))
        return language

    def expect(self, language: str) -> None:
        """When the next text probably belongs to the same document."""
        self._recent.extend([language] * _RECENT_DOCUMENTS)
