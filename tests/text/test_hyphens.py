"""The cases were written for these tests, and are model-labelled."""

from copy import copy

import pytest

from hbparse.conll.document import SourceDocument
from hbparse.conll.places import word_places
from hbparse.model.lemma_lexicon import Entry, LemmaLexicon
from hbparse.text.known_words import KnownWords
from hbparse.text.passages import Passage

from support import english_splitter, shown_split, split, split_all, split_english


def rejoined(text, **options):
    return " ".join(s.comment("text") for s in split_english(text, dehyphenate=True, **options))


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


def test_soft_hyphens_go_only_when_asked():
    text = "A har\u00adbour of well\u00ad\nknown ships and har-\nbours - \nyes"
    assert rejoined(text) == "A harbour of wellknown ships and harbours - yes"
    assert "".join(shown_split(text).replace("|", "").split()) == "".join(text.split())


def test_each_document_is_evidence_for_itself_alone():
    texts = ["A zorb-flint, a zorb-\nflint.", "A zorb-\nflint.", "A sugarfree, a sugar-\nfree."]
    passages = [Passage(SourceDocument(None, "test"), text) for text in texts]
    found = split_all(english_splitter(), passages, dehyphenate=True)
    assert [sentence.comment("text") for sentence in found] == [
        *("A zorb-flint, a zorb-flint.", "A zorbflint.", "A sugarfree, a sugarfree."),
    ]


def test_a_models_lexicon_is_evidence():
    lexicon = LemmaLexicon.of(Entry(form, "NOUN", form) for form in ("tabletop", "zorb-flint"))
    splitter = copy(english_splitter())
    splitter.known = KnownWords(["table", "top", "zorbflint"], dictionary=lexicon)
    [found] = split(splitter, "A table-\ntop zorb-\nflint", dehyphenate=True)
    assert found.comment("text") == "A tabletop zorb-flint"


def test_the_users_words_are_the_best_evidence():
    assert rejoined("To-\nday", exceptions={"words": ["to-day"]}) == "To-day"


@pytest.mark.parametrize("line_breaks", ["auto", "only"])
def test_offsets_count_in_the_original(line_breaks):
    text = "A har-\r\n  bour is well-\nknown."
    [found] = split_english(text, dehyphenate=True, offsets=True, line_breaks=line_breaks)
    assert found.column(1) == ["A", "harbour", "is", "well", "-", "known", "."]
    places = [text[start:end] for start, end in word_places(found)]
    assert places == ["A", "har-\r\n  bour", "is", "well", "-", "known", "."]
