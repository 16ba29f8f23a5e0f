"""`nlp.add_pipe("hbparse")`. spaCy imports this with every pipeline, so heavy imports wait."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch, registry

if TYPE_CHECKING:
    from hbparse.pipeline.parse_options import ParseOptions
    from hbparse.pipeline.pipeline import Pipeline

_FILE_NAME = "parser.model"
_SEVERAL_LANGUAGES = ("xx", "mul")
_ASSIGNED = ["pos", "tag", "lemma", "morph", "head", "dep", "is_sent_start"]
_SCORERS = {
    "upos": "morphologizer",
    "feats": "morphologizer",
    "xpos": "tagger",
    "lemma": "lemmatizer",
}

# Takes the component's name, the component, the documents that failed, and the error.
ErrorHandler = Callable[[str, "Component", list[Doc], Exception], object]

# The sentences that `skip_invalid` left unparsed: each one's `start` and `end` token, and `error`.
Doc.set_extension("hbparse_errors", default=(), force=True)
Doc.set_extension("hbparse_language", default=None, force=True)  # where it is chosen among several


@Language.factory(
    "hbparse",
    default_config={"model": None, "options": {}},
    assigns=[*(f"token.{name}" for name in _ASSIGNED), "doc.sents"],
)
def make_component(
    nlp: Language, name: str, model: str | None, options: dict[str, Any]
) -> "Component":
    from hbparse.tools.spacy.extensions import add_extensions
    from hbparse.tools.spacy.noun_chunks import add_to_vocab

    add_to_vocab(nlp.vocab)
    add_extensions()  # not on import, which would take the names from programs that do not use us
    return Component(name, model, options, nlp.lang, nlp.default_error_handler)


class Component:
    """The model is opened on first use, so that a saved pipeline needs only its own copy."""

    def __init__(
        self,
        name: str,
        model: str | None,
        options: dict[str, Any],
        language: str | None,
        error_handler: ErrorHandler,
    ) -> None:
        """`language` is the spaCy pipeline's. It chooses the model, if nothing else does."""
        from hbparse.pipeline.parse_options import ParseOptions

        self.name, self._error_handler = name, error_handler
        self._model, self._options = model, ParseOptions.from_keywords(options)
        self._language = None if language in _SEVERAL_LANGUAGES else language

    def __call__(self, doc: Doc) -> Doc:
        """Raises any error: here it is spaCy that calls the handler."""
        self._pipeline.check(self._settings)
        return self._annotated([doc])[0]

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        self._pipeline.check(self._settings)
        for batch in minibatch(docs, batch_size):
            yield from self._handling_errors(batch)

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self._error_handler

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """By the scorers of spaCy's own components, for whatever the model predicts."""
        model = self._pipeline.model
        names = set(map(_SCORERS.get, model.targets.classes if model else _SCORERS))
        examples, scores = list(examples), {}
        for name in ["parser", *sorted(filter(None, names)), *["ner"] * self._options.entities]:
            scores.update(registry.scorers.get(f"spacy.{name}_scorer.v1")()(examples, **settings))
        return scores

    def to_bytes(self, exclude: Iterable[str] = ()) -> bytes:
        from hbparse.network.model.file import model_bytes

        return model_bytes(self._pipeline.model) if self._pipeline.model else b""

    def from_bytes(self, data: bytes, exclude: Iterable[str] = ()) -> Self:
        with TemporaryDirectory() as folder:
            if data:
                Path(folder, _FILE_NAME).write_bytes(data)
            return self.from_disk(folder)

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        from hbparse.network.model.file import save_model

        Path(path).mkdir(parents=True, exist_ok=True)
        if self._pipeline.model:
            save_model(self._pipeline.model, Path(path, _FILE_NAME))

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> Self:
        from hbparse.network.model.ready import is_by_language

        if Path(path, _FILE_NAME).exists() or not is_by_language(self._model):
            self._pipeline = _opened(Path(path, _FILE_NAME))
        return self

    def _annotated(self, docs: list[Doc]) -> list[Doc]:
        from hbparse.tools.spacy.docs import annotate

        annotate(self._pipeline, docs, self._settings)
        return docs

    def _handling_errors(self, docs: list[Doc]) -> list[Doc]:
        """A batch that fails is halved, so that the handler gets a bad document alone. If the
        handler returns, that document is left out, as by spaCy's own components."""
        try:
            return self._annotated(docs)
        except Exception as error:
            if len(docs) == 1:
                self._error_handler(self.name, self, docs, error)
                return []
        half = len(docs) // 2
        return self._handling_errors(docs[:half]) + self._handling_errors(docs[half:])

    @cached_property
    def _pipeline(self) -> "Pipeline":
        from hbparse.languages.table import language_named
        from hbparse.network.model.ready import facts_by_language

        if self._model is None and (language := self._options.language or self._language):
            facts = facts_by_language().get(language_named(language).code)
            if facts and len(facts.languages) == 1:
                return _opened(facts.path)
        return _opened(self._model)

    @property
    def _settings(self) -> "ParseOptions":
        """A language that has no model of its own is asked of the ready ones together."""
        if self._model or self._pipeline.model or self._options.language:
            return self._options
        return replace(self._options, language=self._language)


def _opened(model: str | Path | None) -> "Pipeline":
    from hbparse.pipeline.pipeline import open_pipeline

    return open_pipeline(model)
