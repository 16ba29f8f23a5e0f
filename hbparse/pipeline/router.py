"""Parsing several languages at once: `-m auto`, and any multilingual model."""

from collections import defaultdict
from collections.abc import Sequence

from hbparse.conll.sentence import Sentence
from hbparse.errors import HbparseError
from hbparse.files import StrPath
from hbparse.languages.table import OTHER_LANGUAGES, checked_code
from hbparse.model.file import load_model
from hbparse.model.model import Model
from hbparse.model.ready import is_by_language, model_path
from hbparse.pipeline.language_models import LanguageModels
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.parsed_batch import ParsedBatch
from hbparse.pipeline.pipeline import Pipeline
from hbparse.pipeline.routed_split import RoutedSplitStage


class Router:
    """As `Pipeline`, but it hands each sentence to its language's."""

    tag_column = None

    def __init__(self, models: LanguageModels, language: str | None = None) -> None:
        self.models, self.model, self._language = models, models.multilingual, language
        self.split = RoutedSplitStage(models, language)

    def __reduce__(self) -> tuple[type["Router"], tuple[LanguageModels, str | None]]:
        return Router, (self.models, self._language)

    def for_options(self, options: ParseOptions) -> "Router":
        if options.language is None:
            return self
        self.in_language(options.language).check(options)
        return Router(self.models, self._code(options.language))

    def in_language(self, name: str | None) -> Pipeline:
        if name is None:
            raise HbparseError("this works in one language at a time; name it with --language")
        return self.models.pipeline(self._code(name))

    def _code(self, name: str) -> str:
        return checked_code(name, [*self.models.priors, OTHER_LANGUAGES])

    def warm_up(self, options: ParseOptions) -> None:
        if self._language:
            self.in_language(self._language).warm_up(options)

    def warn_of_other_language(self, sentences: Sequence[Sentence], options: ParseOptions) -> None:
        """No language is another."""

    def run(self, sentences: Sequence[Sentence], options: ParseOptions) -> ParsedBatch:
        groups, detector = defaultdict(list), self.split.detector()
        for index, sentence in enumerate(sentences):
            told = sentence.language or self.split.recorded_language(sentence)
            groups[language := told or detector.language_of(sentence.text)].append(index)
            detector.expect(language)
        parts = []
        for code, indices in groups.items():
            found = self._run_in(code, [sentences[index] for index in indices], options)
            for parse in found.parses:
                parse.language = code
            parts.append((indices, found))
        return ParsedBatch.interleaved(parts or [([], ParsedBatch.unparsed([], options))])

    def _run_in(self, code: str, sentences: list[Sentence], options: ParseOptions) -> ParsedBatch:
        problems = [sentence.problem for sentence in sentences]
        has_words = any(sentence.words for sentence in sentences)
        is_void = code == OTHER_LANGUAGES and not has_words  # empty, or skipped by its reader
        if has_words:
            try:
                pipeline = self.models.pipeline(code)
            except HbparseError as error:
                problems = [s.problem or str(s.error(str(error))) for s in sentences]
            else:
                pipeline.check(options)
                return pipeline.run(sentences, options)
        if any(problems) and not options.skip_invalid and not is_void:
            raise HbparseError(next(filter(None, problems)))
        return ParsedBatch.unparsed(sentences, options, problems)


def pipeline_of(model: Model | None) -> Pipeline | Router:
    """None stands for the ready models."""
    return Pipeline(model) if model and not model.parts else Router(LanguageModels(model))


def open_model(path: StrPath | None) -> Model | None:
    """By what `-m` takes."""
    return None if is_by_language(path) else load_model(model_path(path))


def open_pipeline(path: StrPath | None) -> Pipeline | Router:
    return pipeline_of(open_model(path))
