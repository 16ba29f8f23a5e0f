"""ELAS and EULAS: F1 over the arcs in DEPS, as in the IWPT 2020 shared task.

As by the official scorer, empty nodes and their arcs are left out.
"""

from collections import Counter
from collections.abc import Callable

from hbparse.arrays import Bools
from hbparse.evaluation.marks import Marks, percent
from hbparse.io.conll.sentence import base_label


def elas(marks: Marks, in_gold: Bools, in_system: Bools) -> float:
    """`in_gold` and `in_system` say which words' arcs count."""
    return _f1(marks, in_gold, in_system, str)


def eulas(marks: Marks, in_gold: Bools, in_system: Bools) -> float:
    return _f1(marks, in_gold, in_system, _universal)


def _universal(label: str) -> str:
    """A path through a collapsed empty node is written as `conj:and>obj`."""
    return ">".join(map(base_label, label.split(">")))


def _f1(marks: Marks, in_gold: Bools, in_system: Bools, name: Callable[[str], str]) -> float:
    gold, system, aligned = marks.gold.deps, marks.system.deps, marks.alignment
    as_gold, right = marks.as_gold.tolist(), 0
    for g, s in zip(aligned.gold.tolist(), aligned.system.tolist(), strict=True):
        if in_gold[g] and gold[g] and system[s]:
            wanted = Counter((head, name(label)) for head, label in gold[g])
            right += sum(wanted[as_gold[h], name(label)] for h, label in system[s] if h is not None)
    sides = zip([*gold, *system], [*in_gold, *in_system], strict=True)
    return percent(2 * right, sum(len(arcs) for arcs, is_counted in sides if is_counted))
