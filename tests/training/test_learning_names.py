import logging
import re
from contextlib import contextmanager
from dataclasses import replace

import conllu
import numpy as np
import pytest

import hbparse
from hbparse import HbparseError
from hbparse.io.conll.batch import Batch
from hbparse.io.conll.reader import read_conll
from hbparse.network.model.file import load_model, save_model
from hbparse.network.model.ready import model_path
from hbparse.pipeline.language_models import LanguageModels
from hbparse.training.checkpoints import RunFiles
from hbparse.training.names.corpus import texts_of
from hbparse.training.names.examples import NameSwapper, recased, taken

from languages import text_of, treebank
from named import NAMES, TEXT, named_file, names_written, noted, without_names
from support import DEV, FIXTURES, TRAIN, run

TINY = FIXTURES / "v2-text.model"  # of the made-up language


def parsed(model, text=TEXT, **options):
    parser = model if isinstance(model, hbparse.Parser) else hbparse.load(model)
    return "".join(sentence.serialize() for sentence in parser.parse_text(text, **options))


def with_places(text, kind="PLACE"):
    """The made-up language, in which each oblique noun and its article are a name."""
    pattern = r"(\tdet\t_\t)(_|SpaceAfter=No)(\n.*\tobl\t_\t)(_|SpaceAfter=No)"
    noted = re.sub(pattern, rf"\1NER=B-{kind}|\2\3NER=I-{kind}|\4", text)
    return noted.replace("|_\n", "\n")


def places_found(model, kind="PLACE", **options):
    """The share of new sentences whose names are right."""
    text = treebank(40, seed=9)
    sentences = hbparse.load(model).parse(conllu.parse(text), entities=True, **options)
    pairs = zip(sentences, with_places(text, kind).split("\n\n"), strict=False)
    return np.mean([names_written(own.serialize()) == names_written(gold) for own, gold in pairs])


@pytest.fixture
def places(tmp_path):
    (path := tmp_path / "places.conllu").write_text(with_places(treebank(100, seed=1)))
    return path


@contextmanager
def stopped_after_an_epoch_of_names():
    save_epoch = RunFiles.save_epoch

    def stopping(files, latest, best):
        save_epoch(files, latest, best)
        if latest.recogniser:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(RunFiles, "save_epoch", stopping)
        yield


def test_names_are_added_and_nothing_else_changes(names_model, nameless_model):
    with_names = parsed(names_model, entities=True, scores=True)
    assert names_written(with_names) == NAMES
    before = parsed(nameless_model, scores=True)
    assert without_names(with_names) == parsed(names_model, scores=True) == before
    old, new = (hbparse.load(model).info() for model in (nameless_model, names_model))
    assert (old["entities"], new["entities"]) == ([], ["LOC", "ORG", "PER"])
    assert new["training"] == old["training"]
    assert new["entity_training"]["dev_f1"] > 90


def test_both_back_ends_and_eight_bits_find_the_same_names(names_model, tmp_path):
    assert names_written(parsed(names_model, entities=True, backend="dynet")) == NAMES
    save_model(load_model(names_model), tmp_path / "small", bits=8)
    assert names_written(parsed(tmp_path / "small", entities=True)) == NAMES


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"types": ["A|B"]}, "settings for names"),
        ({"context_size": 64}, "settings for names"),
        ({"types": ["A", "B"]}, "'tags.weight' has shape"),
        ({"words": []}, "'words.table' has shape"),
    ],
)
def test_a_damaged_recogniser_is_refused(tmp_path, places, change, message):
    hbparse.train(None, None, tmp_path / "m", from_model=TINY, entities=places, epochs=1)
    model = load_model(tmp_path / "m")
    model.recogniser.settings = replace(model.recogniser.settings, **change)
    save_model(model, tmp_path / "m")
    with pytest.raises(HbparseError, match=f"is damaged.*{message}"):
        hbparse.load(tmp_path / "m")


