"""`--keep-heads`: the input's own HEAD and DEPREL values, as constraints on a model."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Bools
from hbparse.decoders.transitions.actions import (
    Inventory,
)
from hbparse.decoders.transitions.constraints import FREE, Constraints, steps_to_finish
from hbparse.decoders.transitions.oracle import projective_order
from hbparse.io.conll.layout import DEPREL
from hbparse.io.conll.sentence import Sentence, base_label, is_blank
from hbparse.io.conll.treebank import require_no_cycle

FOREIGN = -2  # a label that the model would never give this arc; it is copied out regardless


class Derivation(NamedTuple):
    """What simulating a parse of one sentence has found."""

    constraints: Constraints  # over its own tokens: the words from 0, and then ROOT
    transitions: int  # about as many as a derivation takes; 0 if none can keep the arcs


@dataclass
class KeptArcs:
    """An entry a word."""

    heads: list[int | None]  # as in the file
    labels: list[int]  # FREE, FOREIGN or the model's number
    may_be_root: list[bool]
    derivation: Derivation | None = None  # validation adds it, for the transition decoders

    @property
    def foreign(self) -> list[int]:
        return [word for word, label in enumerate(self.labels) if label == FOREIGN]

    @property
    def is_empty(self) -> bool:
        return all(h is None for h in self.heads) and all(label == FREE for label in self.labels)

    def arc_mask(self) -> Bools:
        """Which arcs are allowed, numbered as in `hbparse.decoders.graph`."""
        allowed = np.ones((len(self.heads) + 1,) * 2, np.bool_)
        allowed[0, 1:] = self.may_be_root
        for word, head in enumerate(self.heads, 1):
            if head is not None:
                allowed[:, word] = False
                allowed[head, word] = True
        return allowed


def kept_arcs(sentence: Sentence, inventory: Inventory, multi_root: bool) -> KeptArcs:
    kept = KeptArcs([], [], [])
    for position, name in enumerate(sentence.column(DEPREL)):
        head = sentence.head(position)
        name = name if name in inventory.label_ids else base_label(name)
        on_root, on_words = name in inventory.root_labels, name in inventory.word_labels
        if head is None and on_root and not on_words:
            head = 0
        usable = on_root if head == 0 else on_words
        kept.heads.append(head)
        kept.labels.append(
            inventory.label_ids[name] if usable else FREE if is_blank(name) else FOREIGN
        )
        kept.may_be_root.append(head == 0 or (head is None and (on_root or not on_words)))
    require_no_cycle(sentence, kept.heads)
    roots = [position for position, head in enumerate(kept.heads) if head == 0]
    if len(roots) > 1 and not multi_root:
        raise sentence.error("no tree can keep the given arcs: this is a second root", roots[1])
    if not any(kept.may_be_root):
        raise sentence.error("no tree can keep the given arcs: no word is left to be the root")
    return kept


def simulated_derivation(kept: KeptArcs, inventory: Inventory) -> Derivation:
    root = len(kept.heads)
    heads = [FREE if head is None else head - 1 if head else root for head in kept.heads] + [FREE]
    arrays = (
        np.array(heads),
        np.array([*kept.may_be_root, False]),
        np.array(projective_order(heads)),
    )
    constraints = Constraints(*arrays, inventory.swap, inventory.multi_root)
    transitions = steps_to_finish(constraints, np.arange(len(heads)), 0, 0, len(heads) ** 2 + 2)
    return Derivation(constraints, transitions)
