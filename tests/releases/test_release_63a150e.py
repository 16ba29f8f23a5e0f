"""A program written against release 63a150e, run on that release's models and checkpoint.

It uses every documented name, option, flag and JSON key, and nothing private. It passes on that
release and must pass on every later one, so add to it only what that release could do.
"""

import gzip
import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import conllu
import numpy as np
import pytest

import hbparse

ROOT = Path(__file__).parents[2]
TRAIN, DEV, TEST = (ROOT / "data" / f"sample-{part}.conllu" for part in ("train", "dev", "test"))
DEFAULT, PAPER, CHECKPOINT = (
    ROOT / "tests" / "fixtures" / f"v1-{name}.model" for name in ("default", "paper", "interrupted")
)
WORDS = ["The", "dog", "found", "a", "key", "."]
TEXT = "We can't stay. The last train leaves at six."
DECODERS = (
    "greedy beam dynamic-beam selectional backtrack bounded eisner mst eisner2 hill-climb ilp"
)
SCORES = "uas las upos exact_match words_f1 sentences_f1 words sentences labels"
INFO = (
    "format_version preset language reads_tags swap multi_root siblings cutoff cutoff_threshold "
    "guidance label_guidance calibrated parameters words vectors tags labels architecture training"
)
ARCHITECTURE = (
    "word_size spelling_size token_size encoder_size encoder_layers item_size relation_size "
    "stack_size stack_layers action_size history_size state_size arc_size label_size sibling_size"
)
TRAINING = (
    "preset treebank sentences words fingerprint embeddings fine_tuned_from seed learning_rate "
    "epochs epochs_done best_epoch dev_uas dev_las"
)
SEARCH_FLAGS = (
    "-m --model -o --output --input --decoder -b --beam-size --cutoff --heuristic --prune --margin "
    "--guidance --keep-heads --backend --encoding"
)
FLAGS = {
    "parse": f"{SEARCH_FLAGS} --n-best --scores --retag --min-marginal --at-most-one --time-limit "
    "-j --jobs --batch-size --stats --skip-invalid",
    "search-tree": f"{SEARCH_FLAGS} --sentence",
    "train": "--dev -o --output --preset --epochs --seed --learning-rate --embeddings "
    "--max-vectors --tags --swap --no-swap --siblings --no-siblings --multi-root --language --from "
    "--resume --skip-invalid --encoding",
    "train-cutoff": "-m --model --dev -o --output --epochs --seed --skip-invalid --encoding",
    "evaluate": "--json --no-punct --full-labels --encoding",
    "eval": "--json --no-punct --full-labels --encoding",
    "compare": "-m --model --dev -b --decoders --plot --json --encoding",
    "show": "-o --output --format --gold --doubt --encoding",
    "info": "--json",
}