def test_a_treebank_teaches_names_and_a_file_without_notes_does_not(places, tmp_path):
    (plain := tmp_path / "plain.conllu").write_text(treebank(300, seed=2))
    hbparse.train([places, plain], None, tmp_path / "m", from_model=TINY, epochs=1)
    assert hbparse.load(tmp_path / "m").info()["entity_training"]["files"] == [places.name]
    assert places_found(tmp_path / "m") > 0.9
    assert hbparse.train(plain, from_model=TINY, epochs=1).info()["entities"] == []


def test_silver_trees_teach_names(places, tmp_path):
    (plain := tmp_path / "plain.conllu").write_text(treebank(40, seed=2))
    hbparse.train(plain, None, tmp_path / "m", from_model=TINY, silver=places, epochs=1)
    assert places_found(tmp_path / "m") > 0.9


def test_fine_tuning_keeps_the_names_or_learns_other_types(places, tmp_path):
    hbparse.train(None, None, tmp_path / "m", from_model=TINY, entities=places, epochs=8)
    (plain := tmp_path / "plain.conllu").write_text(treebank(60, seed=2))
    hbparse.train(plain, None, tmp_path / "tuned", from_model=tmp_path / "m", epochs=2)
    assert places_found(tmp_path / "tuned") > 0.9
    places.write_text(places.read_text().replace("PLACE", "où-ça"))
    hbparse.train(None, None, tmp_path / "m", from_model=tmp_path / "m", entities=places)
    assert hbparse.load(tmp_path / "m").info()["entities"] == ["où-ça"]
    assert places_found(tmp_path / "m", "où-ça") > 0.9


def test_a_multilingual_model_learns_names_and_stays_multilingual(places, tmp_path):
    base, named = FIXTURES / "v3-multilingual.model", places.rename(tmp_path / "la_x-ud-train")
    hbparse.train(None, None, tmp_path / "m", from_model=base, entities=named, epochs=10)
    assert places_found(tmp_path / "m", language="la") > 0.9
    text = text_of(treebank(5, 1, "unspaced"), "")
    found = parsed(tmp_path / "m", text, language="zh", entities=True)
    assert without_names(found) == parsed(base, text, language="zh")


def test_a_model_that_reads_tags_learns_from_a_file_without_them(tmp_path):
    path, base = named_file(tmp_path / "names", 100), FIXTURES / "v3-paper.model"
    parser = hbparse.train(from_model=base, entities=path)
    tagged = re.sub(r"(?m)^(\d+\t\S+\t_\t)_", r"\1NOUN", noted("Nora works for IBM ."))
    [found] = parser.parse(conllu.parse(tagged), entities=True)
    assert names_written(found.serialize()) == NAMES[-2:]


def test_a_recogniser_reads_the_transformer(tmp_path):
    pytest.importorskip("transformers")
    folder = pytest.importorskip("encoders").save_bert(tmp_path / "encoder")
    options = {"transformer": folder, "entities": named_file(tmp_path / "names", 60)}
    hbparse.train(TRAIN, DEV, tmp_path / "m", preset="fast", epochs=1, language="en", **options)
    assert load_model(tmp_path / "m").recogniser.settings.pretrained_size == 8
    assert names_written(parsed(tmp_path / "m", entities=True)) == NAMES


@pytest.mark.parametrize("has_treebank", [False, True])
def test_a_stopped_run_resumes(places, tmp_path, caplog, has_treebank):
    def train(**options):
        options = {"from_model": TINY, "entities": places, "epochs": 3} | options
        return hbparse.train(places if has_treebank else None, None, tmp_path / "m", **options)

    with stopped_after_an_epoch_of_names():
        train()
    (other := tmp_path / "other").write_text(with_places(treebank(50, seed=3)))
    with pytest.raises(HbparseError, match=r"cannot resume.*other data"):
        train(resume=True, entities=other)
    with caplog.at_level(logging.INFO, "hbparse"):
        record = train(resume=True).info()["entity_training"]
    assert re.findall(r"names, epoch (\d+)", caplog.text)[0] == "2"
    assert record["epochs_done"] == record["epochs"]
    assert not (tmp_path / "m.checkpoint").exists()
    finished = load_model(tmp_path / "m").recogniser.weights
    train(resume=True)
    again = load_model(tmp_path / "m").recogniser.weights
    assert all(np.array_equal(finished[name], again[name]) for name in finished)


