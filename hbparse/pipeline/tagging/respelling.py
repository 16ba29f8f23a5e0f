"""A lexicon's lemma, as the treebank would write it."""

from hbparse.network.model.conventions import Spelling
from hbparse.network.model.edit_scripts import folded
from hbparse.network.model.lexicon import Lexicon
from hbparse.pipeline.tagging.analyses import (
    LONGEST_COMPOUND,
    SHORTEST_FIRST_PART,
    SHORTEST_LAST_PART,
)


class Respeller:
    def __init__(self, spelling: Spelling, lexicon: Lexicon) -> None:
        self._spelling, self._lexicon = spelling, lexicon
        self._letters = str.maketrans(spelling.letters)
        self._endings: dict[str, list[tuple[str, str]]] = {}  # by UPOS, the longest first
        for key in sorted(spelling.endings, key=len, reverse=True):
            old, upos = key.split("\t")
            self._endings.setdefault(upos, []).append((old, spelling.endings[key]))
        self._divided = {*spelling.marks, *(key.split("\t")[1] for key in spelling.first_parts)}

    def respelled(self, lemma: str, upos: str) -> str:
        return self._spelling.lemmas.get(f"{lemma}\t{upos}") or self.by_rule(lemma, upos)

    def by_rule(self, lemma: str, upos: str) -> str:
        for old, new in self._endings.get(upos, ()):
            stem = lemma.removesuffix(old)
            if SHORTEST_FIRST_PART <= len(stem) < len(lemma) and is_lemma(
                stem + new, self._lexicon
            ):
                lemma = stem + new
                break
        if upos in self._divided and len(lemma) <= LONGEST_COMPOUND:
            lemma = self._with_marks(lemma, upos)
        return lemma.translate(self._letters) if self._letters else lemma

    def _with_marks(self, lemma: str, upos: str) -> str:
        for cut in range(len(lemma) - SHORTEST_FIRST_PART, 1, -1):
            first = self._spelling.first_parts.get(f"{lemma[:cut]}\t{upos}")
            if first and is_lemma(lemma[cut:], self._lexicon):
                return first + lemma[cut:]
        if mark := self._spelling.marks.get(upos):
            for cut in range(SHORTEST_LAST_PART, len(lemma) - SHORTEST_LAST_PART + 1):
                if is_lemma(lemma[:cut], self._lexicon) and is_lemma(lemma[cut:], self._lexicon):
                    return lemma[:cut] + mark + lemma[cut:]
        return lemma


def is_lemma(word: str, lexicon: Lexicon) -> bool:
    word = folded(word)
    return any(folded(lemma) == word for lemma, _ in lexicon.lemmas_of(word))
