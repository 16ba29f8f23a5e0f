"""The cases were written for these tests, and are model-labelled."""

from copy import copy
from functools import cache

import pytest

from hbparse.io.conll.document import SourceDocument
from hbparse.io.conll.offsets import word_offsets
from hbparse.network.model.file import load_model
from hbparse.network.model.lexicon import Entry
from hbparse.network.model.paradigms import lexicon_of
from hbparse.network.model.ready import model_path
from hbparse.pipeline.split_stage import SplitStage
from hbparse.pipeline.splitting.characters import read_characters
from hbparse.pipeline.splitting.hyphens import Dehyphenator
from hbparse.pipeline.splitting.known_words import KnownWords
from hbparse.pipeline.splitting.passages import Passage

from support import english_splitter, run, shown_split, split, split_all, split_english


def rejoined(text, **options):
    return " ".join(s.comment("text") for s in split_english(text, **options))


@pytest.mark.parametrize("line_end", ["\n", " \r\n    ", "\n\f"])
@pytest.mark.parametrize(
    "marked",
    [
        *("har|bour", "under|stand", "thous|and", "GOVERN|MENT", "Mc|Donald", "in|ter|nal"),
        *("zorb|ulent", "un|paintable", "cafe\u0301|teria"),
        *("well-|known", "self-|taught", "Anglo-|Saxon", "COVID-|19", "e-|mail", "sugar-|free"),
        *("state-of-|the-art", "https://a.example/har-|bour", "pre- |and post-war"),
    ],
)
def test_a_hyphen_goes_unless_the_word_has_it(marked, line_end):
    cut = marked.replace("- |", "|").replace("-|", "|").replace("|", "-" + line_end)
    expected = marked.replace("|", "").replace("e\u0301", "é")
    assert rejoined(f"The {cut} one.") == f"The {expected} one."


def test_soft_hyphens_go_unless_that_is_turned_off():
    text = "A har\u00adbour of well\u00ad\nknown ships and har-\nbours - \nyes"
    assert rejoined(text) == "A harbour of wellknown ships and harbours - yes"
    assert "".join(shown_split(text, dehyphenate=False).replace("|", "").split()) == "".join(
        text.split()
    )


def test_each_document_is_evidence_for_itself_alone():
    texts = ["A zorb-flint, a zorb-\nflint.", "A zorb-\nflint.", "A sugarfree, a sugar-\nfree."]
    passages = [Passage(SourceDocument(None, "test"), text) for text in texts]
    found = split_all(english_splitter(), passages, dehyphenate=True)
    assert [sentence.comment("text") for sentence in found] == [
        *("A zorb-flint, a zorb-flint.", "A zorbflint.", "A sugarfree, a sugarfree."),
    ]


def test_a_models_lexicon_is_evidence():
    lexicon = lexicon_of(Entry(form, "NOUN", form) for form in ("tabletop", "zorb-flint"))
    splitter = copy(english_splitter())
    splitter.known = KnownWords(["table", "top", "zorbflint"], dictionary=lexicon)
    [found] = split(splitter, "A table-\ntop zorb-\nflint", dehyphenate=True)
    assert found.comment("text") == "A tabletop zorb-flint"


def test_the_users_words_are_the_best_evidence():
    assert rejoined("To-\nday", exceptions={"words": ["to-day"]}) == "To-day"


@pytest.mark.parametrize("line_breaks", ["auto", "space"])
def test_offsets_count_in_the_original(line_breaks):
    text = "A har-\r\n  bour is well-\nknown."
    [found] = split_english(text, dehyphenate=True, offsets=True, line_breaks=line_breaks)
    assert found.column(1) == ["A", "harbour", "is", "well", "-", "known", "."]
    places = [text[start:end] for start, end in word_offsets(found)]
    assert places == ["A", "har-\r\n  bour", "is", "well", "-", "known", "."]


@pytest.mark.parametrize(
    "text",
    [
        "Many thanks-\nRosalind\n",
        "Cheers-\nRosalind Okafor, Head of Sails",
        "I saw the harbour-\nThe boats were gone by then.",
        "Bring these things-\n1. rope\n2. tar",
        "a) rope-\nb) tar",
        "-rope-\n-tar",
        "Bring these-\n- rope\n- tar",
        "pre-\npost-\nanti-\n",
        "120-\n340-\n",
        "It was late --\nvery late -\nand dark.",
        "The first-\nthrough fifth-graders came.",
        "Die Ein-\nund Ausfahrt.",
        "A har-\n\nbour.",
    ],
)
def test_a_hyphen_that_cuts_no_word_changes_nothing(text):
    assert shown_split(text) == shown_split(text, dehyphenate=False)