def texts_in(path, text):
    path.write_text(text)
    models = LanguageModels(load_model(model_path("english-fast")))
    return texts_of(models, read_conll(path), None, splits_again=True)


def written(batch):
    return "".join(sentence.serialize() for sentence in batch)


def test_names_move_to_the_words_of_the_models_splitter(tmp_path):
    text = noted("We saw Ada/B-PER Lovelace's/I-PER notes, didn't we?") + noted("Oslo/B-LOC won.")
    text += "1-2\tIBM's" + "\t_" * 8 + "\n" + noted("IBM/B-ORG 's turn")
    [own] = texts_in(tmp_path / "names", text)
    assert own.batch.lengths.tolist() == [11, 3, 3]
    expected = [("Ada Lovelace 's", "PER"), ("Oslo", "LOC"), ("IBM", "ORG")]
    assert names_written(written(own.batch)) == expected


def test_swapping_puts_whole_names_of_the_same_type_in_the_same_places(tmp_path):
    [pool] = texts_in(tmp_path / "a", noted("Mary/B-PER Ann/I-PER Evans/I-PER saw Lima/B-LOC"))
    (tmp_path / "b").write_text(noted("Al/B-PER left New/B-LOC York/I-LOC") + noted("Hi Jo/B-PER"))
    batch = Batch.of(list(read_conll(tmp_path / "b")))
    swapped = NameSwapper([pool]).swapped(batch, 1, np.random.default_rng(0))
    name = "Mary/B-PER Ann/I-PER Evans/I-PER"
    assert written(swapped) == noted(f"{name} left Lima/B-LOC") + noted(f"Hi {name}")


def test_sentences_are_recased_whole_and_keep_their_names(tmp_path):
    (tmp_path / "a").write_text(noted("in Izmir/B-LOC") * 60)
    batch = Batch.of(list(read_conll(tmp_path / "a")))
    changed = recased(taken(batch, range(60)), "tr", 0.5, np.random.default_rng(0))
    texts = ["in Izmir", "İN IZMİR", "in ızmir", "İn Izmir"]
    assert {each.serialize() for each in changed} == {noted(f"{text}/B-LOC") for text in texts}


def test_too_many_types_are_refused(tmp_path):
    (tmp_path / "a").write_text("".join(noted(f"bako/B-T{n}") for n in range(251)))
    with pytest.raises(HbparseError, match="251 types of names, over the limit of 250"):
        hbparse.train(from_model=TINY, entities=tmp_path / "a")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"entities": TRAIN}, "sample-train.conllu has no notes of names"),
        ({"entities": (), "silver": TRAIN}, "sample-train.conllu has no notes of names"),
        ({"dev": DEV}, "sample-dev.conllu has no notes of names"),
        ({"entities": FIXTURES}, "--entities needs a file"),
        ({"from_model": None}, "give a treebank"),
        ({"entities": ()}, "give a treebank"),
        ({"preset": "fast"}, "--preset needs a treebank"),
    ],
)
def test_what_cannot_teach_names_is_refused(places, options, message):
    with pytest.raises(HbparseError, match=message):
        hbparse.train(**{"from_model": TINY, "entities": places} | options)


def test_the_command_adds_names_and_lists_them(places, tmp_path, monkeypatch):
    monkeypatch.setenv("HBPARSE_MODELS", str(tmp_path / "added"))
    _, error = run("parse", "-m", TINY, "--entities", stdin="Lo bako.", status=1)
    assert "knows no names" in error
    run("train", "--from", TINY, "--entities", places, "--epochs", 1, "-o", tmp_path / "xx.model")
    listed, _ = run("models", "--add", tmp_path / "xx.model")
    assert re.search(r"^xx .* yes +\(added\)$", listed, re.MULTILINE)
