"""What an arc costs under `--grammar`, `--at-most-one` and corrected tags, for every decoder.

Breaking a rule is costly but never impossible, so there is always a tree, and kept arcs always
stay. A set of dependents is represented by bits, one for each class of labels that some rule
mentions.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Bools, Float32s, Int64s
from hbparse.io.conll.sentence import base_label
from hbparse.network.kernels.jit import inner_loop
from hbparse.network.model import grammar

VIOLATION = np.float32(200)  # more than any gap between a network's scores
_FOLLOWS, _UNCROSSED, _ADJOINS = 1, 2, 4  # the bits of `LabelRules.placement`


class LabelRules(NamedTuple):
    """Each array is (labels,). Classes are bits."""

    classes: Int64s  # that it belongs to
    once: Int64s  # the classes that its siblings may not have
    barred: Int64s  # and its children
    barred_if_nominal: Int64s  # and also, if its word is a nominal that heads no clause
    placement: Int64s  # where its word must stand
    clause_classes: int  # a dependent of one of these shows that its head heads a clause


class Rules(NamedTuple):
    labels: LabelRules
    as_dependent: Float32s  # (tokens, labels): the cost of the token's having that label
    as_head: Float32s  # (tokens, labels): and of its having a dependent with it
    is_nominal: Bools  # (tokens,)
    is_exempt: Bools  # (tokens,): its head and its label are both kept
    is_corrected: Bools  # (tokens,): its given tag is not the model's own


def label_rules(
    labels: Sequence[str], with_grammar: bool, at_most_one: Sequence[str]
) -> LabelRules:
    bits: dict[frozenset[str], int] = {}

    def having(names: frozenset[str]) -> frozenset[str]:
        return frozenset(label for label in labels if {label, base_label(label)} & names)

    def bit(members: frozenset[str]) -> int:
        return bits.setdefault(members, 1 << len(bits)) if members else 0

    def by_base(value: Callable[[str], int]) -> Int64s:
        return np.array([value(base_label(label)) * with_grammar for label in labels], np.int64)

    def barred(base: str) -> int:
        allowed = grammar.CHILDREN_OF.get(base)
        return 0 if allowed is None else bit(frozenset(labels) - having(allowed))

    def placement(base: str) -> int:
        flags = _FOLLOWS * (base in grammar.AFTER_THEIR_HEADS)
        return (
            flags
            | _UNCROSSED * (base in grammar.NEVER_CROSSING)
            | _ADJOINS * (base in grammar.WORD_PARTS)
        )

    groups = {having(frozenset([name])) for name in at_most_one}
    groups |= {having(names) - grammar.UNCOUNTED for names in grammar.AT_MOST_ONE if with_grammar}
    once = [sum(bit(group) for group in groups if label in group) for label in labels]
    of_nominals = bit(having(grammar.BARRED_UNDER_NOMINALS))
    arrays = (
        np.array(once, np.int64),
        by_base(barred),
        by_base(lambda base: of_nominals * (base in grammar.NOMINAL_RELATIONS)),
        by_base(placement),
    )
    clause = bit(having(grammar.SIGNS_OF_A_CLAUSE))
    classes = [sum(b for members, b in bits.items() if label in members) for label in labels]
    return LabelRules(np.array(classes, np.int64), *arrays, clause)


@inner_loop
def must_not_intrude(rules: Rules, label: int) -> bool:
    """Whether `arc_cost` reads `is_crossed` for this label."""
    return bool(rules.labels.placement[label] & _UNCROSSED)


@inner_loop
def arc_cost(
    rules: Rules, label: int, head: int, word: int, children: int, siblings: int, is_crossed: bool
) -> np.float32:
    """`head` and `word` are tokens. `children` are the word's, and `siblings` its head's others."""
    if rules.is_exempt[word]:
        return np.float32(0)
    of_labels, placement = rules.labels, rules.labels.placement[label]
    barred = of_labels.barred[label]
    if rules.is_nominal[word] and not children & of_labels.clause_classes:
        barred |= of_labels.barred_if_nominal[label]
    broken = (children & barred != 0) + (siblings & of_labels.once[label] != 0)
    broken += (placement & _FOLLOWS != 0) and word < head
    broken += (placement & _UNCROSSED != 0) and is_crossed
    broken += (placement & _ADJOINS != 0) and word != head + 1
    cost = rules.as_dependent[word, label] + rules.as_head[head, label]
    return np.float32(cost + VIOLATION * broken)
