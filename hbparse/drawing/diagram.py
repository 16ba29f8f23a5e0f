"""What a picture of one sentence shows, whatever its format."""

import re
from dataclasses import dataclass

from hbparse.conll.layout import DEPREL, FORM, MISC, UPOS
from hbparse.conll.sentence import (
    ARC_PROBABILITIES,
    ARC_PROBABILITY,
    Sentence,
    base_label,
    is_blank,
)

DOUBT = 0.7  # an arc less probable than this is marked
_PROBABILITY = re.compile(rf"(?:^|\|){ARC_PROBABILITY}([0-9]+(?:\.[0-9]+)?)(?:\||$)")
# Control characters would steer a terminal, and XML cannot hold them at all.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


@dataclass
class Node:
    """A word and the arc into it."""

    form: str
    tag: str
    head: int | None  # as in the file
    label: str
    probability: float | None
    doubtful: bool
    correction: str | None  # the gold arc, if this one is wrong
    level: int = 0  # arcs that overlap lie on different levels, shorter ones lower


@dataclass
class Diagram:
    title: str
    nodes: list[Node]

    @property
    def levels(self) -> int:
        return max((node.level for node in self.nodes), default=0)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def diagram_of(sentence: Sentence, gold: Sentence | None = None, doubt: float = DOUBT) -> Diagram:
    nodes = []
    listed = [ARC_PROBABILITY + p for p in (sentence.comment(ARC_PROBABILITIES) or "").split()]
    miscs = listed if len(listed) == len(sentence.words) else sentence.column(MISC)
    for position, word in enumerate(sentence.words):
        found = _PROBABILITY.search(miscs[position])
        probability = float(found[1]) if found else None
        nodes.append(
            Node(
                form=printable(word[FORM]),
                tag="" if is_blank(word[UPOS]) else printable(word[UPOS]),
                head=sentence.head(position),
                label="" if is_blank(word[DEPREL]) else printable(word[DEPREL]),
                probability=probability,
                doubtful=probability is not None and probability < doubt,
                correction=_correction(sentence, gold, position) if gold else None,
            )
        )
    _assign_levels(nodes)
    text = sentence.comment("text") or " ".join(sentence.column(FORM))
    name = sentence.comment("sent_id")
    return Diagram(printable(f"{name}: {text}" if name else text), nodes)


def _correction(sentence: Sentence, gold: Sentence, position: int) -> str | None:
    head, label = gold.head(position), gold.words[position][DEPREL]
    same_label = base_label(label) == base_label(sentence.words[position][DEPREL])
    if head is None or (head == sentence.head(position) and same_label):
        return None
    return printable(f"{label} of {gold.words[head - 1][FORM]} ({head})" if head else label)


def _assign_levels(nodes: list[Node]) -> None:
    highest = [0] * len(nodes)  # over the gap after each word
    spans = [(min(i, n.head - 1), max(i, n.head - 1), n) for i, n in enumerate(nodes) if n.head]
    for left, right, node in sorted(spans, key=lambda span: span[1] - span[0]):
        node.level = 1 + max(highest[left:right], default=0)
        highest[left:right] = [node.level] * (right - left)
