import itertools
import pickle

import networkx
import pandas
import pytest

import hbparse
from hbparse import HbparseError

TEXT = "The very old dog didn't see Maria's two cats.\r\n\r\nIt slept in the cafe\u0301."


@pytest.fixture(scope="module")
def parser():
    return hbparse.load("english")


@pytest.fixture(scope="module")
def document(parser):
    return next(parser.parse_documents([TEXT], scores=True))


def test_documents_keep_their_ids_and_come_lazily(parser):
    assert [(d.id, len(d.words)) for d in parser.parse_documents(["Yes", ("x", ""), "No."])] == [
        *[(0, 1), ("x", 0), (2, 2)]
    ]
    assert [d.id for d in parser.parse_documents({"a": "Yes."})] == ["a"]
    assert next(parser.parse_documents(itertools.repeat("Yes."))).text == "Yes."


def test_bad_documents(parser):
    for texts, message in [("A string.", "a list of texts"), ([("x", None)], "document 'x'")]:
        with pytest.raises(HbparseError, match=message):
            list(parser.parse_documents(texts))
    bad, good = parser.parse_documents([None, "Yes."], skip_invalid=True)
    assert (bool(bad.error), bad.words, good.error) == (True, [], None)


def test_words_say_what_parse_text_does(parser, document):
    parsed = list(parser.parse_text(TEXT, scores=True, offsets=True))
    assert document.to_conllu() == "".join(sentence.serialize() for sentence in parsed)
    for word, token in zip(document.words, itertools.chain(*parsed), strict=True):
        found = word.form, word.upos, word.deprel, word.head.id if word.head else 0
        assert found == tuple(token[name] for name in ("form", "upos", "deprel", "head"))
        assert f"{word.start}:{word.end}" == token["misc"]["TokenRange"]
        assert word.confidence == pytest.approx(float(token["misc"]["ArcProb"]), abs=1e-4)


def test_subtrees_and_paths_agree_with_networkx(document):
    sentence = pickle.loads(pickle.dumps(document)).sentences[0]
    graph = networkx.DiGraph((word.head, word) for word in sentence if word.head)
    for word, other in itertools.product(sentence, repeat=2):
        assert word.path_to(other) == networkx.shortest_path(
            graph.to_undirected(as_view=True), word, other
        )
        assert set(word.subtree) == {word, *networkx.descendants(graph, word)}
        assert word.children == list(graph.successors(word))
    with pytest.raises(HbparseError, match="different trees"):
        document.words[0].path_to(document.words[-1])


def test_spans_are_cut_from_the_original_text(document):
    first, second = document.sentences
    assert (first.root.child("nsubj").subtree.text, second.text) == (
        "The very old dog",
        "It slept in the cafe\u0301.",
    )
    assert [(phrase.text, phrase.root.form) for phrase in document.noun_phrases] == [
        *[("The very old dog", "dog"), ("Maria's two cats", "cats")],
        *[("It", "It"), ("the cafe\u0301", "café")],
    ]


def test_the_words_of_a_fused_token_share_its_place(made_up_model):
    [document] = hbparse.load(made_up_model).parse_documents(["Lo tusko mebrat du sarno."])
    assert [(w.form, w.text, w.lemma) for w in document.words[3:5]] == [
        ("de", "du", "de"),
        ("lo", "du", "lo"),
    ]
    assert document.words[1].feats == {"Number": "Sing"}


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_missing_value_in_a_series_is_an_empty_document(parser, dtype):
    series = pandas.Series(["Yes.", None, float("nan"), pandas.NA], [*"abcd"], dtype)
    found = [(d.id, d.text, d.error, len(d.words)) for d in parser.parse_documents(series)]
    assert found == [("a", "Yes.", None, 2), *((name, "", None, 0) for name in "bcd")]
    assert [d.text for d in parser.parse_documents([float("nan"), pandas.NA])] == ["", ""]


def test_half_of_a_character_keeps_its_place_and_can_be_written(parser):
    [document] = parser.parse_documents(["So \ud83d good."])
    [sentence] = parser.parse_text("So \ud83d good.")
    assert [(w.form, w.start) for w in document.words][1:3] == [("\ufffd", 3), ("good", 5)]
    assert "\ufffd".encode() in parser.correct(sentence, 1, head=3).serialize().encode()


def test_a_document_holds_nothing_of_the_others_in_its_batch():
    parser = hbparse.load()

    def kept(others):
        texts = ["The dog slept.", *(f"Zebra{n} saw it." for n in range(others))]
        return pickle.dumps(next(parser.parse_documents(texts, scores=True)))

    assert b"Zebra" not in kept(300)
    assert len(kept(300)) < 1.1 * len(kept(0))
