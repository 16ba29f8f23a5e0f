"""Vocabularies, and the translation of sentences into the numbers that a network reads."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from operator import itemgetter

import numpy as np

from hbparse.arrays import Floats, Ints
from hbparse.conll.sentence import FEATS, FORM, TAG_COLUMNS, XPOS, Sentence, Word, is_blank
from hbparse.model.vectors import Vectors

UNKNOWN, GUARD, ROOT = range(3)
RESERVED_IDS = 3
# Each kind of affix has a one-character mark, which starts its entries in the vocabulary.
_AFFIXES = {str(n): slice(n) for n in (1, 2, 3)} | {
    mark: slice(-n, None) for n, mark in enumerate("abcd", 1)
}
_REPEATS = re.compile(r"(.)\1\1+")


@dataclass
class Tokens:
    """Sentences laid end to end: one guard token, then each sentence's words and its ROOT.

    Tokens with the same form and tag share a *type*, and what depends on the type alone is
    computed once.
    """

    lengths: Ints  # words a sentence, without ROOT
    types: Ints  # a token's index into the arrays below
    words: Ints
    tags: Ints
    spellings: Ints  # (types, kinds of spelling feature)
    vectors: Floats  # (types, vector size)

    @cached_property
    def roots(self) -> Ints:
        return np.cumsum(self.lengths + 1)

    @cached_property
    def starts(self) -> Ints:
        return self.roots - self.lengths

    def neighbours(self, backwards: bool) -> Ints:
        """For each token, the one read just before it; every sentence starts from the guard."""
        before = np.arange(len(self.types)) + (1 if backwards else -1)
        before[self.roots if backwards else self.starts] = 0
        before[0] = -1
        return before


@dataclass
class Lexicon:
    words: list[str]
    tags: list[str]
    spellings: list[str]  # empty for a network without subword features
    traits: list[str]  # XPOS tags and FEATS values, which the encoder learns as a side task
    tag_column: str | None  # the column that the network reads; None if it predicts UPOS
    vectors: Vectors | None

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return _numbered(self.words)

    @cached_property
    def _spelling_ids(self) -> dict[str, dict[str, int]]:
        by_kind: dict[str, dict[str, int]] = defaultdict(dict)
        for feature, number in _numbered(self.spellings).items():
            by_kind[feature[:1]][feature[1:]] = number
        return by_kind

    def encode(self, sentences: Sequence[Sentence]) -> Tokens:
        column = TAG_COLUMNS[self.tag_column] if self.tag_column else None
        # A type's key is its form, with a tab and its tag where tags are read.
        type_ids = {"\tguard": 0, "\troot": 1}
        types = [0]
        for sentence in sentences:
            if column is None:
                keys = [word[FORM] for word in sentence.words]
            else:
                keys = [f"{word[FORM]}\t{word[column]}" for word in sentence.words]
            types += [type_ids.setdefault(key, len(type_ids)) for key in keys]
            types.append(1)
        pairs = [key.partition("\t") for key in type_ids]
        forms = [normalised(pair[0]) for pair in pairs]
        word_ids, tag_ids = self._word_ids, _numbered(self.tags)
        words = np.array([word_ids.get(form.lower(), UNKNOWN) for form in forms])
        tags = np.array([tag_ids.get(pair[2], UNKNOWN) for pair in pairs])
        words[:2] = tags[:2] = GUARD, ROOT
        return Tokens(
            lengths=np.array([len(sentence.words) for sentence in sentences]),
            types=np.array(types),
            words=words,
            tags=tags,
            spellings=self._encode_spellings(forms),
            vectors=self.vectors.lookup(forms) if self.vectors else np.zeros((len(forms), 0)),
        )

    def _encode_spellings(self, forms: list[str]) -> Ints:
        if not self.spellings:
            return np.zeros((len(forms), 0), np.intp)
        ids = [
            np.fromiter(map(self._spelling_ids[kind].get, values, repeat(UNKNOWN)), np.int64)
            for kind, values in _spellings(forms).items()
        ]
        return np.array(ids).T


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def normalised(form: str) -> str:
    """The form as the network sees it, however its accents and apostrophes were typed."""
    return form if form.isascii() else composed(form).replace("’", "'")


def spelling_features(forms: Sequence[str]) -> Iterator[str]:
    """Vocabulary entries for each form's three prefixes, four suffixes and shape."""
    return (kind + value for kind, values in _spellings(forms).items() for value in values)


def _spellings(forms: Sequence[str]) -> dict[str, Iterable[str]]:
    lower = [form.lower() for form in forms]
    affixes = {kind: map(itemgetter(part), lower) for kind, part in _AFFIXES.items()}
    return {**affixes, "s": map(_shape, forms)}


def _shape(form: str) -> str:
    """Letter cases, digits and symbols, with runs cut to two: `McCoy-7` is `XxXxx-d`."""
    if len(form) > 2 and form.isascii() and form.isalpha() and form[1:].islower():
        return "xx" if form.islower() else "Xxx"  # most words, spared the slow path
    classes = [
        "X" if c.isupper() else "x" if c.islower() else "d" if c.isdigit() else
        "o" if c.isalpha() else c
        for c in form[:40]
    ]  # fmt: skip
    return _REPEATS.sub(r"\1\1", "".join(classes))[:8]


def word_traits(word: Word) -> list[str]:
    traits = [] if is_blank(word[FEATS]) else word[FEATS].split("|")
    return traits if is_blank(word[XPOS]) else [*traits, f"XPOS={word[XPOS]}"]


def extended(known: list[str], seen: Iterable[str], min_count: int = 1) -> list[str]:
    """`known`, then the new entries seen often enough, commonest first."""
    old = set(known)
    counts = Counter(seen).most_common()
    return known + [entry for entry, count in counts if count >= min_count and entry not in old]


def _numbered(entries: list[str]) -> dict[str, int]:
    return dict(zip(entries, range(RESERVED_IDS, RESERVED_IDS + len(entries)), strict=True))
