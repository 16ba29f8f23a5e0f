"""The tokens of some spaCy documents as arrays, end to end."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.parts_of_speech import IDS as SPACY_TAGS
from spacy.tokens import Doc, Token

from hbparse.arrays import Bools, Int64s
from hbparse.io.conll.batch import Columns, bounds_of
from hbparse.io.conll.layout import BLANK, FEATS, LEMMA, UPOS, XPOS
from hbparse.io.conll.sentence import is_blank
from hbparse.io.conll.string_column import StringColumn, distinct

_WRITTEN = ["POS", "TAG", "LEMMA", "MORPH", "HEAD", "DEP"]
_READ = [*_WRITTEN, "ORTH", "SPACY", "IDX", "SENT_START", "IS_SPACE"]


class TokenArrays:
    """The documents share a vocabulary, and change only in `write`."""

    def __init__(self, docs: Sequence[Doc]) -> None:
        self.docs, self._vocab = docs, docs[0].vocab
        self.bounds = bounds_of(list(map(len, docs)))
        self._array = np.concatenate([doc.to_array(_READ) for doc in docs])
        self._of: dict[str, NDArray[np.uint64]] = dict(zip(_READ, self._array.T, strict=True))
        self.owners = np.arange(len(docs)).repeat(self.bounds[1:] - self.bounds[:-1])
        self.texts, self.has_space = self.strings("ORTH"), self._of["SPACY"] != 0
        self.words = np.flatnonzero(self._of["IS_SPACE"] == 0)  # all but white space

    def token(self, index: int) -> Token:
        owner = self.owners.item(index)
        return self.docs[owner][index - self.bounds.item(owner)]

    def strings(self, attribute: str) -> StringColumn:
        found, codes = distinct(self._of[attribute].view(np.int64))
        keys = self._of[attribute][found].tolist()
        return StringColumn(codes, list(map(self._vocab.strings.__getitem__, keys)))

    def document_texts(self) -> list[str]:
        """As `Doc.text`, which makes an object for each token."""
        pieces = self.texts.where(self.has_space, self.texts.map("{} ".format)).tolist()
        return ["".join(pieces[low:high]) for low, high in pairwise(self.bounds.tolist())]

    def sentence_starts(self, owners: Int64s, characters: Int64s) -> Bools:
        """(tokens,): those that are set, and where none is, the tokens at those places."""
        offsets, given = self._of["IDX"].view(np.int64), self._of["SENT_START"].view(np.int64)
        step = max(offsets.max(initial=0), characters.max(initial=0)) + 1
        is_found = np.zeros(len(given) + 1, np.bool_)
        is_found[(self.owners * step + offsets).searchsorted(owners * step + characters)] = True
        starts: Bools = np.where(given == 0, is_found[:-1], given > 0)
        return starts

    def set_arcs(self, tokens: Int64s, heads: Int64s, labels: StringColumn | None = None) -> None:
        """A root is its own head. By default the labels are `dep`."""
        add = self._vocab.strings.add
        keys = np.uint64(add("dep")) if labels is None else labels.evaluate(add, np.uint64)
        self._of["HEAD"][tokens] = (heads - tokens).view(np.uint64)
        self._of["DEP"][tokens] = np.where(heads == tokens, np.uint64(add("ROOT")), keys)

    def set_columns(self, tokens: Int64s, columns: Columns) -> None:
        """A blank leaves what is there, but in FEATS it means none."""
        add = self._vocab.strings.add

        def key_of(value: str) -> Any:
            return 0 if is_blank(value) else add(value)

        def fill(attribute: str, index: int, key: Callable[[str], Any]) -> None:
            if index in columns:
                keys, old = columns[index].evaluate(key, np.uint64), self._of[attribute]
                old[tokens] = np.where(keys, keys, old[tokens])

        if LEMMA in columns:  # `_` can be a word, and then that word's lemma
            self._of["LEMMA"][tokens[self.texts.test(is_blank)[tokens]]] = add(BLANK)
        fill("POS", UPOS, lambda tag: SPACY_TAGS.get(tag, 0))
        fill("TAG", UPOS, key_of)
        fill("TAG", XPOS, key_of)
        fill("LEMMA", LEMMA, key_of)
        fill("MORPH", FEATS, self._vocab.morphology.add)

    def write(self) -> None:
        """Every word has been given its arc."""
        if len(spaces := np.flatnonzero(self._of["IS_SPACE"])):
            self._set_white_space(spaces)
        for doc, (low, high) in zip(self.docs, pairwise(self.bounds.tolist()), strict=True):
            if low < high:
                doc.from_array(_WRITTEN, self._array[low:high, : len(_WRITTEN)])

    def _set_white_space(self, spaces: Int64s) -> None:
        """It hangs from the word before it, as in spaCy's own parses, or else from the next."""
        first, end = self.bounds[self.owners[spaces]], self.bounds[self.owners[spaces] + 1]
        words, at = (
            np.concatenate([[-1], self.words, self.bounds[-1:]]),
            self.words.searchsorted(spaces),
        )
        before, after = words[at], words[at + 1]
        self.set_arcs(
            spaces, np.where(before >= first, before, np.where(after < end, after, first))
        )
        self._of["POS"][spaces] = SPACY_TAGS["SPACE"]
        self._of["TAG"][spaces] = self._vocab.strings.add("_SP")
        self._of["LEMMA"][spaces] = self._of["ORTH"][spaces]
