"""Searching a stream of parts, on one core or several."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

from hbparse.errors import HbparseError
from hbparse.io.conll.layout import DEPS, HEAD
from hbparse.io.conll.sentence import Sentence
from hbparse.io.formats.failures import Failures
from hbparse.io.formats.stream import LazyParser
from hbparse.pipeline.workers import ordered_map
from hbparse.tools.find.inputs import Trees
from hbparse.tools.find.matcher import Matcher
from hbparse.tools.find.reports import Report

log = logging.getLogger(__name__)
_WORK_THAT_REPAYS = 500_000  # starting other processes


@dataclass
class _Searched:
    pieces: list[Any] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    has_trees: bool = False
    has_names: bool = False  # or they were looked for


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
        has_names, work = False, 0

        def repays_workers(part: Trees) -> bool:
            nonlocal work
            return (work := work + part.work) > _WORK_THAT_REPAYS

        with closing(ordered_map(self._search, parts, jobs, repays_workers)) as results:
            for result in results:
                failures.add(result.problems, result.has_trees)
                has_names |= result.has_names
                yield from result.pieces
        failures.require_output()
        if self.report.needs_names and not has_names:
            log.warning("the input records no names; --entities finds them")

    def _search(self, part: Trees) -> _Searched:
        result, request = _Searched(), self.matcher.request
        parses_bare = bool(part.is_raw or self.parser.model or request.needs_trees)
        given, has_others, known = part.candidates(self.matcher, parses_bare)
        sentences = [s for s in given if s.is_best_ranked]
        # Only parsed files can record names, so in text they are found whenever they are needed.
        finds_names = self.parser.options.entities or (part.is_raw and self.report.needs_names)
        result.has_names = finds_names or (self.report.needs_names and part.has_names)
        if parses_bare and (bare := [i for i, s in enumerate(sentences) if _lacks(s, HEAD)]):
            options = replace(self.parser.options, entities=finds_names and part.is_raw)
            reading = self.parser.reading._replace(options=options)
            parsed = part.parsed([sentences[at] for at in bare], reading)
            for at, sentence in zip(bare, parsed, strict=True):
                sentences[at] = sentence
        if finds_names and not part.is_raw and sentences:
            from hbparse.tools.find.naming import add_names

            add_names(sentences, part.openings(sentences), self.parser.reading)
        if request.needs_deps and (plain := [s for s in sentences if _lacks(s, DEPS)]):
            from hbparse.tools.find.enhancing import add_deps  # most searches need none of that

            add_deps(plain, part.openings(plain), self.parser.reading)
        for sentence in sentences:
            ids = known.get(sentence.line_number)
            if problem := sentence.problem or self._add_matches(sentence, ids, result.pieces):
                result.problems.append(problem)
        result.has_trees = has_others or any(s.words and not s.problem for s in sentences)
        result.pieces = self.report.condensed(result.pieces)
        return result

    def _add_matches(
        self, sentence: Sentence, ids: list[list[int]] | None, pieces: list[Any]
    ) -> str | None:
        """Returns why the sentence was skipped, if it was."""
        try:
            if sentence.words and (matches := self.matcher.matches(sentence, ids)):
                pieces += self.report.render(sentence, matches)
        except HbparseError as error:
            if not self.parser.options.skip_invalid:
                raise
            return str(error)
        return None


def _lacks(sentence: Sentence, column: int) -> bool:
    return bool(sentence.words) and not sentence.fills(column)
