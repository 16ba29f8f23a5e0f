"""Which of a treebank's lemmas to trust, and which of its edit scripts other forms may use."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple
from unicodedata import normalize

from hbparse.io.conll.layout import BLANK, DEPREL, FEATS, FORM, HEAD, LEMMA, UPOS, XPOS
from hbparse.io.conll.sentence import TYPO, Sentence, base_label, is_blank
from hbparse.network.model.edit_scripts import Script, folded, read_script, script_between
from hbparse.network.model.spelling import normalised
from hbparse.network.model.targets import Targets, lemma_key

UNINFLECTED, INFLECTED = 0.85, 0.3  # rates of unchanged words, beyond which tags tell
_NOT_A_WORD = re.compile(r"[@/_]|\w\.\w\w")
_NONSTANDARD = ("Typo=", "Abbr=", "Style=")
_LEAST_LIKENESS = 0.5  # of a form and a lemma that are near each other
_LONGEST_COMPARED = 60  # characters; comparing is quadratic
_MOST_GROWTH = 3  # characters by which a lemma that nothing else supports may outgrow its form


class _Use(NamedTuple):
    form: str  # folded
    upos: str
    lemma: str
    tags: str  # a `tags_key`
    is_typo: bool
    is_standard: bool
    is_fragment: bool  # the first part of a broken word, which carries the lemma of the whole

    @property
    def pair(self) -> tuple[str, str]:
        return lemma_key(self.form, self.upos), self.lemma


@lru_cache(maxsize=10_000)
def tags_key(upos: str, xpos: str, features: str) -> str:
    kept = [part for part in features.split("|") if not part.startswith(_NONSTANDARD)]
    return "\t".join([upos or BLANK, xpos or BLANK, "|".join(kept) or BLANK])


def with_seen_lemmas(targets: Targets, sentences: Sequence[Sentence]) -> Targets:
    """Add what these sentences show. `targets` already has their scripts among its classes."""
    uses = Counter(use for sentence in sentences for use in _uses(sentence))
    if not uses:
        return targets
    old = [(key, lemma) for key, lemmas in targets.lemmas.items() for lemma in lemmas]
    rates = _unchanged_rates(uses) | targets.unchanged_rates
    judge = _Judge(uses, old, _unchanged_rates(uses, changed_left_out=1) | targets.unchanged_rates)
    counts = Counter[tuple[str, str]]()
    for use, count in uses.items():
        counts[use.pair] += count * judge.trusts(use)
    lemmas = defaultdict(list)
    for key, lemma in dict.fromkeys([*old, *(pair for pair, _ in (+counts).most_common())]):
        lemmas[key].append(lemma)
    unusual = {use.pair for use in uses} - {use.pair for use in uses if use.is_standard}
    owners = _script_owners(targets, lemmas, unusual)
    return replace(targets, lemmas=dict(lemmas), unchanged_rates=rates, script_owners=owners)


def _uses(sentence: Sentence) -> Iterable[_Use]:
    broken = {word[HEAD] for word in sentence.words if base_label(word[DEPREL]) == "goeswith"}
    for number, word in enumerate(sentence.words, 1):
        if word[FORM] and not is_blank(word[LEMMA]):
            tags, features = tags_key(word[UPOS], word[XPOS], word[FEATS]), word[FEATS]
            is_standard = not any(mark in features for mark in _NONSTANDARD)
            form, marks = folded(normalised(word[FORM])), (TYPO in features, is_standard)
            yield _Use(form, word[UPOS], word[LEMMA], tags, *marks, str(number) in broken)


def _unchanged_rates(uses: Iterable[_Use], changed_left_out: int = 0) -> dict[str, float]:
    """Smoothed, so that a few words decide nothing. A word on trial is no evidence for itself."""
    unchanged = defaultdict(list)
    for use in uses:
        if use.is_standard and not use.is_fragment:
            unchanged[use.tags].append(use.form == folded(use.lemma))
    return {
        tags: round((sum(of) + 0.5) / (max(sum(of), len(of) - changed_left_out) + 1), 2)
        for tags, of in unchanged.items()
    }


class _Judge:
    """Tells irregular forms from slips, among the pairs that were seen too seldom to be sure."""

    def __init__(
        self, uses: Counter[_Use], old: list[tuple[str, str]], rates: dict[str, float]
    ) -> None:
        self._rates, self._counts = rates, Counter[tuple[str, str]]()
        self._readings = defaultdict[tuple[str, str], Counter[str]](Counter)  # by form and tags
        for use, count in uses.items():
            self._counts[use.pair] += count * (not use.is_fragment)
            self._readings[use.form, use.tags][use.lemma] += count
        pairs = {(use.form, folded(use.lemma)) for use in uses if not use.is_fragment}
        self._edits = Counter(starmap(_edit_between, pairs))
        self._words = {use.form for use in uses if not use.is_typo}
        self._forms = defaultdict[str, set[str]](set)  # by lemma
        for key, lemma in [*old, *self._counts]:
            self._forms[lemma].add(key.partition("\t")[0])

    def trusts(self, use: _Use) -> bool:
        if use.is_fragment:
            return use.form == folded(use.lemma)
        if use.form == folded(use.lemma) or _letters(use.form) == _letters(use.lemma) != "":
            return True
        if _NOT_A_WORD.search(use.lemma) and not self.is_plausible(*use.pair):
            return False  # however often, since a signature is repeated with its slip
        if self._counts[use.pair] > (2 if len(use.form) == 1 else 1):  # a letter has many senses
            return True
        if use.is_typo:  # worth mending only where the form cannot be a word or a name
            is_nonword = use.form not in self._words and use.upos != "PROPN"
            return is_nonword and self.is_plausible(*use.pair)
        if not use.is_standard:  # its annotator meant the abbreviation or the slang
            return len(use.form) > 1
        if max(self._readings[use.form, use.tags].values()) > self._counts[use.pair]:
            return False
        if self._rates.get(use.tags, 0) > UNINFLECTED:  # so a difference needs a reason
            is_regular = self._edits[_edit_between(use.form, use.lemma)] > 1
            return (is_regular and _is_near(use.form, use.lemma)) or _is_contraction(
                use.form, use.lemma
            )
        return self.is_plausible(*use.pair)

    def is_plausible(self, key: str, lemma: str) -> bool:
        form = key.partition("\t")[0]
        fits = len(lemma) <= len(form) + _MOST_GROWTH or _may_lengthen(form, lemma)
        is_related = form[:1] == folded(lemma[:1]) or _is_near(form, lemma)
        return (fits and is_related) or self._has_other_forms(form, lemma)

    def _has_other_forms(self, form: str, lemma: str) -> bool:
        return len(self._forms[lemma]) > (form in self._forms[lemma])


def _letters(text: str) -> str:
    """Without accents or punctuation."""
    return "".join(filter(str.isalnum, normalize("NFD", folded(text[:_LONGEST_COMPARED]))))


def _is_contraction(form: str, lemma: str) -> bool:
    """As `Dr` is of `Doctor`."""
    ends_alike = (form[0], form[-1]) == (folded(lemma[0]), lemma[-1])
    return 1 < len(form) <= 3 and ends_alike and _may_lengthen(form, lemma)


def _may_lengthen(form: str, lemma: str) -> bool:
    """A long lemma that starts with its whole form is more often a full name or an address."""
    return lemma.isalpha() and not folded(lemma).startswith(form)


def _is_near(form: str, lemma: str) -> bool:
    texts = form[:_LONGEST_COMPARED], folded(lemma[:_LONGEST_COMPARED])
    return SequenceMatcher(None, *texts, autojunk=False).ratio() > _LEAST_LIKENESS


def _script_owners(
    targets: Targets, lemmas: dict[str, list[str]], unusual: set[tuple[str, str]]
) -> dict[str, list[str]]:
    """An edit is general if a standard form shows it keeping more than it adds, and more than a
    letter or two; or if two such forms show it with different stems."""
    forms, stems = defaultdict[Script, set[str]](set), defaultdict[Script, set[str]](set)
    for key, found in lemmas.items():
        form = key.partition("\t")[0]
        for lemma in found:
            edit = _edit_between(form, lemma)
            forms[edit].add(form)
            stem = form[len(edit.cut_start) : len(form) - len(edit.cut_end)]
            if stem and (key, lemma) not in unusual:
                stems[edit].add(stem)

    def is_general(edit: Script) -> bool:
        changes_ending = edit.cut_end and not edit.cut_start + edit.add_start
        too_short = max(len(edit.add_start + edit.add_end), 1 if changes_ending else 2)
        is_supported = len(stems[edit]) > 1 or any(len(stem) > too_short for stem in stems[edit])
        return is_supported or not any(edit)

    edits = {script: _edit(script) for script in targets.classes.get("lemma", [])}
    return {script: sorted(forms[edit]) for script, edit in edits.items() if not is_general(edit)}


def _edit_between(form: str, lemma: str) -> Script:
    return _edit(script_between(form, folded(lemma)))


def _edit(script: str) -> Script:
    """Whatever the case."""
    return Script("", *map(folded, read_script(script)[1:]))
