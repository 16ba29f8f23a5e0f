"""Cutting words as cased BERT does, against the tokeniser itself."""

import runpy

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from hbparse.network.model.container import packed, unpacked
from hbparse.network.model.file import load_model, save_model
from hbparse.network.model.vectors import Vectors, read_vectors

from support import FIXTURES, ROOT

pytestmark = pytest.mark.xdist_group("transformer")  # importing the libraries is slow

WORDS = [
    "Éléphants", "Übergrößenträgerinnen", "İstanbul'da", "người", "Ёлкой", "किताबें", "தமிழில்",
    "น้ำแข็ง", "한국어를", "北京大学", "食べました", "𠮷野家", "می\u200cخواهم", "20°C", "5€",
    "«l’été»", "New York", "e-mail", "a+b", "co\u00adop",
]  # fmt: skip
ALPHABET = sorted(set("".join(WORDS)) - {" "})
LONGER = ["Él", "##ants", "Übergrößenträger", "##innen", "किता", "##ें", "한국", "##ました", "北京"]
PIECES = [*ALPHABET, *LONGER, *("##" + character for character in ALPHABET)]


@pytest.fixture(scope="module")
def tokenizer():
    transformers = pytest.importorskip("transformers")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *PIECES]
    rows = {piece: row for row, piece in enumerate(pieces)}
    return transformers.BertTokenizer(rows, do_lower_case=False)


def cut(keys, word):
    vectors = Vectors.quantise(keys, np.ones((len(keys), 1)))
    return [keys[row] for row in vectors._rows_of(word)]


@given(word=st.sampled_from(WORDS) | st.text([*ALPHABET, " "], max_size=20))
def test_words_are_cut_as_the_tokeniser_cuts_them(tokenizer, word):
    assume(word in PIECES or word.lower() not in PIECES)  # a whole word's lower case comes first
    assert cut(PIECES, word) == tokenizer.tokenize(word)


def test_derived_vectors_keep_the_tokenisers_pieces(tokenizer, tmp_path):
    import encoders

    encoders.save_bert(tmp_path, vocab_size=len(tokenizer))
    tokenizer.save_pretrained(tmp_path)
    main = runpy.run_path(str(ROOT / "scripts" / "derive_vectors.py"))["main"]
    main([str(tmp_path / "v"), "--source", str(tmp_path), "--all-scripts"], standalone_mode=False)
    vectors = read_vectors(tmp_path / "v", (), 1000, "utf-8")
    alphabet = read_vectors(tmp_path / "v", (), len(vectors.keys) - len(LONGER), "utf-8")
    assert cut(alphabet.keys, "한국어를") == ["한", "##국", "##어", "##를"]
    for word, found in zip(WORDS, vectors.lookup(WORDS), strict=True):
        pieces = tokenizer.tokenize(word)
        assert cut(vectors.keys, word) == pieces
        np.testing.assert_allclose(found, vectors.lookup(pieces).mean(axis=0), atol=1e-6)


def test_a_character_without_a_piece_costs_only_itself():
    assert cut(["A", "##b", "c", "##中"], "A☃bc中") == ["A", "##b", "c", "##中"]


def test_an_uncased_table_gets_words_without_capitals_and_accents():
    assert cut(["[CLS]", "cafe", "##s", "-", "s"], "CAFÉs-s") == ["cafe", "##s", "-", "s"]


@pytest.mark.parametrize(("recorded", "first"), [(False, "e"), (True, "é"), (None, "é")])
def test_a_model_cuts_words_as_it_did_in_training(tmp_path, recorded, first):
    with unpacked(FIXTURES / "v3-default.model") as (metadata, tensors):
        metadata |= {"vector_keys": ["E", "é", "e", "##s"], "cased_vectors": recorded}
        (tmp_path / "m").write_bytes(packed(metadata, tensors))
    save_model(load_model(tmp_path / "m"), tmp_path / "again")
    table = tensors["vectors.codes"] * tensors["vectors.scales"][:, None]
    expected = (table[metadata["vector_keys"].index(first)] + table[3]) / 2
    for name in ("m", "again"):
        [found] = load_model(tmp_path / name).vectors.lookup(["és"])
        np.testing.assert_allclose(found, expected, atol=1e-6)
