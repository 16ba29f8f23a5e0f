"""What an arc costs under `--grammar`, `--at-most-one` and corrected tags, for every decoder.

Breaking a rule is costly but never impossible, so there is always a tree, and kept arcs always
stay. A set of dependents is represented by bits, one for each class of labels that some rule
mentions.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from hbparse.arrays import Bools, Int64s, as_int
from hbparse.declared_options import Names
from hbparse.decoders.graph.walks import intrudes
from hbparse.decoders.scheduling.parse import Parses
from hbparse.io.conll.sentence import base_label
from hbparse.network.kernels.jit import inner_loop
from hbparse.network.kernels.structs import Flags, Matrix, Rows, Struct
from hbparse.network.model import grammar

VIOLATION = np.float32(200)  # more than any gap between a network's scores
_FOLLOWS, _UNCROSSED, _ADJOINS = 1, 2, 4  # the bits of `LabelRules.placement`
_REMEMBERED = 64  # sets of labels


class LabelRules(Struct):
    """Each array is (labels,). Classes are bits."""

    classes: Rows  # that it belongs to
    once: Rows  # the classes that its siblings may not have
    barred: Rows  # and its children
    barred_if_nominal: Rows  # and also, if its word is a nominal that heads no clause
    placement: Rows  # where its word must stand
    clause_classes: int  # a dependent of one of these shows that its head heads a clause


class Rules(Struct):
    labels: LabelRules
    as_dependent: Matrix  # (tokens, labels): the cost of the token's having that label
    as_head: Matrix  # (tokens, labels): and of its having a dependent with it
    is_nominal: Flags  # (tokens,)
    is_exempt: Flags  # (tokens,): its head and its label are both kept
    is_corrected: Flags  # (tokens,): its given tag is not the model's own

    def take(self, tokens: Int64s) -> "Rules":
        tables = self.as_dependent, self.as_head, self.is_nominal, self.is_exempt, self.is_corrected
        return Rules(self.labels, *(table[tokens] for table in tables))


@lru_cache(_REMEMBERED)
def label_rules(labels: Names, with_grammar: bool, at_most_one: Names) -> LabelRules:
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
    is_nominal, distance = rules.is_nominal[word], word - head
    broken = broken_rules(rules.labels, label, distance, is_nominal, children, siblings, is_crossed)
    cost = rules.as_dependent[word, label] + rules.as_head[head, label]
    return np.float32(cost + VIOLATION * broken)


@inner_loop
def broken_rules(
    rules: LabelRules, label: int, distance: int, is_nominal: np.bool_, children: int,
    siblings: int, is_crossed: bool,
) -> int:  # fmt: skip
    """Of those on a tree's shape. The arc's word stands `distance` after its head."""
    barred, placement = rules.barred[label], rules.placement[label]
    if is_nominal and not children & rules.clause_classes:
        barred |= rules.barred_if_nominal[label]
    broken = (children & barred != 0) + (siblings & rules.once[label] != 0)
    broken += (placement & _FOLLOWS != 0) & (distance < 0)
    broken += (placement & _UNCROSSED != 0) & is_crossed
    broken += (placement & _ADJOINS != 0) & (distance != 1)
    return as_int(broken)


def misshapen(rules: LabelRules, parses: Parses, is_nominal: Bools) -> Bools:
    """(words,): whether each one's arc has `broken_rules`."""
    found, children = np.zeros(len(is_nominal), np.bool_), np.zeros(len(is_nominal) + 1, np.int64)
    heads = np.append(0, parses.heads)
    _find_misshapen(found, rules, parses.offsets, heads, parses.labels, is_nominal, children)
    return found


@inner_loop
def _find_misshapen(
    found: Bools, rules: LabelRules, offsets: Int64s, heads: Int64s, labels: Int64s,
    is_nominal: Bools, children: Int64s,
) -> None:  # fmt: skip
    """`heads` has one entry before the first word's, and so has `children`, which starts as zeros.
    That entry, or the last word of the sentence before, stands for a sentence's ROOT."""
    for sentence in range(len(offsets) - 1):
        start, end = offsets[sentence], offsets[sentence + 1]
        own = heads[start : end + 1]
        for word in range(start, end):
            head, label = start + heads[word + 1], labels[word]
            found[word] = head > start and children[head] & rules.once[label] != 0
            children[head] |= rules.classes[label]
        for word in range(start, end):
            head, label, number = heads[word + 1], labels[word], word + 1 - start
            is_crossed = rules.placement[label] & _UNCROSSED != 0 and intrudes(own, head, number)
            found[word] |= (
                broken_rules(
                    rules, label, number - head, is_nominal[word], children[word + 1], 0, is_crossed
                )
                > 0
            )
