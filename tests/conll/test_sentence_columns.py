import itertools

import networkx

from hbparse.io.conll.batch import Batch
from hbparse.io.conll.cutting import sentence_columns
from hbparse.io.conll.layout import HEAD
from hbparse.io.conll.sentence import Sentence, bare_word


def with_heads(heads):
    words = [bare_word(number, "a") for number in range(1, len(heads) + 1)]
    for word, head in zip(words, heads, strict=True):
        word[HEAD] = str(head)
    return Sentence(words)


def test_heads_are_given_only_where_they_form_trees():
    cases = [*itertools.product([0, 1, 2, 3, 4, 5, "_"], repeat=4), (*range(2, 65), 0)]
    found = sentence_columns(Batch.of(list(map(with_heads, cases))))
    for heads, own in zip(cases, found, strict=True):
        graph = networkx.DiGraph((head, word) for word, head in enumerate(heads, 1))
        are_sound = 0 in graph and len(networkx.descendants(graph, 0)) == len(heads)
        assert own.heads == (heads if are_sound else None)
