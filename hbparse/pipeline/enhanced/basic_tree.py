"""A basic tree, as the rules read it."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count

from hbparse.io.conll.layout import FEATS, FORM, LEMMA, UPOS
from hbparse.io.conll.sentence import base_label, feature_pairs, is_blank

READ_COLUMNS = (FORM, LEMMA, UPOS, FEATS)
SUBJECTS = ("nsubj", "csubj")
relation_of = lru_cache(1_000)(base_label)


class Node:
    """The rules read few words closely, so what they read is worked out on demand."""

    __slots__ = ("_feats", "_form", "_lemma", "children", "head", "id", "label", "relation", "upos")
    head: "Node"  # ROOT is its own

    def __init__(
        self, number: int, form: str, lemma: str, upos: str, feats: str, label: str, relation: str
    ) -> None:
        self._form, self._lemma, self._feats = form, lemma, feats
        self.id, self.upos = number, upos
        self.label, self.relation = label, relation
        self.children: list[Node] = []

    @property
    def form(self) -> str:
        return self._form.lower()

    @property
    def lemma(self) -> str:
        return (self._form if is_blank(self._lemma) else self._lemma).lower()

    @property
    def feats(self) -> dict[str, str]:
        return feature_pairs(self._feats)

    def dependents(self, *relations: str) -> list["Node"]:
        return [child for child in self.children if child.relation in relations]

    def has(self, *relations: str) -> bool:
        return any(child.relation in relations for child in self.children)

    @property
    def is_passive(self) -> bool:
        return self.feats.get("Voice") == "Pass" or any(
            child.label in ("aux:pass", "expl:pass", "nsubj:pass") for child in self.children
        )


def nodes_top_down(
    columns: Sequence[Sequence[str]], heads: Sequence[int], labels: Sequence[str]
) -> list[Node]:
    """`columns` are the `READ_COLUMNS`. Sisters keep their order, and ROOT is left out."""
    nodes = [root := Node(0, "", "", "", "", "", "")]
    nodes += map(Node, count(1), *columns, labels, map(relation_of, labels))
    root.head = root
    for node, head in zip(nodes[1:], heads, strict=True):
        node.head = nodes[head]
        node.head.children.append(node)
    found = root.children.copy()
    for node in found:
        found += node.children
    return found


def unlink(nodes: list[Node]) -> None:
    """Without its cycles, a tree is freed at once, and not left to the garbage collector."""
    for node in [word.head for word in nodes[:1]] + nodes:
        del node.head
