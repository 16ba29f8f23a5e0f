"""The words of multiword tokens: the network's cuts, corrected by what the language allows."""

import re
from functools import cached_property

import numpy as np

from hbparse.arrays import Bools, Int64s
from hbparse.io.conll.batch import entries_of, runs_at
from hbparse.io.conll.string_column import StringColumn
from hbparse.languages.typography import Typography
from hbparse.network.model.spelling import normalised
from hbparse.network.model.splitter_model import Splitter
from hbparse.pipeline.splitting.boundaries import Boundaries
from hbparse.pipeline.splitting.characters import Characters, forms_between
from hbparse.pipeline.splitting.draft import Draft
from hbparse.pipeline.splitting.enclitics import Enclitics
from hbparse.pipeline.splitting.fusions import Expander
from hbparse.pipeline.splitting.hyphenated_enclitics import HyphenatedEnclitics
from hbparse.pipeline.splitting.known_words import KnownWords


class MultiwordTokens:
    def __init__(self, splitter: Splitter, known: KnownWords) -> None:
        language, fusions = splitter.language, splitter.settings.fusions
        self._expander, self._learns_clitics = Expander(fusions), language.learns_clitics
        self._typography, self._enclitics = language.typography or Typography(), None
        # A treebank without contractions has no multiword tokens of this kind either.
        if self._typography.enclitics and known.dictionary and fusions.words:
            self._enclitics = Enclitics(self._typography, known.dictionary, known.rank)
        self._sure = frozenset(filter(self._expander.lists, self._typography.sure_contractions))
        self._hyphenated = None
        if self._typography.hyphenated_enclitics and any("-" in token for token in fusions.words):
            self._hyphenated = HyphenatedEnclitics(self._typography, fusions)

    def join(self, draft: Draft) -> None:
        """Those that the network might cut into several tokens."""
        if self._hyphenated:
            self._hyphenated.join(draft)

    def words(
        self, characters: Characters, found: Boundaries, edges: Int64s, forms: StringColumn
    ) -> dict[int, list[str]]:
        """The words of each, by its number. Token i is characters `edges[i]` to `edges[i + 1]`."""
        words = _by_token(
            forms, self._expander.with_clitics(forms.table) if self._learns_clitics else {}
        )
        words |= _cut_tokens(characters, found, edges)
        is_fused = found.fused_tokens[edges[1:] - 1]
        if certain := self._expander.certain(forms.table):
            is_fused = is_fused | forms.test(certain.__contains__)
        if self._sure:
            is_fused = self._with_sure_contractions(forms, found.sentences[edges[1:] - 1], is_fused)
        fused = np.flatnonzero(is_fused)
        expanded = forms.take(fused).evaluate(self._expander.words, object).tolist()
        words |= {token: x for token, x in zip(fused.tolist(), expanded, strict=True) if x}
        if self._enclitics:
            words = self._with_enclitics(forms, words) | self._contractions_among(forms, words)
        elif self._typography.contractions and not self._typography.enclitics:
            words = self._contractions_among(forms, words)
        if self._hyphenated:
            words |= _by_token(forms, self._hyphenated.words(forms.table))
        tokens = np.array([*words], np.int64)
        is_one_word = characters.whole[edges[tokens]] | forms.take(tokens).test(lambda x: " " in x)
        return {token: words[token] for token in tokens[~is_one_word].tolist()}

    def _with_sure_contractions(
        self, forms: StringColumn, ends_sentence: Bools, is_fused: Bools
    ) -> Bools:
        """Two capitals in a row are a name, or at a sentence's start what the network says."""
        is_title = forms.test(str.istitle)
        may_be_name = is_title & np.roll(is_title, -1) & ~ends_sentence
        is_two_words = ~may_be_name | (np.roll(ends_sentence, 1) & is_fused)
        return np.where(forms.test(lambda x: x.lower() in self._sure), is_two_words, is_fused)

    def _with_enclitics(
        self, forms: StringColumn, cut: dict[int, list[str]]
    ) -> dict[int, list[str]]:
        assert self._enclitics
        uncut = _by_token(forms, self._enclitics.words(forms.table, ()))
        found = self._enclitics.words(forms.at(np.array([*cut], np.int64)), range(len(cut)))
        return {token: x for token, x in uncut.items() if token not in cut} | {
            token: found[number] for number, token in enumerate(cut) if number in found
        }

    @cached_property
    def _contraction_pattern(self) -> re.Pattern[str]:
        return self._typography.contraction_pattern()

    def _contractions_among(
        self, forms: StringColumn, words: dict[int, list[str]]
    ) -> dict[int, list[str]]:
        """A language has few, and the network would also take German `km` for one, like `am`."""
        tokens, matches = np.array([*words], np.int64), self._contraction_pattern.fullmatch
        is_one = forms.take(tokens).test(
            lambda x: self._expander.lists(x) or bool(matches(normalised(x)))
        )
        return {token: words[token] for token in tokens[is_one].tolist()}


def _by_token(forms: StringColumn, by_code: dict[int, list[str]]) -> dict[int, list[str]]:
    tokens = np.flatnonzero(np.isin(forms.codes, [*by_code])) if by_code else forms.codes[:0]
    words = map(by_code.__getitem__, forms.codes[tokens].tolist())
    return dict(zip(tokens.tolist(), words, strict=True))


def _cut_tokens(characters: Characters, found: Boundaries, edges: Int64s) -> dict[int, list[str]]:
    """Those in which the network or a rule has ended a word."""
    word_edges = np.append(0, np.flatnonzero(found.words) + 1)
    firsts = runs_at(word_edges, edges)
    if not len(tokens := np.flatnonzero(firsts[1:] - firsts[:-1] > 1)):
        return {}
    words, bounds = entries_of(firsts, tokens)
    forms = forms_between(characters, word_edges[words], word_edges[words + 1]).tolist()
    parts = map(forms.__getitem__, map(slice, bounds[:-1].tolist(), bounds[1:].tolist()))
    return dict(zip(tokens.tolist(), parts, strict=True))
