"""The models that a server offers. A request can only choose among them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from hbparse.errors import HbparseError
from hbparse.languages.table import language_named
from hbparse.network.model.ready import (
    BY_LANGUAGE,
    MULTILINGUAL,
    has_multilingual,
    is_by_language,
    model_path,
    ready_facts,
)
from hbparse.pipeline.documents_to_trees import Pipeline, open_pipeline
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.pipeline.split_stage import SplitStage
from hbparse.pipeline.warm_up import compile_parsing

_LONGEST_NAME = 255
# As in UDPipe's names, such as english-ewt-ud-2.15-241121 and en_ewt-ud-2.15.
_RELEASE = re.compile(r"-ud(-[0-9.]+){0,2}$")
_LANGUAGE_AND_TREEBANK = re.compile(r"([a-z]{2,3}(?=_)|[^-]+)(?:[-_]([a-z0-9]+))?")
_ALL_PARTS = ["tokenizer", "tagger", "parser"]


class Served:
    def __init__(self, path: str | None, languages: Sequence[str] | None = None) -> None:
        """A ready model whose `languages` are given is loaded only when a request needs it."""
        self._path, self.is_loaded = path, False
        self.name = BY_LANGUAGE if is_by_language(path) else _name_of(path)
        self.languages, self.parts = languages or [], _ALL_PARTS
        if languages is None and (model := self.pipeline.model):
            self.languages = model.languages
        if languages is None and not self.pipeline.models.are_several:
            pipeline = self.pipeline.in_language(None)
            self.parts = parts_of(pipeline)
            list(generic_split(pipeline).string("So that the first request does not wait."))
            pipeline.warm_up(ParseOptions())

    @cached_property
    def pipeline(self) -> Pipeline:
        pipeline, self.is_loaded = open_pipeline(self._path), True
        return pipeline


class Choice(NamedTuple):
    """A served model, in the language of one request."""

    name: str
    pipeline: ModelStages
    language: str | None  # as `ParseOptions` takes it
    is_among_several: bool


def parts_of(pipeline: ModelStages) -> list[str]:
    has = pipeline.split.takes_text, bool(pipeline.model.targets.classes), True
    return [part for part, is_there in zip(_ALL_PARTS, has, strict=True) if is_there]


@lru_cache
def generic_split(pipeline: ModelStages) -> SplitStage:
    own = pipeline.split
    return own if own.takes_text else SplitStage(replace(pipeline.model, language="en"))


class Models:
    def __init__(self, paths: Sequence[str]) -> None:
        self.all = [Served(path) for path in paths] or _ready_models()
        if len({served.name for served in self.all}) < len(self.all):
            raise HbparseError("models are known by their files' names, so those must differ")
        compile_parsing()  # or the first request for another decoder would hold up all others

    def pipeline(self, name: str, language: str | None) -> ModelStages:
        """That of a `Choice`."""
        return next(s for s in self.all if s.name == name).pipeline.in_language(language)

    def chosen(self, name: str | None, language: str | None, sample: Callable[[], str]) -> Choice:
        """A request is one document, whose language the `sample` of its text may have to tell."""
        served, implied = self._named(name)
        pipeline = served.pipeline
        if pipeline.models.are_several:
            language = language or implied or pipeline.models.chooser.of_text(sample(), None)
        one = pipeline.in_language(language)
        return Choice(
            served.name, one, language and one.model.language, pipeline.models.are_several
        )

    def _named(self, name: str | None) -> tuple[Served, str | None]:
        """By its name, the first parts of that, or as UDPipe would; by default, the first. Also
        the language that the name implies."""
        if not name:
            return self.all[0], None
        stem = _RELEASE.sub("", name[:_LONGEST_NAME])
        if found := self._called(name) or self._called(stem):
            return found[0], None
        if parts := _LANGUAGE_AND_TREEBANK.fullmatch(stem.lower()):
            code = language_named(parts[1]).code
            if found := self._by_treebank(code, parts[2], takes_any=stem != name):
                return found[0], code
        names = ", ".join(served.name for served in self.all)
        raise HbparseError(f"there is no model {name!r:.60}; this server has {names}")

    def _called(self, name: str) -> list[Served]:
        found = [served for served in self.all if served.name == name]
        found += [served for served in self.all if served.name.startswith(f"{name}-")]
        return found + [served for served in self.all if served.languages == [name]]

    def _by_treebank(self, code: str, treebank: str | None, takes_any: bool) -> list[Served]:
        """The first of the language that was trained on the treebank; with `takes_any`, any."""
        speakers = [s for s in self.all if code in (language_named(x).code for x in s.languages)]
        speakers.sort(key=lambda served: len(served.languages))
        for served in speakers:
            if not treebank or (takes_any and not served.is_loaded):
                return [served]
            model = served.pipeline.model
            if model and f"_{treebank}-" in model.provenance.treebank:
                return [served]
        return speakers * takes_any


def _name_of(path: str | None) -> str:
    return Path(model_path(path)).name.removesuffix(".model")


def _ready_models() -> list[Served]:
    default = Served("english")
    others = [
        Served(facts.name, facts.languages)
        for facts in ready_facts()
        if facts.name != default.name and (facts.name != MULTILINGUAL or has_multilingual())
    ]
    return [default, *others, Served(BY_LANGUAGE, [])]
