import conllu
import pytest

import hbparse
from hbparse import HbparseError

from support import TRAIN, conll, is_tree, read_token_lists

WORDS = ["The", "old", "dog", "found", "a", "key", "in", "the", "garden", "."]


@pytest.fixture(scope="module")
def parser(fast_model):
    return hbparse.load(fast_model)


def test_corrections_add_up_and_can_be_taken_back(parser):
    [first] = parser.parse([WORDS], scores=True)
    second = parser.correct(parser.correct(first, 9, head=3), 1, deprel="own")
    assert (second[8]["head"], second[0]["deprel"], first[0]["deprel"]) == (3, "own", "det")
    assert is_tree([token["head"] for token in second])
    assert "ArcProb" in second[4]["misc"]
    assert parser.correct(parser.correct(second, 9, head="_"), 1, deprel="_") == first


def test_the_rest_follows_a_corrected_head(parser):
    corrected = parser.correct(next(parser.parse([WORDS])), 6, head=0)
    assert [token["id"] for token in corrected if token["deprel"] == "root"] == [6]


@pytest.mark.parametrize("decoder", ["bounded", "mst"])
def test_a_corrected_tag_changes_the_tree(parser, decoder):
    [parsed] = parser.parse([["The", "dog", "found", "the", "key", "."]], decoder)
    corrected = parser.correct(parsed, 4, upos="ADP")
    assert [(s[3]["upos"], s[3]["deprel"]) for s in (parsed, corrected)] == [
        ("DET", "det"),
        ("ADP", "case"),
    ]
    pairs = [[(token["form"], token["upos"]) for token in corrected]]
    assert list(parser.parse(pairs, decoder)) == [corrected]
    assert list(parser.parse(pairs, decoder, retag=True)) == [parsed]


def test_the_arcs_of_a_sentence_from_a_file_are_free(parser):
    [given] = conllu.parse(
        conll(("The", "DET", 0, "root"), ("dog", "_", 1, "x"), ("slept", "_", 1, "x"))
    )
    assert [token["head"] for token in parser.correct(given, 2, head=3)] == [2, 3, 0]


@pytest.mark.parametrize(
    ("word", "change", "message"),
    [
        (11, {}, "no word 11"),
        (1, {"head": 1}, "cycle"),
        (1, {"head": -1}, "out of range"),
        (1, {"upos": "a\tb"}, "not a head"),
    ],
)
def test_impossible_corrections(parser, word, change, message):
    with pytest.raises(HbparseError, match=message):
        parser.correct(next(parser.parse([WORDS])), word, **change)


def test_confirmed_arcs_stay_as_they_are(parser):
    [first] = parser.parse([WORDS])
    arcs = [(token["head"], token["deprel"]) for token in first]
    root = next(token["id"] for token in first if token["head"] == 0)
    below = [token["id"] for token in first if token["head"] == root and token["id"] != 6]
    free, held = (parser.correct(first, 6, head=0, confirmed=ids) for ids in ([], below))
    assert [(held[n - 1]["head"], held[n - 1]["deprel"]) for n in below] == [
        arcs[n - 1] for n in below
    ]
    assert any(free[n - 1]["head"] != root for n in below)
    with pytest.raises(HbparseError, match="no word 0"):
        parser.correct(first, 6, head=0, confirmed=[0])


def test_an_unlikely_kept_arc_is_made_at_once_and_spoils_little():
    parser = hbparse.load("english-fast")  # a model trained here would differ by processor
    sentences = [[token["form"] for token in s] for s in read_token_lists(TRAIN) if len(s) > 1]
    trees = list(parser.parse(sentences))

    def spoiled(**options):
        given = conllu.parse("".join(conll(*((t["form"],) for t in tree)) for tree in trees))
        for sentence in given:
            sentence[0].update(head=2, deprel="vocative")
        parsed = parser.parse(given, "greedy", keep_heads=True, **options)
        pairs = (zip(a[1:], b[1:], strict=True) for a, b in zip(trees, parsed, strict=True))
        return sum(old["head"] != new["head"] for pair in pairs for old, new in pair)

    assert spoiled(guidance=1e-6) < spoiled(guidance=0) / 2
