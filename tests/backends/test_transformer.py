import json
import runpy
import shutil
import sys

import numpy as np
import pytest

import hbparse
from hbparse import HbparseError
from hbparse.backends import transformer
from hbparse.backends.transformer import Encoder, find_checkpoint, open_encoder
from hbparse.decoding.registry import DECODERS
from hbparse.model.vectors import read_vectors

from support import DEV, ROOT, TRAIN, is_tree

pytestmark = pytest.mark.xdist_group("transformer")  # importing the libraries is slow


@pytest.fixture(scope="module")
def encoders():
    pytest.importorskip("transformers")
    return pytest.importorskip("encoders")


@pytest.fixture(scope="module", params=["bert", "roberta"])
def folder(request, encoders, tmp_path_factory):
    return getattr(encoders, f"save_{request.param}")(tmp_path_factory.mktemp("encoder"))


def embed(folder, *sentences, precision="float32"):
    encoder = open_encoder(find_checkpoint(str(folder)), precision)
    return encoder.embed([tuple(s) for s in sentences])


def test_a_word_is_the_mean_of_its_pieces_over_the_middle_layers(folder):
    from transformers import AutoModel, AutoTokenizer

    words = ["The", "dogs", "slept", "."]
    tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
    text = tokenizer(words, is_split_into_words=True, return_tensors="pt")
    layers = AutoModel.from_pretrained(folder)(**text, output_hidden_states=True).hidden_states
    pieces, owners = (layers[2] + layers[3])[0].detach().numpy() / 2, np.array(text.word_ids())
    expected = [pieces[owners == word].mean(axis=0) for word in range(len(words))]
    found = embed(folder, ["A", "longer", "one", "pads", "it"], words)[1]
    np.testing.assert_allclose(found, expected, atol=0.003)  # they are kept as float16


def test_the_encoder_runs_at_the_precision_asked_for(encoders, tmp_path):
    sizes = {"hidden_size": 96, "intermediate_size": 136, "initializer_range": 0.1}
    folder, words = encoders.save_bert(tmp_path, **sizes), ["the", "dog", "slept", "."]
    rounded, exact = (embed(folder, words, precision=p)[0] for p in ("int8", "float32"))
    assert 0.001 < np.abs(rounded - exact).mean() < 0.05
    model = hbparse.train(DEV, DEV, preset="fast", epochs=1, transformer=folder, splitter=False)
    asked, real = [], transformer.open_encoder
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(transformer, "open_encoder", lambda c, p: asked.append(p) or real(c, p))
        for precision in (None, "float32"):
            list(model.parse([words], precision=precision))
    assert asked == ["int8", "float32"]


def test_long_sentences_and_words_without_pieces(folder):
    [vectors] = embed(folder, ["the", "dog", "\u200b", "x" * 5000, "[SEP]", "</s>"] * 20)
    assert vectors.shape == (120, 8)
    assert (np.isfinite(vectors).all(), np.abs(vectors).sum(axis=1).all()) == (True, True)


def test_training_reads_each_sentence_once_and_every_decoder_works(folder, tmp_path, monkeypatch):
    read, real = [], Encoder._read
    monkeypatch.setattr(Encoder, "_read", lambda self, new: read.extend(new) or real(self, new))
    hbparse.train(TRAIN, DEV, tmp_path / "m", preset="fast", epochs=3, transformer=folder)
    assert 80 < len(read) == len(set(read))
    parser = hbparse.load(tmp_path / "m")
    assert parser.info()["transformer"]["name"] == str(folder)
    for decoder in DECODERS:
        [parsed] = parser.parse_text("An unheard-of dog slept.", decoder=decoder, scores=True)
        assert is_tree([token["head"] for token in parsed])


def test_a_changed_or_missing_encoder_is_refused(encoders, tmp_path):
    folder = encoders.save_bert(tmp_path / "encoder")
    hbparse.train(DEV, DEV, tmp_path / "m", preset="fast", epochs=1, transformer=folder)
    for spoil, message in [(encoders.save_roberta, "has changed"), (shutil.rmtree, "no such")]:
        spoil(folder)
        open_encoder.cache_clear()
        with pytest.raises(HbparseError, match=message):
            list(hbparse.load(tmp_path / "m").parse([["Yes"]]))


def test_an_encoders_own_code_is_never_run(encoders, tmp_path):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.A", "AutoModel": "own.B"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(HbparseError, match="cannot load the transformer"):
        hbparse.train(TRAIN, DEV, transformer=tmp_path)
    assert not (tmp_path / "ran").exists()


def test_being_offline_is_explained(encoders, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(HbparseError, match=r"cannot load.*while online"):
        hbparse.train(TRAIN, DEV, transformer="nobody/nothing")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(HbparseError, match=r"\[transformer\] extra"):
        hbparse.train(TRAIN, DEV, transformer="any")


def test_static_vectors_are_derived_from_any_kind_of_encoder(folder, tmp_path):
    main = runpy.run_path(str(ROOT / "scripts" / "derive_vectors.py"))["main"]
    main([str(tmp_path / "v"), "--source", str(folder), "--size", "4"], standalone_mode=False)
    vectors = read_vectors(tmp_path / "v", (), 1000, "utf-8")
    assert (vectors.size, {".", "##s"} <= set(vectors.keys)) == (4, True)
    assert vectors.lookup(["zebras"]).any()
