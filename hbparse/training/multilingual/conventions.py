"""Bringing a language's other treebanks nearer to the conventions of its main one.

Only what the main treebank lacks can be taken out like this. The network learns the remaining
differences from being told each sentence's treebank.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from hbparse.io.conll.layout import BLANK, DEPREL, FEATS, FORM, LEMMA, UPOS, XPOS
from hbparse.io.conll.sentence import Row, base_label, feature_pairs
from hbparse.io.conll.treebank import GoldTree
from hbparse.network.model.edit_scripts import folded
from hbparse.network.model.targets import lemma_key

_SAME_SCHEME = 0.85  # of another treebank's words have an XPOS that the main one has
_SAME_LEMMAS = 0.85  # of the inflected forms that both have get the same lemma


def words_of(trees: Sequence[GoldTree]) -> list[Row]:
    return [word for tree in trees for word in tree.sentence.words]


class Conventions:
    def __init__(self, main: Sequence[GoldTree]) -> None:
        words = words_of(main)
        self._columns = frozenset[int]().union(*(tree.sentence.file_columns for tree in main))
        self._labels = {word[DEPREL] for word in words}
        self._tags = Counter((word[UPOS], word[XPOS], word[FEATS]) for word in words)
        self._features = {(u, name) for u, _, feats in self._tags for name in feature_pairs(feats)}
        self._lemmas = defaultdict(set)
        for word in words:
            self._lemmas[lemma_key(word[FORM], word[UPOS])].add(word[LEMMA])
        self.likeliest_xpos = cache(self._likeliest_xpos)

    def conform(self, trees: Sequence[GoldTree]) -> None:
        """In place. XPOS of another scheme becomes unknown."""
        words, scheme = words_of(trees), {xpos for _, xpos, _ in self._tags}
        in_scheme = sum(word[XPOS] in scheme for word in words) >= _SAME_SCHEME * len(words)
        columns = self._columns if in_scheme else self._columns - {XPOS}
        for word in words:
            pairs = feature_pairs(word[FEATS]).items()
            kept = [f"{name}={v}" for name, v in pairs if (word[UPOS], name) in self._features]
            word[FEATS] = "|".join(kept) or BLANK
            if word[DEPREL] not in self._labels:
                word[DEPREL] = base_label(word[DEPREL])
        for tree in trees:
            tree.labels = tree.sentence.column(DEPREL)
            tree.sentence.file_columns &= columns

    def shares_lemmas(self, trees: Sequence[GoldTree]) -> bool:
        """Not so where one gives roots, say, or marks the parts of compounds."""
        agree = []
        for form, upos, lemma in {(w[FORM], w[UPOS], w[LEMMA]) for w in words_of(trees)}:
            own = self._lemmas.get(lemma_key(form, upos))
            if own and {*map(folded, [lemma, *own])} != {folded(form)}:
                agree.append(lemma in own)
        return sum(agree) >= _SAME_LEMMAS * len(agree)

    def _likeliest_xpos(self, upos: str, features: str) -> str:
        """That of the main treebank's most similar tags."""
        wanted = {*features.split("|")}

        def likeness(tags: tuple[str, str, str]) -> tuple[bool, int, int]:
            return tags[0] == upos, -len(wanted ^ {*tags[2].split("|")}), self._tags[tags]

        return max(self._tags, key=likeness)[1]