def command(*arguments, stdin=""):
    words = [part for a in arguments for part in (a.split() if isinstance(a, str) else [str(a)])]
    line = [sys.executable, "-m", "hbparse", *words]
    done = subprocess.run(line, input=stdin, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def has(keys, found):
    return set(keys.split()) <= set(found)


def arcs(sentence):
    return [f"{token['head']} {token['deprel']}" for token in sentence]


def test_the_public_names():
    names = "HbparseError ParsedSentence Parser Scores evaluate load parse train train_cutoff"
    assert has(names, hbparse.__all__)
    assert all(callable(getattr(hbparse, name)) for name in names.split())
    assert issubclass(hbparse.HbparseError, ValueError)
    assert hbparse.__version__ in command("--version")


@pytest.mark.parametrize("name", FLAGS)
def test_every_flag_is_offered(name):
    assert has(FLAGS[name], command(name, "-h").replace(",", " ").split())


@pytest.mark.parametrize(
    "options",
    [
        *({"decoder": name} for name in DECODERS.split()),
        {"decoder": "backtrack", "b": 4, "heuristic": "prose", "cutoff": True},
        {"decoder": "backtrack", "heuristic": "authors", "guidance": 0},
        {"decoder": "dynamic-beam", "prune": 0.5, "b": np.int64(3)},
        {"decoder": "selectional", "margin": 2, "guidance": np.float32(0.5)},
        {"decoder": "ilp", "at_most_one": ["nsubj", "obj"], "time_limit": 9, "min_marginal": 0},
        {"decoder": "ilp", "at_most_one": "nsubj,obj"},
        {"decoder": "mst", "b": 8, "n_best": 1, "at_most_one": [], "retag": 1},
        {"backend": "dynet", "keep_heads": True, "retag": True, "skip_invalid": True},
        {"backend": "fast", "b": None, "n_best": None, "guidance": None, "keep_heads": None},
    ],
    ids=str,
)
def test_every_parsing_option(options):
    [parsed] = hbparse.load(path=DEFAULT).parse(sentences=[WORDS], scores=True, **options)
    assert isinstance(parsed, hbparse.ParsedSentence)
    assert isinstance(parsed, conllu.TokenList)
    assert arcs(parsed) == ["2 det", "3 nsubj", "0 root", "5 det", "3 obj", "3 punct"]
    assert parsed.score == pytest.approx(float(parsed.metadata["hbparse_score"]), abs=1e-5)
    assert all(0 < float(token["misc"]["ArcProb"]) <= 1 for token in parsed)
    assert {(token["lemma"], token["xpos"], token["feats"]) for token in parsed} == {
        ("_", None, None)
    }


def test_kinds_of_sentence_and_what_comes_back():
    parser = pickle.loads(pickle.dumps(hbparse.load(str(PAPER))))
    pairs = list(zip(WORDS, ["DET", "NOUN", "VERB", "DET", "NOUN", "PUNCT"], strict=True))
    first, second = parser.parse([pairs], "bounded", 500, n_best=2, scores=True)
    assert (first.rank, second.rank, second.metadata["hbparse_rank"]) == (1, 2, "2")
    assert (first.proven_optimal, first.metadata["hbparse_proven"]) == (True, "yes")
    assert first.predictions > 13
    assert first.score > second.score
    assert first._repr_svg_().startswith("<svg")
    [again] = hbparse.parse(conllu.parse(second.serialize()), model=PAPER, b=500)
    assert arcs(again) == arcs(first)
    with pytest.raises(hbparse.HbparseError):
        list(parser.parse([WORDS]))


@pytest.mark.parametrize("model", [None, DEFAULT])
def test_english_text_has_one_row_a_word(model):
    first, second = hbparse.load(model).parse_text(text=TEXT, decoder="greedy")
    assert [token["form"] for token in first] == ["We", "ca", "n't", "stay", "."]
    assert all(isinstance(token["head"], int) for token in first + second)
    assert first[1]["misc"] == {"SpaceAfter": "No"}
    assert (first.metadata["sent_id"], second.metadata["sent_id"]) == ("1", "2")
    assert (first.metadata["text"], "newpar" in first.metadata) == ("We can't stay.", True)


def test_given_columns_stay_and_retag_means_upos():
    given = "1\tdogs\tL\tX\tT\tF=1\t_\t_\t_\t_\n2\tbark\tM\tX\tU\t_\t_\t_\t_\t_\n\n"
    rows = [line.split("\t") for line in command("parse --retag", stdin=given).splitlines()[:2]]
    assert [(row[2], row[4], row[5]) for row in rows] == [("L", "T", "F=1"), ("M", "U", "_")]
    assert rows[0][3] == "NOUN"


def test_info_and_save(tmp_path):
    hbparse.load(DEFAULT).save(path=tmp_path / "copy")
    info = hbparse.load(DEFAULT).info()
    assert info == json.loads(command("info", DEFAULT, "--json"))
    assert has(INFO, info)
    assert has(f"{ARCHITECTURE} cutoff_size cutoff_layers", info["architecture"])
    assert (info["cutoff"], info["tags"][:2], info["reads_tags"]) == (True, ["ADJ", "ADP"], None)
    copied = hbparse.load(tmp_path / "copy").info()
    assert copied | {"format_version": 1} == info


def test_evaluate(tmp_path):
    parsed = list(hbparse.parse(conllu.parse(TEST.read_text()), DEFAULT))
    (tmp_path / "out").write_text("".join(sentence.serialize() for sentence in parsed))
    options = {"no_punct": True, "full_labels": True, "encoding": "utf-8"}
    scores = hbparse.evaluate(gold=TEST, system=parsed, **options)
    flags = "--json --no-punct --full-labels --encoding utf-8"
    printed = json.loads(command("eval", TEST, tmp_path / "out", flags))
    assert isinstance(scores, hbparse.Scores)
    assert all(getattr(scores, key) == printed[key] for key in SCORES.split()[:-1])
    assert 50 < scores.las < scores.uas < 100
    assert has("gold system correct precision recall f1", printed["labels"]["nsubj"])
    assert scores.labels["nsubj"].f1 == printed["labels"]["nsubj"]["f1"]


def test_eval_aligns_other_splits(tmp_path):
    tail = "\t_\tX\t_\t_\t{}\tdep\t_\t_\n".format
    (tmp_path / "gold").write_text(f"1\ta{tail(0)}2\tb{tail(1)}3\tc{tail(1)}\n")
    system = f"1\ta{tail(0)}2\tbc{tail(1)}\n"
    scores = json.loads(command("evaluate", tmp_path / "gold", "- --json", stdin=system))
    assert (scores["words_f1"], scores["las"], scores["sentences_f1"]) == (40, 40, 100)
    assert (scores["exact_match"], scores["labels"], scores["words"]) == (None, {}, 3)


def test_the_parse_command(tmp_path):
    flags = "--decoder backtrack -b 8 --heuristic prose --guidance 0.5 --n-best 2 --scores --retag"
    flags += " --keep-heads --skip-invalid --backend fast -j 2 --batch-size 9 --encoding utf-8"
    output, stats = tmp_path / "out.gz", tmp_path / "stats"
    given = " ".join(WORDS) + "\n"
    command(
        "parse - --input tokens -m", DEFAULT, flags, "-o", output, "--stats", stats, stdin=given
    )
    ranked = conllu.parse(gzip.decompress(output.read_bytes()).decode())
    assert [sentence.metadata["sent_id"] for sentence in ranked] == ["1", "1-rank2"]
    counts = json.loads(stats.read_text())
    assert has("predictions proven_optimal skipped timed_out decode_seconds", counts)
    assert (counts["sentences"], counts["words"]) == (1, 6)
    flags = "--decoder ilp --at-most-one nsubj,obj --time-limit 9 --min-marginal 0 --skip-invalid"
    out = command("parse --input conllu -m", DEFAULT, flags, stdin="1\tbad\n\n" + TEST.read_text())
    assert (out.count("# hbparse_error = "), out.count("\troot\t")) == (1, 10)


def test_compare(tmp_path):
    flags = ["-m", DEFAULT, "--dev", DEV, "-b 2,4 --decoders backtrack,mst --json --plot"]
    report = json.loads(command("compare", TEST, *flags, tmp_path / "plot.svg"))
    assert has("sentences words", report)
    rows = report["decoders"]
    assert [row["decoder"] for row in rows] == ["greedy", "backtrack", "backtrack+cutoff", "mst"]
    assert has("b predictions words_per_second uas las las_gain las_gain_interval", rows[1])
    assert has("proven_optimal nonprojective_recall", rows[1])
    assert has(
        "cutoff cutoff_as_used majority_class probability_threshold", report["cutoff_accuracy"]
    )
    assert has("calibration_error errors_in_least_sure_tenth", report["confidence"])
    assert "<svg" in (tmp_path / "plot.svg").read_text()


def test_pictures(tmp_path):
    assert "►" in command("show", TEST, "--gold", TEST, "--doubt 0.5 --format text")
    command("show", TEST, "-o", tmp_path / "trees.txt")
    assert "►" in (tmp_path / "trees.txt").read_text(encoding="utf-8")
    assert command("show", TEST, "--format svg").startswith("<svg")
    assert command("show", TEST, "--format html").startswith("<!DOCTYPE html>")
    flags = "--sentence 2 --decoder dynamic-beam --beam-size 3 --prune 0.2"
    assert "dynamic-beam, b = 3" in command("search-tree", TEST, "--model", PAPER, flags)


def test_every_training_option(tmp_path):
    (tmp_path / "vectors").write_text("the 0.5 1.0\nzebra 1.0 0.0\nyak 1.0 1.0\n")
    parser = hbparse.train(
        train=TRAIN,
        dev=DEV,
        output=tmp_path / "m",
        preset="fast",
        epochs=1,
        seed=3,
        learning_rate=0.01,
        embeddings=tmp_path / "vectors",
        max_vectors=2,
        tags="upos",
        swap=False,
        siblings=False,
        multi_root=True,
        language="en",
        from_model=None,
        resume=False,
        skip_invalid=True,
        encoding="utf-8",
        progress=True,
    )
    info = parser.info()
    assert isinstance(parser, hbparse.Parser)
    assert info == hbparse.load(tmp_path / "m").info()
    assert has(TRAINING, info["training"])
    facts = [info[key] for key in ("preset", "vectors", "swap", "siblings", "multi_root")]
    assert facts == ["fast", 2, False, False, True]
    assert [token["form"] for token in next(parser.parse_text(TEXT))][1:3] == ["ca", "n't"]


def test_the_checkpoint_resumes(tmp_path):
    shutil.copy(CHECKPOINT, tmp_path / "m.checkpoint")
    flags = "--resume --preset paper --tags upos --seed 1 --swap --learning-rate 0.02"
    command("train", TRAIN, "--dev", DEV, "-o", tmp_path / "m", flags)
    assert hbparse.load(tmp_path / "m").info()["training"]["epochs_done"] == 2


def test_fine_tuning_and_the_cutoff(tmp_path):
    tuned = tmp_path / "tuned"
    command("train", TRAIN, "--from", DEFAULT, "--epochs 1 --siblings --output", tuned)
    assert hbparse.load(tuned).info()["training"]["fine_tuned_from"]["epochs"] == 12
    command("train-cutoff", DEV, "-m", tuned, "--dev", TEST, "--epochs 1 --seed 2 --skip-invalid")
    assert hbparse.load(tuned).info()["cutoff"]
    options = {"epochs": 1, "seed": 2, "skip_invalid": True, "encoding": "utf-8", "progress": False}
    parser = hbparse.train_cutoff(train=DEV, model=PAPER, dev=TEST, output=None, **options)
    assert parser.info()["architecture"]["cutoff_size"] == 300
