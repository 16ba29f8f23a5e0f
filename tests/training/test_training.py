import re
import shutil
from dataclasses import replace
from itertools import compress
from random import Random

import conllu
import numpy as np
import pytest

import hbparse
from hbparse import HbparseError
from hbparse.evaluation.trials import run_trial
from hbparse.io.conll.layout import XPOS
from hbparse.io.conll.treebank import read_treebank
from hbparse.network.model.columns import XPOS_TRAIT
from hbparse.network.model.file import load_model
from hbparse.network.model.initial import with_all_weights
from hbparse.network.model.ready import model_path
from hbparse.network.model.vocabulary import UNKNOWN
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.training import preparation
from hbparse.training.local_sgd import LocalSgd
from hbparse.training.losses import Objective
from hbparse.training.optimiser import Optimiser, RunningAverage

from support import DEV, TEST, TRAIN, conll

QUICK = {"preset": "fast", "epochs": 1}


@pytest.mark.parametrize("fixture", ["paper_model", "fast_model"])
def test_training_learns(request, fixture):
    model = load_model(request.getfixturevalue(fixture))
    assert run_trial(ModelStages(model), read_treebank(TEST), ParseOptions()).las > 70
    assert model.inventory.swap
    assert model.provenance.sentences == 80


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_the_seed_decides_the_model(tmp_path, preset):
    files = []
    for seed in (0, 0, 1):
        hbparse.train(DEV, TEST, tmp_path / "m", preset=preset, epochs=1, seed=seed)
        files.append((tmp_path / "m").read_bytes())
    assert files[0] == files[1] != files[2]
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_the_best_epoch_is_kept(tmp_path, monkeypatch, caplog):
    real = LocalSgd.run_part

    def spoil_the_last(trainer, part, *rest):
        report = real(trainer, part, *rest)
        for weight in trainer.average_weights.values() if part == 5 else ():
            weight[:] = 0
        return report

    monkeypatch.setattr(LocalSgd, "run_part", spoil_the_last)
    caplog.set_level("INFO", "hbparse")
    hbparse.train(TRAIN, DEV, tmp_path / "m", preset="paper", epochs=6)
    logged = [float(score) for score in re.findall(r"LAS (\S+)", caplog.text)]
    kept = run_trial(
        ModelStages(load_model(tmp_path / "m")), read_treebank(DEV), ParseOptions("greedy")
    )
    assert kept.las == pytest.approx(max(logged), abs=0.01)
    assert kept.las > logged[-1]


def test_a_nan_loss_spares_the_best_model_and_resume_carries_on(tmp_path, monkeypatch, caplog):
    path, real = tmp_path / "m", Objective.losses

    def poisoned(objective, batch):
        factor = float("nan") if path.exists() else 1.0
        return {name: loss * factor for name, loss in real(objective, batch).items()}

    with monkeypatch.context() as patch:
        patch.setattr(Objective, "losses", poisoned)
        with pytest.raises(HbparseError, match="NaN"):
            hbparse.train(TRAIN, DEV, path, preset="fast", epochs=3)
    assert next(hbparse.load(path).parse([["Yes"]], scores=True))[0]["head"] == 0
    with pytest.raises(HbparseError, match="other data"):
        hbparse.train(TEST, DEV, path, resume=True)
    caplog.set_level("INFO", "hbparse")
    hbparse.train(TRAIN, DEV, path, resume=True)
    assert re.findall(r"epoch (\d/\d)", caplog.text) == ["2/3", "3/3"]


def test_fine_tuning_learns_new_labels_and_keeps_old_skills(fast_model, tmp_path):
    data = tmp_path / "new.conllu"
    data.write_text(TRAIN.read_text().replace("\tdet\t", "\tarticle\t").replace("DET", "ART"))
    parser = hbparse.train(data, data, from_model=fast_model, epochs=8, learning_rate=0.003)
    [parsed] = parser.parse([["The", "dog", "slept", "."]])
    assert [token["deprel"] for token in parsed] == ["article", "nsubj", "root", "punct"]
    assert parsed[0]["upos"] == "ART"
    assert "det" in parser.info()["labels"]


def test_traits_that_fine_tuning_adds_do_not_disturb_the_tags():
    model, gold = load_model(model_path("english-fast")), read_treebank(TEST)
    added = [trait for trait in model.targets.traits if trait.startswith(XPOS_TRAIT)]
    kept = [trait not in added for trait in model.targets.traits]
    model.targets.traits = list(compress(model.targets.traits, kept))
    model.weights |= {name: model.weights[name][kept] for name in ("traits.weight", "traits.bias")}
    model.tuning = replace(model.tuning, trait_weight=8.0)
    targets = replace(model.targets, traits=model.targets.traits + added)
    grown = with_all_weights(replace(model, targets=targets), np.random.default_rng(0))

    def tags(model):
        results = ModelStages(model).run([tree.sentence for tree in gold], ParseOptions(retag=True))
        return [next(result.annotated()).column(XPOS) for result in results]

    assert tags(grown) == tags(model)


