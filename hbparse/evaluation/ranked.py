"""N-best lists, as `parse --n-best` writes them."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from hbparse.arrays import Bools, Float64s
from hbparse.evaluation.marks import Marks
from hbparse.io.conll.layout import FORM
from hbparse.io.conll.sentence import RANK, Sentence


def ranked_lists(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """A sentence that has no rank is given at once, as a list of its own."""
    held: list[Sentence] = []
    for sentence in filter(lambda sentence: sentence.words, sentences):
        rank = sentence.comment(RANK)
        if held and (rank in (None, "1") or sentence.column(FORM) != held[0].column(FORM)):
            yield held
            held = []
        if rank is None:
            yield [sentence]
        else:
            held.append(sentence)
    if held:
        yield held


def oracle_counts(
    gold: Sequence[Sentence], lists: Sequence[list[Sentence]], counted: Bools, full_labels: bool
) -> Float64s:
    """The right heads, and the right arcs, if each list's best tree for that score were chosen."""
    owners = np.repeat(np.arange(len(lists)), [len(ranked[0].words) for ranked in lists])
    best = np.zeros((2, len(lists)))
    for rank in range(max(map(len, lists))):
        marks = Marks(gold, [ranked[min(rank, len(ranked) - 1)] for ranked in lists], full_labels)
        sentences, weights = owners[marks.alignment.system], counted[marks.alignment.gold]
        rights = [
            np.bincount(sentences, right & weights, len(lists)) for right in (marks.head, marks.arc)
        ]
        best = np.maximum(best, rights)
    totals: Float64s = best.sum(axis=1)
    return totals
