"""A basic tree, as the rules read it."""

from collections.abc import Sequence

from hbparse.io.conll import trees
from hbparse.io.conll.layout import FEATS, FORM, LEMMA, UPOS
from hbparse.io.conll.sentence import base_label, feature_pairs, is_blank

READ_COLUMNS = (FORM, LEMMA, UPOS, FEATS)
SUBJECTS = ("nsubj", "csubj")


class Node:
    __slots__ = ("children", "feats", "form", "head", "id", "label", "lemma", "relation", "upos")
    head: "Node"  # ROOT is its own

    def __init__(
        self, number: int, form: str, lemma: str, upos: str, feats: str, label: str
    ) -> None:
        self.id, self.upos, self.feats = number, upos, feature_pairs(feats)
        self.form, self.lemma = form.lower(), (form if is_blank(lemma) else lemma).lower()
        self.label, self.relation = label, base_label(label)
        self.children: list[Node] = []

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
    nodes = [Node(0, "", "", "", "", "")]
    nodes += map(Node, range(1, len(heads) + 1), *columns, labels)
    nodes[0].head = nodes[0]
    for node, head in zip(nodes[1:], heads, strict=True):
        node.head = nodes[head]
        node.head.children.append(node)
    return [nodes[number] for number in trees.top_down(heads)]
