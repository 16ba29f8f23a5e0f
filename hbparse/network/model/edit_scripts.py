"""Lemmas as classes: how to recase a form, and what to cut and add at each end (Straka 2018).

A script names the letters that it cuts, not just their number, so few scripts fit any one form.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

_LONGEST_ALIGNED = 60  # characters; aligning is quadratic


def folded(form: str) -> str:
    """In lower case, at the same length."""
    return form.replace("İ", "i").lower()


_CASINGS: dict[str, Callable[[str], str]] = {
    "lower": folded,
    "keep": str,
    "title": lambda stem: stem[:1].upper() + folded(stem[1:]),
    "upper": str.upper,
}


class Script(NamedTuple):
    casing: str  # of what is left of the form
    cut_start: str
    add_start: str
    cut_end: str
    add_end: str

    def apply(self, form: str) -> str:
        stem = form[len(self.cut_start) : len(form) - len(self.cut_end)]
        return self.add_start + _CASINGS[self.casing](stem) + self.add_end


@lru_cache(maxsize=100_000)
def script_between(form: str, lemma: str) -> str:
    """The script's fields, with tabs between them."""
    source, target = folded(form), folded(lemma)
    at = to = size = 0
    if source == target:
        size = len(source)
    elif max(len(source), len(target)) <= _LONGEST_ALIGNED:
        at, to, size = SequenceMatcher(None, source, target, False).find_longest_match()
    for casing in _CASINGS if size else ():
        script = Script(casing, source[:at], lemma[:to], source[at + size :], lemma[to + size :])
        if script.apply(form) == lemma:
            return "\t".join(script)
    return "\t".join(Script("lower", "", "", source, lemma))


def read_script(text: str) -> Script:
    """A ValueError if `script_between` could not have made it."""
    fields = text.split("\t")
    if len(fields) != len(Script._fields) or fields[0] not in _CASINGS:
        raise ValueError(f"{text!r} is not an edit script")
    return Script(*fields)


class ScriptIndex:
    def __init__(self, texts: Sequence[str], owners: Mapping[str, list[str]] | None = None) -> None:
        """A script that has `owners` is for those folded forms alone."""
        self.scripts, owners = list(map(read_script, texts)), owners or {}
        self._by_owner: dict[str, list[int]] = defaultdict(list)
        # By what they cut at the end, and then at the start. Each shorter cut has an entry too.
        self._by_cuts: dict[str, dict[str, list[int]]] = {}
        for number, (text, script) in enumerate(zip(texts, self.scripts, strict=True)):
            if text not in owners:
                for size in range(len(script.cut_end) + 1):
                    by_start = self._by_cuts.setdefault(script.cut_end[-size:] if size else "", {})
                for size in range(len(script.cut_start) + 1):
                    numbers = by_start.setdefault(script.cut_start[:size], [])
                numbers.append(number)
            for form in owners.get(text, ()):
                self._by_owner[form].append(number)

    def fitting(self, form: str) -> list[int]:
        """The scripts that leave some of the form, or replace the whole of this very form."""
        source, found = folded(form), list[int]()
        for end in range(len(source), -1, -1):
            if (by_start := self._by_cuts.get(source[end:])) is None:
                break
            for start in range(end or 1):
                if (numbers := by_start.get(source[:start])) is None:
                    break
                found += numbers
        return found + self._by_owner.get(source, [])
