"""The words of multiword tokens: the network's cuts, corrected by what the language allows."""

import re
from functools import cached_property

import numpy as np

from hbparse.arrays import Int64s
from hbparse.languages.typography import Typography
from hbparse.model.lemma_lexicon import LemmaLexicon
from hbparse.model.spelling import normalised
from hbparse.model.splitter_model import Splitter
from hbparse.text.boundaries import Boundaries
from hbparse.text.characters import Characters, forms_between
from hbparse.text.draft import Draft
from hbparse.text.enclitics import Enclitics
from hbparse.text.fusions import Expander
from hbparse.text.hyphenated_enclitics import HyphenatedEnclitics


class MultiwordTokens:
    def __init__(self, splitter: Splitter, lexicon: LemmaLexicon | None) -> None:
        language, fusions = splitter.language, splitter.settings.fusions
        self._expander, self._learns_clitics = Expander(fusions), language.learns_clitics
        self._typography, self._enclitics = language.typography or Typography(), None
        # A treebank without contractions has no multiword tokens of this kind either.
        if self._typography.enclitics and lexicon and fusions.words:
            self._enclitics = Enclitics(self._typography, lexicon)
        self._hyphenated = None
        if self._typography.hyphenated_enclitics and any("-" in token for token in fusions.words):
            self._hyphenated = HyphenatedEnclitics(self._typography, fusions)

    def join(self, draft: Draft) -> None:
        """Those that the network might cut into several tokens."""
        if self._hyphenated:
            self._hyphenated.join(draft)

    def words(
        self, characters: Characters, found: Boundaries, edges: Int64s, forms: list[str]
    ) -> dict[int, list[str]]:
        """The words of each, by its number. Token i is characters `edges[i]` to `edges[i + 1]`."""
        counts = np.append(0, np.cumsum(found.words))[edges]
        words = self._expander.with_clitics(forms) if self._learns_clitics else {}
        for index in np.flatnonzero(np.diff(counts) > 1).tolist():
            low, high = edges[index : index + 2]
            cuts = np.append(low, low + 1 + np.flatnonzero(found.words[low:high]))
            words[index] = forms_between(characters, cuts)
        fused = np.flatnonzero(found.fused_tokens[edges[1:] - 1]).tolist()
        if certain := self._expander.certain(forms):
            fused += [index for index, form in enumerate(forms) if form in certain]
        for index in fused:
            if parts := self._expander.words(forms[index]):
                words[index] = parts
        if self._enclitics:
            words = self._enclitics.words(forms, words) | self._contractions_among(forms, words)
        elif self._typography.contractions and not self._typography.enclitics:
            words = self._contractions_among(forms, words)
        if self._hyphenated:
            words |= self._hyphenated.words(forms)
        return {
            index: parts
            for index, parts in words.items()
            if " " not in forms[index] and not characters.whole[edges[index]]
        }

    @cached_property
    def _contraction_pattern(self) -> re.Pattern[str]:
        return self._typography.contraction_pattern()

    def _contractions_among(
        self, forms: list[str], words: dict[int, list[str]]
    ) -> dict[int, list[str]]:
        """A language has few, and the network would also take German `km` for one, like `am`."""
        is_possible = self._contraction_pattern.fullmatch
        return {
            index: parts
            for index, parts in words.items()
            if self._expander.lists(forms[index]) or is_possible(normalised(forms[index]))
        }