def test_conll_x_with_xpos_vectors_and_labels_that_train_lacks(tmp_path):
    def treebank(name, label):
        text = conll(("a", "DT", 2, label), ("b", "NN", 0, "ROOT")) + conll(("c", "NN", 0, "ROOT"))
        (tmp_path / name).write_text(re.sub(r"(DT|NN)\t_", r"_\t\1", text))
        return tmp_path / name

    (tmp_path / "v.txt").write_text("a 0.5 1.0\nz 1.0 0.0\n")
    files = treebank("train", "NMOD"), treebank("dev", "NEW")
    parser = hbparse.train(*files, preset="paper", tags="xpos", embeddings=tmp_path / "v.txt")
    [parsed] = parser.parse([[("z", "DT"), ("b", "NN")]])
    assert sorted(token["deprel"] for token in parsed) == ["NMOD", "ROOT"]
    assert (parser.info()["vectors"], parser.info()["swap"]) == (2, False)


def test_multi_root_treebanks(tmp_path):
    (tmp_path / "t").write_text(conll(("a", "X", 0, "top"), ("b", "Y", 0, "top")) * 40)
    parser = hbparse.train(tmp_path / "t", preset="paper", epochs=10, multi_root=True)
    assert [token["head"] for token in next(parser.parse([[("a", "X"), ("b", "Y")]]))] == [0, 0]


def test_one_word_sentences_without_tags(tmp_path):
    (tmp_path / "t").write_text(conll(("a", "_", 0, "root")) * 10)
    [parsed] = hbparse.train(tmp_path / "t", **QUICK).parse([["a", "a"]])
    assert sorted((t["deprel"], t["upos"]) for t in parsed) == [("dep", "_"), ("root", "_")]


def test_switches_leave_parts_out(caplog):
    parser = hbparse.train(TRAIN, DEV, swap=False, siblings=False, **QUICK)
    assert "3 non-projective" in caplog.text
    with pytest.raises(HbparseError, match="--siblings"):
        parser.parse([], "eisner2")
    crossing = conllu.parse(conll(("a", "_", 3), ("b", "_", 4), ("c",), ("d",)))
    with pytest.raises(HbparseError, match="no SWAP"):
        list(parser.parse(crossing, keep_heads=True))


def test_bad_outputs_fail_before_training(tmp_path):
    train = shutil.copy(TRAIN, tmp_path / "train")
    for output in (tmp_path / "missing" / "m", tmp_path, train):
        with pytest.raises(HbparseError, match="cannot write"):
            hbparse.train(train, tmp_path / "no-such-dev", output)


def test_words_are_hidden_in_training_and_rare_ones_most(monkeypatch):
    seen, real = [], Objective.losses

    def watched(objective, batch):
        seen.append({name: ids[batch.words, 0] for name, ids in batch.tokens.inputs.items()})
        return real(objective, batch)

    monkeypatch.setattr(Objective, "losses", watched)
    hbparse.train(TRAIN, DEV, preset="paper", epochs=3)  # it knows every word of TRAIN
    words, tags = (np.concatenate([batch[name] for batch in seen]) for name in ("words", "tags"))
    forms = [form.lower() for tree in read_treebank(TRAIN) for form in tree.sentence.column(1)]
    expected = np.mean([0.05 + 0.5 / (0.5 + forms.count(form)) for form in forms])
    assert np.mean(words == UNKNOWN) == pytest.approx(expected, abs=0.03)
    assert UNKNOWN not in tags


def test_dropout_is_on_and_the_rate_warms_up_and_decays(monkeypatch):
    rates, real = [], Optimiser.update

    def watched(optimiser, loss, progress):
        value = real(optimiser, loss, progress)
        rates.append(optimiser._adam.learning_rate)
        assert optimiser._layers.dropout == 0.15
        return value

    monkeypatch.setattr(Optimiser, "update", watched)
    hbparse.train(TRAIN, DEV, preset="paper", epochs=5, learning_rate=0.01)
    peak = int(np.argmax(rates))
    assert rates[0] < 0.001 < 0.005 < rates[peak] <= 0.01
    assert rates[peak:] == sorted(rates[peak:], reverse=True)
    assert rates[-1] == pytest.approx(0.0003)


def test_the_running_average_follows_the_weights_and_smooths_them():
    average = RunningAverage()
    for step in range(60):
        average.add({"w": np.array([5.0 + (-1) ** step])})
    assert average.weights["w"][0] == pytest.approx(5, abs=0.12)


def test_rich_morphology_is_read_from_the_insides_of_words(tmp_path, monkeypatch):
    """The tense lies between a new stem and a long ending."""

    def sentences(seed):
        random, blocks = Random(seed), []
        for _ in range(150):
            stem, tense = "".join(random.choices("bdkmaeiu", k=5)), random.choice(["xo", "yz"])
            blocks.append(f"1\t{stem}{tense}larda\t_\tVERB\t_\tTense={tense}\t0\troot\t_\t_\n\n")
        (path := tmp_path / str(seed)).write_text("".join(blocks))
        return path

    scores = []
    for bundles in (3, 2):
        monkeypatch.setattr(preparation, "_MANY_BUNDLES", bundles)
        parser = hbparse.train(sentences(1), preset="fast", epochs=12, splitter=False)
        parsed = parser.parse(hbparse.read(gold := sentences(2)), overwrite=["feats"])
        scores.append(hbparse.evaluate(gold, parsed).feats)
    assert scores[0] < 70 < 95 < scores[1]
