import pytest
from hbparse.text.plain import read_input, read_text_string
from hypothesis import given
from hypothesis import strategies as st

from hbparse import HbparseError, limits
from hbparse.model.lexicon import composed


def forms(sentences):
    return [" ".join(sentence.column(1)) for sentence in sentences]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We can't stay. It leaves at six.", ["We ca n't stay .", "It leaves at six ."]),
        ("I cannot, and she won’t", ["I can not , and she wo n’t"]),
        (
            "Dr. Li paid $3.50 (see http://a.example/b).",
            ["Dr. Li paid $ 3.50 ( see http://a.example/b ) ."],
        ),
        ("A title\r\n\r\nA wrapped\r\nline.", ["A title", "A wrapped line ."]),
        (" \n\n", []),
    ],
)
def test_english_is_split_as_in_the_treebank(text, expected):
    assert forms(read_text_string(text, "en", False)) == expected


@given(st.text(st.sampled_from("aB1 .,'\"<&#-\n\u00a0\u200b\u0301中😀"), max_size=40))
def test_words_and_spaces_rebuild_the_text(text):
    sentences = list(read_text_string(text, "en", False))
    for sentence in sentences:
        rebuilt = "".join(word[1] + " " * (word[9] == "_") for word in sentence.words)
        assert rebuilt == sentence.comment("text") + " "
    assert " ".join(s.comment("text") for s in sentences) == " ".join(composed(text).split())


def test_a_paragraph_without_end_is_split_as_it_arrives():
    sentences = read_text_string("The dog sleeps\nhere. " * 1500, "en", False)
    assert forms(sentences) == ["The dog sleeps here ."] * 1500


def test_tokens(tmp_path):
    (tmp_path / "in.txt").write_bytes("\ufeff# 我\t来 \r\n\r\n_  b.\n".encode())
    sentences = list(read_input(tmp_path / "in.txt", "tokens", "utf-8", "zh"))
    assert forms(sentences) == ["# 我 来", "_ b."]
    assert [sentence.comment("sent_id") for sentence in sentences] == ["1", "2"]


def test_other_languages_are_pointed_to_tokens(caplog):
    with pytest.raises(HbparseError, match="--input tokens"):
        read_text_string("Szia.", "hu", False)
    read_text_string("Hello.", None, False)
    assert "--input tokens" in caplog.text


def test_an_endless_sentence_is_refused_or_passed_on():
    text = "Fine.\n\n" + "word " * (limits.SENTENCE_WORDS + 1)
    with pytest.raises(HbparseError, match=":3: the sentence is over the limit"):
        list(read_text_string(text, "en", False))
    assert [bool(s.problem) for s in read_text_string(text, "en", True)] == [False, True]
