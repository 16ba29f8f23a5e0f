"""One passage of text, split: the network, the rules, and the tokens that they give."""

import re
from functools import cached_property
from pkgutil import resolve_name

import numpy as np
from msgspec.structs import replace

from hbparse.arrays import Float32s, Int64s
from hbparse.languages.typography import Typography
from hbparse.languages.word_lists import WordLists
from hbparse.model.spelling import normalised
from hbparse.model.splitter_model import ENDS_SENTENCE, Splitter
from hbparse.text.boundaries import Boundaries
from hbparse.text.characters import Characters, forms_between
from hbparse.text.draft import CERTAIN, Draft
from hbparse.text.enclitics import Enclitics
from hbparse.text.exceptions import Exceptions
from hbparse.text.fusions import Expander
from hbparse.text.known_words import KnownWords
from hbparse.text.line_breaks import end_only_at_stops, judge_line_breaks
from hbparse.text.phrases import find_phrases
from hbparse.text.rules import apply_common_rules, keep_addresses_whole
from hbparse.text.stops import read_abbreviation, read_stops
from hbparse.text.text_options import TextOptions
from hbparse.text.typography import apply_typography
from hbparse.text.whole_words import keep_whole
from hbparse.text.windows import WindowReader

_PLAIN = TextOptions()


class TextSplitter:
    def __init__(self, splitter: Splitter, known: KnownWords | None = None) -> None:
        self.settings, self.language = splitter.settings, splitter.language
        self.known = known or KnownWords()
        self._windows, self._expander = WindowReader(splitter), Expander(self.settings.fusions)
        self._typography, self._enclitics = self.language.typography or Typography(), None
        # A treebank without contractions has no multiword tokens of this kind either.
        if self._typography.enclitics and self.known.dictionary and self.settings.fusions.words:
            self._enclitics = Enclitics(self._typography, self.known.dictionary)

    def logits(
        self, characters: Characters, options: TextOptions = _PLAIN, first: int = 0
    ) -> Float32s:
        """The network's, corrected. Later rules overrule earlier ones. A sentence starts at
        `first`. The user's words are marked as whole in `characters`."""
        logits, language = self._windows.logits(characters), self.language
        draft = Draft(characters, logits)
        if options.line_breaks == "auto" and self.settings.finds_headings:
            judge_line_breaks(draft, language.lists)
        if language.splitting_rules:
            resolve_name(f"hbparse.{language.splitting_rules}")(draft)
        if language.lists.starters or language.lists.abbreviations or language.lists.titles:
            read_stops(draft, language.lists)
        if language.typography:
            apply_typography(draft, language.typography, language.lists)
        apply_common_rules(draft)
        keep_addresses_whole(draft)
        if options.exceptions:
            self._apply_exceptions(characters, draft, options.exceptions, first)
        if characters.whole.any():
            keep_whole(characters, logits)
        if options.line_breaks == "space":
            end_only_at_stops(draft)
        elif options.line_breaks == "only":
            logits[:, ENDS_SENTENCE] -= 2 * CERTAIN
        return logits

    def _apply_exceptions(
        self, characters: Characters, draft: Draft, exceptions: Exceptions, first: int
    ) -> None:
        for phrase in find_phrases(characters, exceptions, first):
            start, end = draft.span_of(phrase.start, phrase.end)
            if draft.is_inside_word(start) or draft.is_inside_word(end):
                continue  # of an address or a code
            if phrase.is_abbreviation:
                read_abbreviation(draft, start, end, self._lists_with_starters)
            else:
                characters.whole[phrase.start : phrase.end] = True
                characters.joined[phrase.start : phrase.end - 1] = True

    @cached_property
    def _lists_with_starters(self) -> WordLists:
        lists = self.language.lists
        return lists if lists.starters else replace(lists, starters=self.known.starters)

    def multiword_tokens(
        self, characters: Characters, found: Boundaries, edges: Int64s, forms: list[str]
    ) -> dict[int, list[str]]:
        """The words of each, by its number. Token i is characters `edges[i]` to `edges[i + 1]`."""
        counts = np.append(0, np.cumsum(found.words))[edges]
        words = self._expander.with_clitics(forms) if self.language.learns_clitics else {}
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
