"""Save tiny models of the present format version in `fixtures/`, with what they parse.

Run it once, when a new version's format is settled: python tests/make_fixtures.py
"""

import json
import shutil
import sys
from contextlib import chdir, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import hbparse
from hbparse.io.conll.reader import read_conll
from hbparse.network.model import eight_bits
from hbparse.network.model.file import load_model, save_model
from hbparse.network.model.migrations import FORMAT_VERSION
from hbparse.network.model.presets import PRESETS
from hbparse.training import cutoff, preparation
from hbparse.training.checkpoints import RunFiles
from hbparse.training.names import start
from hbparse.training.splitter import fit

from languages import text_of, treebank
from named import named_file
from support import DEV, FIXTURES, TEST, TINY, TRAIN, read_token_lists

TRAINING = {"learning_rate": 0.02, "epochs": 12, "language": "en"}
SEARCHES = [{"decoder": "greedy"}, {"decoder": "backtrack", "cutoff": True}]
GRAPHS = [
    {"decoder": "hill-climb"},
    {"decoder": "anneal", "grandparent_weight": 1, "arity_weight": 1},
]


def fixture(name):
    return FIXTURES / f"v{FORMAT_VERSION}-{name}"


def save_with_parses(preset, cases, **options):
    hbparse.train(TRAIN, DEV, "m", preset=preset, **TRAINING, **options)
    hbparse.train_cutoff(TRAIN, "m", DEV, fixture(f"{preset}.model"), epochs=2)
    parser, records = hbparse.load(fixture(f"{preset}.model")), []
    for case in cases:
        [parsed] = parser.parse(read_token_lists(TEST)[:1], scores=True, **case)
        arcs = [f"{word['head']} {word['deprel']}" for word in parsed]
        scores = [round(parsed.score, 4), *(float(word["misc"]["ArcProb"]) for word in parsed)]
        records.append(json.dumps({"options": case, "arcs": arcs, "scores": scores}))
    fixture(f"{preset}.json").write_text("[\n" + ",\n".join(records) + "\n]\n")


def save_checkpoint():
    save_epoch = RunFiles.save_epoch

    def stopping(*arguments):
        save_epoch(*arguments)
        raise KeyboardInterrupt

    with patch.object(RunFiles, "save_epoch", stopping), suppress(KeyboardInterrupt):
        hbparse.train(TRAIN, DEV, "stopped", preset="paper", learning_rate=0.02, epochs=2)
    shutil.copy("stopped.checkpoint", fixture("interrupted.model"))


def tiny_splitters():
    settings = fit._settings
    return patch.object(
        fit, "_settings", lambda *a: replace(settings(*a), input_size=6, hidden_size=6)
    )


def save_text_model():
    Path("made-up.conllu").write_text(treebank(120, seed=1))
    words = [word for sentence in read_conll("made-up.conllu") for word in sentence.words]
    rows = [(w[2], w[1], "N;" + w[5][7:].upper()) for w in words if w[3] == "NOUN"]
    rows += [
        ("bakar", "bakat", "V;PRS"),
        ("tuskos", "tuskos", "N;SING"),
        ("vaxo", "vixos", "N;PLUR"),
    ]
    Path("lexicon.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    options = TRAINING | {"epochs": 20, "language": "xx", "lexicon": "lexicon.tsv"}
    with tiny_splitters(), patch.object(preparation, "_MANY_BUNDLES", 1):
        hbparse.train("made-up.conllu", None, fixture("text.model"), **options)
    text = text_of(treebank(4, seed=1)) + " Los tuskos bakant de los vixos."
    parsed = hbparse.load(fixture("text.model")).parse_text(text)
    fixture("text.conllu").write_text("".join(sentence.serialize() for sentence in parsed))


def save_multilingual_model():
    for name, script in [("la_a", "fused"), ("zh_a", "unspaced")]:
        Path(name).mkdir()
        Path(name, f"{name}-ud-train.conllu").write_text(treebank(120, 1, script))
    with tiny_splitters():
        hbparse.train(
            ["la_a", "zh_a"],
            None,
            "m",
            multilingual=True,
            splitter=True,
            learning_rate=0.02,
            epochs=20,
        )
    with patch.object(eight_bits, "_FEWEST_VALUES", 1):
        save_model(load_model("m"), fixture("multilingual.model"), bits=8)
    parsed = hbparse.load(fixture("multilingual.model")).parse_text(
        text_of(treebank(4, seed=1)), language="la"
    )
    fixture("multilingual.conllu").write_text("".join(sentence.serialize() for sentence in parsed))


def save_names_model():
    with patch.object(start, "_LEAST_HIDDEN_SIZE", 8), patch.object(start, "_SPELLING_SIZE", 8):
        names = named_file(Path("names.conllu"), 200)
        base = fixture("default.model")
        hbparse.train(None, None, "m", from_model=base, entities=names, learning_rate=0.02)
    with patch.object(eight_bits, "_FEWEST_VALUES", 1):
        save_model(load_model("m"), fixture("names.model"), bits=8)


if __name__ == "__main__":
    if any(FIXTURES.glob(fixture("*").name)):
        sys.exit(f"format {FORMAT_VERSION} has its fixtures, and released ones never change")
    for name, size in TINY.items():
        size = replace(size, cutoff_size=0, cutoff_layers=0)
        PRESETS[name] = replace(PRESETS[name], architecture=size)
    cutoff._SIZE = TINY["paper"].cutoff_size
    with TemporaryDirectory() as folder, chdir(folder):
        Path("tiny.vec").write_text("the 0.5 1\nThe 0.4 1\nboat -1 0.2\n##s 0.3 -0.7\n")
        retagging = [case | {"retag": True} for case in SEARCHES + GRAPHS]
        save_with_parses("default", retagging, embeddings="tiny.vec", grandparents=True)
        save_with_parses("paper", SEARCHES)
        save_checkpoint()
        save_text_model()
        save_multilingual_model()
        save_names_model()
