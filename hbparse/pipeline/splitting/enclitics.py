"""Pronouns that are written onto a verb, as in Spanish `dámelo`, judged by the model's lexicon.

From a treebank's few examples, the network misses a sixth of them, and cuts names such as `Louise`.
"""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from functools import lru_cache

from hbparse.languages.typography import Typography
from hbparse.network.model.edit_scripts import folded
from hbparse.network.model.lexicon import Lexicon

_MOST_CLITICS = 3
_SHORT_HOST = 2  # letters; its accent has other reasons, as in `éste`
_SHORTEST_NEW_VERB = 4  # letters; any lexicon has the shorter ones, so `Carmela` has none
_COMMON_WORDS = 2_000  # which are never cut; a dictionary may lack them, as Italian `forse`
_REMEMBERED_TOKENS = 50_000
_NON_FINITE = re.compile(r"([aeiíou]r|[aeáé]ndo)$")
_UNSTRESSED = str.maketrans("áéíóúÁÉÍÓÚ", "aeiouAEIOU")
_INFINITIVE_ENDS = ("e", "re")  # which Italian drops before a clitic


class Enclitics:
    def __init__(
        self, typography: Typography, lexicon: Lexicon, rank: Callable[[str], float]
    ) -> None:
        """`rank` is a word's by frequency."""
        self._rank, self._has_accents = rank, typography.enclitic_accents
        self._clitics, self._hosts = tuple(sorted(typography.enclitics)), typography.other_hosts
        self._lexicon = lexicon
        # Without nouns, it would take `facile` for the order `fa` with `ci` and `le`.
        self._knows_nouns = any(tags.upos == "NOUN" for tags in lexicon.tags)
        self._words = lru_cache(_REMEMBERED_TOKENS)(self._find_words)

    def words(self, tokens: Sequence[str], cut: Container[int]) -> dict[int, list[str]]:
        """By its number, the words of each token that has any. The network cut those in `cut`."""
        return {i: [*w] for i, token in enumerate(tokens) if (w := self._words(token, i in cut))}

    def _find_words(self, token: str, is_cut: bool) -> tuple[str, ...]:
        if not token.isalpha():
            return ()
        for host, *clitics in self._readings(token):
            if self._rank(token.lower()) < _COMMON_WORDS:
                break
            for spelling in dict.fromkeys([host, host.translate(_UNSTRESSED)]):
                if self._is_host(spelling, token, is_cut):
                    return spelling, *clitics
        return ()

    def _readings(self, token: str) -> Iterator[tuple[str, ...]]:
        """Those with the fewest clitics first."""
        readings: list[tuple[str, ...]] = [(token,)]
        for _ in range(_MOST_CLITICS):
            readings = [
                (host[: -len(clitic)], host[-len(clitic) :], *rest)
                for host, *rest in readings
                if (ending := host[2:].lower()).endswith(self._clitics)
                for clitic in self._clitics
                if ending.endswith(clitic)
            ]
            yield from readings

    def _is_host(self, host: str, token: str, is_cut: bool) -> bool:
        key, verbs = folded(host), self._verbs(host)
        entries = self._lexicon.entries_of(token)
        lemmas = {entry.lemma for entry in entries}
        is_non_finite = bool(_NON_FINITE.search(key))
        if key in self._hosts:
            return is_cut or not lemmas
        if not verbs:  # a gerund keeps the accent of its token, until that is taken off
            may_be_new = len(key) >= _SHORTEST_NEW_VERB and key == key.translate(_UNSTRESSED)
            return is_cut and is_non_finite and not lemmas and may_be_new
        if is_non_finite:
            return is_cut or lemmas <= verbs
        is_order = lemmas <= verbs and self._is_order(host)
        if any(entry.features for entry in entries):  # as `ricordati` is a participle too
            return is_order and is_cut and token.istitle()
        if is_order and self._knows_nouns and not self._has_accents:
            return True
        if lemmas:  # some dictionaries list a verb's forms with clitics too
            return is_cut and lemmas <= verbs
        return is_cut or (len(host) > _SHORT_HOST and token != token.translate(_UNSTRESSED))

    def _is_order(self, host: str) -> bool:
        features = ({*x.features.split(";")} for x in self._lexicon.entries_of(host))
        return any("IMP" in own and "3" not in own for own in features)

    def _verbs(self, host: str) -> set[str]:
        """The lemmas that it is a form of."""
        verbs = {e.lemma for e in self._lexicon.entries_of(host) if e.upos == "VERB"}
        for end in _INFINITIVE_ENDS if host.lower().endswith("r") else ():
            entries = self._lexicon.entries_of(host + end)
            verbs |= {e.lemma for e in entries if e.upos == "VERB" and e.is_uninflected}
        return verbs
