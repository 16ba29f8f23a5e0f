"""Searching a stream of parts, on one core or several."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from hbparse.errors import HbparseError
from hbparse.io.conll.layout import DEPS, HEAD
from hbparse.io.conll.sentence import Sentence
from hbparse.io.formats.failures import Failures
from hbparse.io.formats.stream import LazyParser
from hbparse.pipeline.workers import ordered_map
from hbparse.tools.find.inputs import Trees, with_trees
from hbparse.tools.find.matcher import Matcher
from hbparse.tools.find.reports import Report


@dataclass
class _Searched:
    pieces: list[Any] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    has_trees: bool = False


@dataclass
class Search:
    matcher: Matcher
    report: Report
    parser: LazyParser

    def run(self, parts: Iterable[Trees], jobs: int | None, failures: Failures) -> Iterator[str]:
        """The report's text."""
        return self.report.text(self._pieces(parts, jobs, failures))

    def _pieces(
        self, parts: Iterable[Trees], jobs: int | None, failures: Failures
    ) -> Iterator[Any]:
        with closing(ordered_map(self._search, parts, jobs)) as results:
            for result in results:
                failures.add(result.problems, result.has_trees)
                yield from result.pieces
        failures.require_output()

    def _search(self, part: Trees) -> _Searched:
        result = _Searched()
        sentences = [s for s in part.sentences() if s.is_best_ranked]
        if part.is_raw or self.parser.model or self.matcher.request.needs_trees:
            bare = [at for at, s in enumerate(sentences) if s.words and not s.fills(HEAD)]
            given = [sentences[at] for at in bare]
            parsed = with_trees(given, self.parser, part.is_raw) if bare else []
            for at, sentence in zip(bare, parsed, strict=True):
                sentences[at] = sentence
        needs_deps = self.matcher.request.needs_deps
        if plain := [s for s in sentences if needs_deps and s.words and not s.fills(DEPS)]:
            from hbparse.tools.find.enhancing import add_deps  # most searches need none of that

            add_deps(plain, self.parser.reading)
        for sentence in sentences:
            if problem := sentence.problem or self._add_matches(sentence, result.pieces):
                result.problems.append(problem)
        result.has_trees = any(s.words and not s.problem for s in sentences)
        result.pieces = self.report.condensed(result.pieces)
        return result

    def _add_matches(self, sentence: Sentence, pieces: list[Any]) -> str | None:
        """Returns why the sentence was skipped, if it was."""
        try:
            if sentence.words and (matches := self.matcher.matches(sentence)):
                pieces += self.report.render(sentence, matches)
        except HbparseError as error:
            if not self.parser.options.skip_invalid:
                raise
            return str(error)
        return None
