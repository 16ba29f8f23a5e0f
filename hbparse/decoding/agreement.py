"""What the rules that correct a parsed sentence's Person and Number have in common."""

from dataclasses import dataclass
from functools import lru_cache

from hbparse.conll.layout import FEATS
from hbparse.conll.sentence import feature_pairs
from hbparse.languages.persons import Agreement

Change = tuple[int, int, str]  # a word from 0, a column's place, and its new value
AUXILIARIES = frozenset(["aux", "aux:pass", "aux:tense", "aux:caus", "cop"])
SUBJECTS = frozenset(["nsubj", "nsubj:pass", "nsubj:caus", "csubj", "csubj:pass"])


@dataclass(slots=True)
class TaggedTree:
    columns: dict[int, list[str]]
    heads: list[int]  # from 0; the root's is -1
    labels: list[str]
    _children: dict[int, list[int]] | None = None

    def dependents(self, head: int, labels: frozenset[str] | set[str]) -> list[int]:
        if self._children is None:
            self._children = {}
            for word, parent in enumerate(self.heads):
                self._children.setdefault(parent, []).append(word)
        return [word for word in self._children.get(head, ()) if self.labels[word] in labels]

    def features(self, word: int) -> dict[str, str]:
        return feature_pairs(self.columns[FEATS][word])

    def clause_of(self, verb: int) -> int:
        """The word that its subject depends on."""
        return self.heads[verb] if self.labels[verb] in AUXILIARIES else verb


@lru_cache(maxsize=10_000)
def with_agreement(features: str, wanted: Agreement) -> str:
    """It adds no feature, since the treebank may not use it."""
    values = {"Number": wanted[0], "Person": wanted[1]}
    pairs = feature_pairs(features).items()
    return "|".join(f"{name}={values.get(name, value)}" for name, value in pairs) or features
