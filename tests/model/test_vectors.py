import gzip

import numpy as np
import pytest

from hbparse import HbparseError
from hbparse.network.model.vectors import read_vectors

BODY = "cat 1.0 0.0\nRoute 66 0.5 0.5\n. . . 0.0 -1.0\n7 -1.0 0.0\n"


def read(tmp_path, text, name="v.vec", needed=(), limit=100):
    data = text.encode(errors="surrogateescape")
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return read_vectors(tmp_path / name, needed, limit, "utf-8")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (BODY, "v.txt"),
        ("4 2\n" + BODY, "v.vec.gz"),
        ("\ufeff4 2\n" + BODY.replace("\n", " \r\n") + "\n", "v.vec"),
        (BODY.replace("cat 1.0 ", "cat\t1.0  ") + "cat 9.0 9.0\n", "v.vec"),
    ],
)
def test_every_layout_gives_the_same_table(tmp_path, text, name):
    vectors = read(tmp_path, text, name)
    assert vectors.keys == ["cat", "Route 66", ". . .", "7"]
    found = vectors.lookup(["Cat", "Route 66", ". . .", "dog"])
    np.testing.assert_allclose(
        found / found[0, 0], [[1, 0], [0.5, 0.5], [0, -1], [0, 0]], atol=0.01
    )


def test_a_key_cut_in_the_middle_of_a_character_is_left_out(tmp_path, caplog):
    assert read(tmp_path, "2 2\ncaf\udcc3 0.5 1.0\ndog 1.0 0.5\n").keys == ["dog"]
    assert "left out 1" in caplog.text


def test_a_large_file_keeps_its_top_and_the_needed_words(tmp_path):
    text = "".join(f"w{n} 0.5 {n}.0\n" for n in range(50))
    assert read(tmp_path, text, needed={"w40"}, limit=2).keys == ["w0", "w1", "w40"]


def test_an_unknown_word_is_the_mean_of_its_pieces(tmp_path):
    vectors = read(tmp_path, "cafe 1.0 0.0\n##s 0.0 1.0\n")
    np.testing.assert_allclose(
        vectors.lookup(["Cafés"])[0], vectors.lookup(["cafe", "##s"]).mean(0)
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BODY + "dog 0.1\n", "v.vec:5: vectors of uneven length"),
        (BODY + "dog 0.1 0.2 0.3\n", "v.vec:5: vectors of uneven length"),
        (BODY + "dog 1 2 3\n", "v.vec:5: vectors of uneven length"),
        ("4 3\n" + BODY, "v.vec:2: vectors of uneven length"),
        (BODY + "dog nan 1.0\n", "v.vec:5: .*not a finite number"),
        ("just some words\n", "v.vec:1: expected a word and its values"),
        ("5 2\n" + BODY, "v.vec:1: the header promises 5 vectors.* after 4"),
        ("\udce9t\udce9 0.5 1.0\n" * 20, "v.vec:11: .*--encoding"),
        ("", "holds no vectors"),
    ],
)
def test_errors(tmp_path, text, message):
    with pytest.raises(HbparseError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(("mark", "limit", "kept"), [("", None, 3), ("##", None, 5), ("##", 4, 4)])
def test_by_default_only_whole_words_are_limited(tmp_path, monkeypatch, mark, limit, kept):
    monkeypatch.setattr("hbparse.network.model.vectors._USUAL_LIMIT", 3)
    text = "".join(f"{mark}{key} 1.0 0.5\n" for key in "abcde")
    assert len(read(tmp_path, text, limit=limit).keys) == kept
