"""Counting matches by `--group-by`, and comparing the counts by `--compare`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from hbparse.errors import HbparseError
from hbparse.io.conll.batch import bounds_of, runs_at
from hbparse.io.conll.sentence import LANGUAGE, Sentence
from hbparse.tools.find.matcher import Found
from hbparse.tools.find.opening import Settings
from hbparse.tools.find.part_matches import PartMatches
from hbparse.tools.find.reports import Report
from hbparse.tools.find.request import Request
from hbparse.tools.findings.keys import Keys, Row, Run, Seen, Values
from hbparse.tools.findings.match_keys import MatchKeys
from hbparse.tools.findings.metadata import metadata_in
from hbparse.tools.findings.runs import runs_in, searched
from hbparse.tools.findings.statistics import log_likelihood, log_ratio, p_value, per_million
from hbparse.tools.findings.subcorpora import Subcorpora, subcorpora_in

_Group = tuple[Values, Values]  # of the keys of documents, and of those of matches


class _Part(NamedTuple):
    seen: Seen
    words: Counter[Values]  # by the values of the documents' keys
    counts: Counter[_Group]


class Groups(Report):
    """A rate is of all the words that have the group's values for the keys of documents."""

    def __init__(self, request: Request, settings: Settings) -> None:
        super().__init__(request)
        self.keys = keys = list(dict.fromkeys(settings["group_by"]))
        self.subcorpora = subcorpora = subcorpora_in(settings)
        self._of_matches = own = MatchKeys(request, self.keys)
        self.needs_names |= own.needs_names
        self.needs_numbers = own.needs_numbers
        self.divides_corpus = bool(others := [key for key in self.keys if key not in own.names])
        if subcorpora:
            if subcorpora.key in keys or MatchKeys(request, [subcorpora.key]).names:
                advice = "a key of documents, such as folder or a field, that --group-by lacks"
                raise HbparseError(f"--compare takes {advice}, not {subcorpora.key!r:.40}")
            others.append(subcorpora.key)
        self._of_documents = Keys(others, metadata_in(settings))
        self._places = [[*own.names, *others].index(key) for key in self.keys]

    def render(self, sentence: Sentence, matches: list[Found]) -> Iterator[_Group]:
        assert sentence.document
        keys, run = self._of_documents, Run(sentence.document, sentence.comment(LANGUAGE))
        values = keys.values_of(run, Seen()) if keys.names else ()
        return ((values, own) for own in self._of_matches.values(sentence, matches))

    def pieces(self, found: PartMatches) -> list[_Part]:
        joined = found.joined if self._of_matches.are_columns else None
        part = _Part(Seen(), Counter(), Counter(() if joined else found.rendered(self.render)))
        keys, own = self._of_documents, searched(found)  # it is known by now what was skipped
        if keys.names or keys.metadata:
            runs, bounds = runs_in(own.text, own.languages if keys.has_language else None)
            values = [keys.values_of(run, part.seen) for run in runs]
        else:
            values, bounds = [()], np.array([0, len(own.text)])
        sizes, sentences = (
            np.diff(bounds_of(own.lengths)[bounds]).tolist(),
            np.diff(bounds).tolist(),
        )
        for each, size, count in zip(values, sizes, sentences, strict=True):
            if size or not count:  # a run that was all skipped is no empty document
                part.words[each] += size
        if joined:
            owners = runs_at(bounds, joined.sentences).tolist()
            columns = [*self._of_matches.columns(own.text.words, joined)]
            of_matches = zip(*columns, strict=True) if columns else repeat(())
            part.counts.update(zip(map(values.__getitem__, owners), of_matches, strict=False))
        return [part]

    def rows(self, parts: Iterable[_Part]) -> list[Row]:
        keys, words, counts = self._of_documents, Counter[Values](), Counter[_Group]()
        for part in parts:
            keys.note(part.seen)
            unified = {values: keys.unified(values) for values in part.words}
            for values, size in part.words.items():
                words[unified[values]] += size
                if self.subcorpora:
                    self.subcorpora.add(values[-1], size)
            for (values, own), count in part.counts.items():
                counts[unified[values], own] += count
        keys.conclude()
        if self.subcorpora:
            return self._compared(self.subcorpora, words, counts)
        return [
            {
                "values": self._in_order(group),
                "count": counts[group],
                "words": words[group[0]],
                "per_million": per_million(counts[group], words[group[0]]),
            }
            for group in self._with_unmatched([group for group, _ in counts.most_common()], words)
        ]

    def _compared(
        self, subcorpora: Subcorpora, words: Counter[Values], counts: Counter[_Group]
    ) -> list[Row]:
        names = subcorpora.chosen
        sizes = defaultdict[Values, Counter[str]](Counter)
        found = defaultdict[_Group, Counter[str]](Counter)
        for values, size in words.items():
            if (name := subcorpora.name_of(values[-1])) in names:
                sizes[values[:-1]][name] += size
        for (values, own), count in counts.items():
            if (name := subcorpora.name_of(values[-1])) in names:
                found[values[:-1], own][name] += count
        rows = [
            {"values": self._in_order(group)} | _keyness(names, found[group], sizes[group[0]])
            for group in self._with_unmatched([*found], sizes)
        ]
        return sorted(rows, key=lambda row: -(row["log_likelihood"] or 0))

    def _with_unmatched(self, groups: list[_Group], documents: Iterable[Values]) -> list[_Group]:
        """Documents with no match are one group, which has no values for the keys of matches."""
        matched, nothing = {values for values, _ in groups}, (None,) * len(self._of_matches.names)
        if nothing and not self.divides_corpus:
            return groups
        return groups + [(values, nothing) for values in documents if values not in matched]

    def _in_order(self, group: _Group) -> list[Any]:
        values = group[1] + group[0]
        return [values[place] for place in self._places]


def _keyness(names: tuple[str, str], counts: Counter[str], words: Counter[str]) -> Row:
    first, second = names
    found, sizes = (counts[first], counts[second]), (words[first], words[second])
    score = log_likelihood(found, sizes) if all(sizes) else None
    return {
        "counts": dict(zip(names, found, strict=True)),
        "words": dict(zip(names, sizes, strict=True)),
        "per_million": dict(zip(names, map(per_million, found, sizes), strict=True)),
        "log_likelihood": score,
        "p": None if score is None else p_value(score),
        "log_ratio": None if score is None else log_ratio(found, sizes),
    }
