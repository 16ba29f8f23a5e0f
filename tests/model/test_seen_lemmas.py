"""Which pairs of a form and a lemma a model keeps, and who may use which edit script."""

from dataclasses import replace

import pytest

from hbparse.io.conll.reader import parse_block
from hbparse.network.model.file import load_model
from hbparse.network.model.seen_lemmas import with_seen_lemmas
from hbparse.network.model.targets import Targets, grown_targets
from hbparse.pipeline.tagging.known_lemmas import KnownLemmas

from support import FIXTURES

MODEL = load_model(FIXTURES / "v2-text.model")
NAMES = [
    f"{name} {name} PROPN Number=Sing" for name in ["Ada", "Bo", "Cleo", "Dan", "Eve", "Robert"]
]
NOUNS = [
    f"{noun} {noun} NOUN Number=Sing"
    for noun in ["cup", "hat", "pen", "dog", "chain", "map", "jar"]
]
VERBS = [f"{verb}ed {verb} VERB Tense=Past" for verb in ["walk", "jump", "talk"]]
USUAL = [*NAMES, *NOUNS, *VERBS, "go go VERB VerbForm=Inf", "loose loose ADJ _", "the the DET _"]


def sentence(*words):
    """From "form lemma UPOS FEATS", with a label after them for any word but the first."""
    lines = []
    for number, word in enumerate(words, 1):
        form, lemma, upos, features, label = [*word.split(), "root"][:5]
        cells = [number, form, lemma, upos, "_", features, min(1, number - 1), label, "_", "_"]
        lines.append("\t".join(map(str, cells)))
    return replace(parse_block(lines, "test", 1), file_columns=frozenset([2, 3, 5]))


def learned(*sentences, old=None):
    sentences = [*map(sentence, USUAL), *sentences]
    return with_seen_lemmas(grown_targets(old or Targets(), sentences), sentences)


def possible(targets, form, upos):
    """Every lemma that the form could get, whatever the network thinks."""
    known = KnownLemmas(replace(MODEL, targets=targets))
    made = {known.scripts[script].apply(form) for script in known.fitting(form)}
    return made | {*known.attested(form, upos, "_", "_")}


@pytest.mark.parametrize(
    ("word", "times"),
    [
        ("Nora NoraKeel@example.com PROPN Number=Sing", 1),
        ("Nora n.keel@example.com PROPN Number=Sing", 5),
        ("Nora NoraKeelington PROPN Number=Sing", 1),
        ("Bob Robert PROPN Number=Sing", 1),
        ("Ava Ada PROPN Number=Sing|Typo=Yes", 1),
        ("cat dog NOUN Number=Sing", 1),
        ("chair chain NOUN Number=Sing", 1),
        ("b bucket NOUN Abbr=Yes|Number=Sing", 2),
        ("loose lose VERB Typo=Yes|VerbForm=Inf", 1),
        ("hummed orphan VERB Tense=Past", 1),
    ],
)
def test_a_slip_is_neither_looked_up_nor_made_by_a_script(word, times):
    form, lemma, upos, _ = word.split()
    targets = learned(*[sentence(word)] * times)
    assert lemma not in possible(targets, form, upos)
    assert possible(targets, "Tom", "PROPN") == {"Tom", "tom"}


def test_the_lemma_of_a_broken_word_is_not_that_of_its_first_part():
    broken = sentence("over overcook VERB VerbForm=Inf", "cook _ X _ goeswith")
    assert "overcook" not in possible(learned(*[broken] * 9), "over", "VERB")


@pytest.mark.parametrize(
    "word",
    [
        "went go VERB Tense=Past",
        "sought seek VERB Tense=Past",
        "teh the DET Typo=Yes",
        "w/o without ADP Abbr=Yes",
        "Dr doctor NOUN Number=Sing",
        "CAFE café NOUN Number=Sing",
    ],
)
def test_a_real_irregularity_survives_being_seen_once(word):
    form, lemma, upos, _ = word.split()
    assert learned(sentence(word)).lemmas[f"{form.lower()}\t{upos}"] == [lemma]


def test_a_script_for_most_of_a_word_belongs_to_its_form():
    irregular = ["went go VERB Tense=Past", "ate eat VERB Tense=Past", "is be AUX _"]
    targets = learned(*map(sentence, irregular * 3))
    assert "be" in possible(targets, "is", "VERB")
    assert possible(targets, "kent", "VERB") == {"kent"}
    assert possible(targets, "trellis", "NOUN") == {"trellis"}
    assert possible(targets, "smote", "VERB") == {"smote"}
    assert possible(targets, "hooted", "VERB") == {"hooted", "hoot"}


def test_fine_tuning_keeps_a_models_pairs():
    trusted = learned(*[sentence("& and CCONJ _")] * 4)
    assert learned(old=trusted).lemmas["&\tCCONJ"] == ["and"]


@pytest.mark.parametrize(("lower_cased", "lemma"), [(1, "Nora"), (3, "nora")])
def test_a_name_keeps_its_capital_unless_many_names_lose_theirs(lower_cased, lemma):
    names = [f"Nora{'h' * n}" for n in range(lower_cased)]
    targets = learned(*(sentence(f"{name} {name.lower()} PROPN _") for name in names))
    known = KnownLemmas(replace(MODEL, targets=targets))
    assert known.attested("Nora", "PROPN", "_", "_") == [lemma]
