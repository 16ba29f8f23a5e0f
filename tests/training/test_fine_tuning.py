"""Fine-tuning on a treebank of another scheme or language."""

import conllu
import pytest

import hbparse
from hbparse.network.model.file import load_model
from hbparse.training import fine_tuning, train_model
from hbparse.training.preparation import prepare
from hbparse.training.training_options import TrainingOptions

from languages import treebank
from support import DEV, FIXTURES, TEST, TRAIN

ENGLISH = "english-fast"
COLUMNS = ["upos", "xpos", "feats", "lemma"]


@pytest.fixture(autouse=True)
def untuned(monkeypatch):
    monkeypatch.setattr(train_model, "tuned", lambda model, *_: model)


@pytest.fixture(scope="module")
def english():
    """Sentences in the ready model's own scheme, to train on and to test on."""
    parser = hbparse.load(ENGLISH)
    parsed = (parser.parse(hbparse.read(path), overwrite=COLUMNS) for path in (TRAIN, TEST))
    return ["".join(sentence.serialize() for sentence in part) for part in parsed]


def rewritten(text, column, change):
    sentences = conllu.parse(text)
    for word in (word for sentence in sentences for word in sentence):
        word[column] = word[column] and change(word[column])
    return sentences


@pytest.mark.parametrize(
    ("column", "change"),
    [
        ("xpos", lambda tag: f"other-{tag}"),
        ("xpos", lambda tag: "ARTICLE" if tag == "DT" else tag),
        ("upos", str.lower),
        ("feats", lambda pairs: {f"My{name}": value for name, value in pairs.items()}),
        ("deprel", str.upper),
        ("deprel", lambda label: "subject" if label == "nsubj" else label),
    ],
)
def test_a_short_run_learns_another_scheme(english, column, change):
    train, test = (rewritten(text, column, change) for text in english)
    parser = hbparse.train(train, train[:3], from_model=ENGLISH, epochs=1, splitter=False)
    pairs = zip(test, parser.parse([[word["form"] for word in s] for s in test]), strict=True)
    are_right = [a[column] == b[column] for pair in pairs for a, b in zip(*pair, strict=True)]
    assert sum(are_right) > 0.92 * len(are_right)
    assert (parser.info()["language"], parser.info()["lemma_lexicon"] > 0) == ("en", True)


@pytest.mark.parametrize("language", ["la", None])
def test_another_language_keeps_nothing_that_was_for_english(language):
    train, test = conllu.parse(treebank(60, seed=1)), conllu.parse(treebank(20, seed=2))
    options = {"from_model": ENGLISH, "language": language, "epochs": 10, "splitter": False}
    parser = hbparse.train(train, train[:3], **options)
    info = parser.info()
    assert (info["language"], info["lemma_lexicon"]) == (language, 0)
    assert ("nmod:poss" in info["labels"], "iobj" in info["labels"]) == (False, True)
    scores = hbparse.evaluate(test, list(parser.parse(test, overwrite=COLUMNS)))
    assert min(scores.upos, scores.xpos, scores.feats, scores.las) > 80
    [[went]] = parser.parse([["went"]])
    assert went["lemma"] != "go"


def test_a_treebank_in_the_same_scheme_and_language_loses_nothing():
    start = prepare([TRAIN], DEV, TrainingOptions(from_model=ENGLISH)).model
    info = hbparse.load(ENGLISH).info()
    assert (start.language, len(start.lexicon)) == ("en", info["lemma_lexicon"])
    assert set(info["labels"]) <= set(start.inventory.labels)
    assert set(info["tags"]) <= set(start.targets.classes["upos"])


def test_a_splitter_stays_only_for_its_language_and_scheme(tmp_path, monkeypatch):
    base = FIXTURES / "v3-text.model"
    same, other = tmp_path / "same", tmp_path / "other"
    same.write_text(treebank(40, seed=1))
    other.write_text(same.read_text().replace("Number=", "Count="))

    def splitter(path, **options):
        return prepare([path], path, TrainingOptions(from_model=base, **options)).model.splitter

    assert splitter(same, language="la") is None
    assert splitter(other).settings == load_model(base).splitter.settings  # too little to learn one
    monkeypatch.setattr(fine_tuning, "suffices_for_splitter", bool)
    assert (splitter(other), bool(splitter(same))) == (None, True)
