"""A pipeline for each language, made when a document first needs it."""

from functools import cached_property

from hbparse.errors import HbparseError
from hbparse.languages.detection import detect
from hbparse.languages.table import DEFAULT_LANGUAGE, language_named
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
_DEFAULT_PRIOR, _OWN_MODEL_PRIOR, _LEARNED_PRIOR, _PREVIOUS_PRIOR = 30, 10, 3, 100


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

    def detect(self, text: str, previous: str | None = None) -> str:
        """`previous` is the language of the text just before, if they may belong together."""
        return detect(text, self.priors | {previous: _PREVIOUS_PRIOR} if previous else self.priors)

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
