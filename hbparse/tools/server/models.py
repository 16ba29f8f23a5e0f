"""The models that a server offers, and their names. A request can only choose among them."""

import re
from collections.abc import Sequence

from hbparse.errors import HbparseError
from hbparse.languages.table import language_named
from hbparse.network.model.ready import BY_LANGUAGE, MULTILINGUAL, has_multilingual, ready_facts
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.warm_up import compile_parsing
from hbparse.tools.server.served import Served

_LONGEST_NAME = 255
# As in UDPipe's names, such as english-ewt-ud-2.15-241121 and en_ewt-ud-2.15.
_RELEASE = re.compile(r"-ud(-[0-9.]+){0,2}$")
_LANGUAGE_AND_TREEBANK = re.compile(r"([a-z]{2,3}(?=_)|[^-]+)(?:[-_]([a-z0-9]+))?")


class Models:
    def __init__(self, paths: Sequence[str]) -> None:
        self.all = [Served(path) for path in paths] or _ready_models()
        if len({served.name for served in self.all}) < len(self.all):
            raise HbparseError("models are known by their files' names, so those must differ")
        compile_parsing()  # or the first request for another decoder would hold up all others

    def load(self, name: str, language: str | None) -> ModelStages:
        """For a worker process, which may wait."""
        return next(served for served in self.all if served.name == name).load(language)

    def chosen(self, name: str | None, language: str | None) -> tuple[Served, str | None]:
        """Also the language's code, if the request gives or implies one."""
        served, implied = self._named(name) if name else (self._default(language), None)
        language = language or (implied if served.pipeline.models.are_several else None)
        return served, served.pipeline.models.code(language) if language else None

    def _default(self, language: str | None) -> Served:
        first = self.all[0]
        if not language or first.name == BY_LANGUAGE:
            return first
        speakers = self._speakers(language_named(language).code)
        return next(iter(speakers or self._called(BY_LANGUAGE)), first)

    def _named(self, name: str) -> tuple[Served, str | None]:
        """By its name, the first parts of that, or as UDPipe would."""
        stem = _RELEASE.sub("", name[:_LONGEST_NAME])
        if found := self._called(name) or self._called(stem):
            return found[0], None
        if parts := _LANGUAGE_AND_TREEBANK.fullmatch(stem.lower()):
            code = language_named(parts[1]).code
            if served := self._by_treebank(code, parts[2], takes_any=stem != name):
                return served, code
        names = ", ".join(served.name for served in self.all)
        raise HbparseError(f"there is no model {name!r:.60}; this server has {names}")

    def _called(self, name: str) -> list[Served]:
        found = [served for served in self.all if served.name == name]
        found += [served for served in self.all if served.name.startswith(f"{name}-")]
        return found + [served for served in self.all if served.languages == [name]]

    def _speakers(self, code: str) -> list[Served]:
        """The language's own models come first."""
        found = [s for s in self.all if code in (language_named(x).code for x in s.languages)]
        return sorted(found, key=lambda served: len(served.languages))

    def _by_treebank(self, code: str, treebank: str | None, takes_any: bool) -> Served | None:
        """The language's first that was trained on the treebank. With `takes_any`, one of its own
        that was not comes before a multilingual one."""
        speakers = self._speakers(code)
        if takes_any:
            speakers = [served for served in speakers if len(served.languages) == 1] or speakers
        for served in speakers:
            model = served.pipeline.model
            if not treebank or (model and f"_{treebank}-" in model.provenance.treebank):
                return served
        return speakers[0] if speakers and takes_any else None


def _ready_models() -> list[Served]:
    named = [
        Served(str(facts.path), facts.languages)
        for facts in ready_facts()
        if facts.name != MULTILINGUAL or has_multilingual()
    ]
    return [Served(BY_LANGUAGE), *named]