@cache
def splitter_of(model):
    return SplitStage(load_model(model_path(model))).splitter


@pytest.mark.parametrize(
    ("model", "text", "expected"),
    [
        ("german", "Das Segel-\npapier ist da.", "Das Segelpapier ist da."),
        ("german", "Die EU-\nHäfen sind da.", "Die EU-Häfen sind da."),
        ("german", "Die Hin-\nund Rückfahrt.", "Die Hin- und Rückfahrt."),
        ("french", "Où va-t-\nil, dit-\nelle.", "Où va-t-il, dit-elle."),
        ("portuguese", "Vi um arco-\n-íris e disse-\r\n  -o.", "Vi um arco-íris e disse-o."),
        ("english", "Vi um couve-\n-flor e beija-\n-flor.", "Vi um couve-flor e beija-flor."),
        ("english", "We rowed home-\nit was late.", "We rowed home-it was late."),
        ("english", "Then 서울-\n부산 it is.", "Then 서울-부산 it is."),
        ("chinese", "他坐广州-\n深圳的火车。", "他坐广州-深圳的火车。"),
    ],
)
def test_each_language_keeps_its_own_hyphens(model, text, expected):
    assert " ".join(s.comment("text") for s in split(splitter_of(model), text)) == expected


def test_a_repeated_hyphen_lies_inside_its_word():
    text = "Um beija-\n-flor voa."
    [found] = split(splitter_of("portuguese"), text, offsets=True)
    assert [text[low:high] for low, high in word_offsets(found)][1] == "beija-\n-flor"


@pytest.mark.parametrize(
    ("text", "is_joined"),
    [("a har-\nbour", True), ("I was go-\nwhat", False), ("not to-\nDay", False)],
)
def test_lines_that_are_sentences_are_joined_only_by_a_known_word(text, is_joined):
    splitter = english_splitter()
    hyphens = Dehyphenator(splitter.known, splitter.language.lists, (), lambda _: "", True)
    assert ("\n" not in hyphens.rejoined(read_characters(f"{text}\t")).text) == is_joined


@pytest.mark.parametrize(
    ("model", "text"),
    [
        ("chinese", "他们在2019年参观了上海博物馆。"),
        ("japanese", "図書館でコンピューターを使いました。"),
    ],
)
def test_a_wrap_cuts_no_chinese_or_japanese_word(model, text):
    [unwrapped] = split(splitter_of(model), text)
    for cut in range(len(text) // 2, len(text)):
        wrapped = f"{text[:cut]}\r\n{text[cut:]}"
        [found] = split(splitter_of(model), wrapped)
        assert found.serialize() == unwrapped.serialize()
        [found] = split(splitter_of(model), wrapped, offsets=True)
        places = [wrapped[low:high].replace("\r\n", "") for low, high in word_offsets(found)]
        assert places == unwrapped.column(1)


@pytest.mark.parametrize("word", ["1987", "Orion", "3.75"])
def test_lines_of_one_length_may_cut_a_number_or_a_latin_word(word):
    text = f"他们一家人昨天在那个很大的港口看见了{word}号帆船从很远很远的南方慢慢地开回来了。"
    [found] = split(splitter_of("chinese"), f"{text[:20]}\n{text[20:40]}\n{text[40:]}")
    assert found.comment("text") == text


def test_lines_of_other_lengths_keep_two_latin_words_apart():
    [found] = split(splitter_of("chinese"), "他们一家人昨天在那个很大的港口看见了open\nboat号。")
    assert "open boat" in found.comment("text")


def test_a_terminals_codes_are_no_text():
    link = "\x1b]8;;https://a.example\x1b\\ship\x1b]8;;\a"
    text = f"\x1b[1;32mThe\x1b[0m \x1b[4mhar\x1b(B\x1b[mbour {link}\x1b[K."
    [found], [plain] = split_english(text), split_english("The harbour ship.")
    assert found.serialize() == plain.serialize()
    [found] = split_english(text, offsets=True)
    places = [text[low:high] for low, high in word_offsets(found)]
    assert places == ["The", "har\x1b(B\x1b[mbour", "ship", "."]


@pytest.mark.parametrize(("flags", "text"), [([], "harbour"), (["--no-dehyphenate"], "har- bour")])
def test_the_command_rejoins_unless_it_is_told_not_to(flags, text):
    output, _ = run("parse", "--input", "text", "-m", "english-fast", *flags, stdin="A har-\nbour")
    assert f"# text = A {text}\n" in output
