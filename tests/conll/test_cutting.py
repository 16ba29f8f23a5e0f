import itertools

import networkx

from hbparse.io.conll.batch import Batch
from hbparse.io.conll.cutting import miss_the_root
from hbparse.io.conll.layout import HEAD
from hbparse.io.conll.sentence import Sentence, bare_word


def with_heads(heads):
    words = [bare_word(number, "a") for number in range(1, len(heads) + 1)]
    for word, head in zip(words, heads, strict=True):
        word[HEAD] = str(head)
    return Sentence(words)


def test_heads_that_form_no_trees_are_found():
    cases = [*itertools.product([0, 1, 2, 3, 4, 5, "_"], repeat=4), (*range(2, 65), 0)]
    batch = Batch.of(list(map(with_heads, cases)))
    found = batch.any_word(miss_the_root(batch, batch.heads())).tolist()
    for heads, is_unsound in zip(cases, found, strict=True):
        graph = networkx.DiGraph((head, word) for word, head in enumerate(heads, 1))
        are_sound = 0 in graph and len(networkx.descendants(graph, 0)) == len(heads)
        assert is_unsound != are_sound
