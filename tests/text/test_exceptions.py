import re
import unicodedata

import pytest

import hbparse
from hbparse import HbparseError
from hbparse.pipeline.splitting.exceptions import Exceptions

from support import FIXTURES, conll, rows_of, run, shown_split, split_english

FILE = """\
words = ["café au lait", "rock ’n’ roll"]
abbreviations = ["abbr."]

[lemmas]
"cafés" = "CAFÉ"
"saw/NOUN" = "sawblade"
"""


def words(text, **table):
    found = split_english(text, exceptions=table, ranges=True)
    return " ‖ ".join("|".join(sentence.column(1)) for sentence in found)


@pytest.mark.parametrize(
    ("entries", "text", "expected"),
    [
        (["New York"], "New  York's new york, NEW\nYORK", "New York|'s|new|york|,|NEW YORK"),
        (["well-known"], "Well-known, well-knowns", "Well-known|,|well|-|knowns"),
        (["New York", "New York City", "City Hall"], "New York City Hall", "New York City|Hall"),
        (["New York"], "New\n\nYork", "New ‖ York"),
        (["can't", "C++"], "I can’t do C++.", "I|can’t|do|C++|."),
        (["Go! Team"], "The Go! Team played.", "The|Go! Team|played|."),
        (["Wham!"], "Wham! sang.", "Wham!|sang|."),
        (["e-mail", "Web 2"], "Web 2.0 http://a.org/e-mail", "Web|2.0|http://a.org/e-mail"),
        (["北京大学"], "在北京大学读", "在|北京大学|读"),
    ],
)
def test_words_stay_whole(entries, text, expected):
    assert words(text, words=entries) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ask the mgr. Okafor first.", "Ask|the|mgr.|Okafor|first|."),
        ("Ask the Mgr. She knows the mgr.", "Ask|the|Mgr. ‖ She|knows|the|mgr."),
        ("See loc. cit. Okafor agrees.", "See|loc.|cit.|Okafor|agrees|."),
    ],
)
def test_abbreviations_keep_their_stops(text, expected):
    assert words(text, abbreviations=["mgr.", "loc. cit"]) == expected


def test_a_model_of_another_language_takes_them():
    parser = hbparse.load(FIXTURES / "v2-text.model")
    text = "Lo tusko du sarno bako. Zumi dumat lo bako. Lo reno dumat."
    table = {"words": ["du"], "abbreviations": ["bako."]}
    assert len(list(parser.parse_text(text))) == 3
    first, _ = parser.parse_text(text, exceptions=table)
    assert [word["form"] for word in first][2:6] == ["du", "sarno", "bako.", "Zumi"]


def test_many_entries_change_only_their_own_words():
    many = [f"the w{number}" for number in range(5_000)]
    assert words("Is the w4999 the w5000?", words=many) == "Is|the w4999|the|w5000|?"
    assert shown_split("It is.", exceptions={}) == "It is ."


def test_the_most_particular_lemma_wins():
    table = {"led": "a", "LED": "b", "led/ADJ": "c", "and/or": "d", "mg/ML/*": "e", "Bo's": "f"}
    lemma = Exceptions.from_option({"lemmas": table}).lemma
    asked = ["Led X", "LED X", "LED ADJ", "and/or X", "mg/ML X", "BO’S X", "bo's X"]
    assert [lemma(*pair.split()) for pair in asked] == [*"abcdef", None]


@pytest.mark.parametrize(
    "saved",
    [str, lambda text: "\ufeff" + unicodedata.normalize("NFD", text).replace("\n", "\r\n")],
)
def test_the_command_reads_a_file_as_it_was_saved(tmp_path, saved):
    (path := tmp_path / "own.toml").write_bytes(saved(FILE).encode())
    text = "I saw the saw in Cafe\u0301s with café au lait, abbr. Rock 'n' roll."
    rows = rows_of(run("parse", "--input", "text", "--exceptions", path, stdin=text)[0])
    assert [word[1] for word in rows[7:11]] == ["café au lait", ",", "abbr.", "Rock 'n' roll"]
    assert [rows[index][2] for index in (1, 3, 5)] == ["see", "sawblade", "CAFÉ"]


@pytest.mark.parametrize("model", ["english", FIXTURES / "v1-paper.model"])
@pytest.mark.parametrize(
    ("flags", "given"), [(["--jobs", 2], "mine"), (["--overwrite", "lemma"], "sawblade")]
)
def test_a_given_lemma_stays_unless_it_is_overwritten(tmp_path, model, flags, given):
    (path := tmp_path / "own.toml").write_text(FILE)
    text = conll(("saw", "NOUN"), ("saw", "NOUN")).replace("saw\t_", "saw\tmine", 1)
    rows = rows_of(run("parse", "-m", model, "--exceptions", path, *flags, stdin=text)[0])
    assert [word[2] for word in rows] == [given, "sawblade"]


def test_every_function_for_text_takes_the_options():
    parser, text = hbparse.load(), "Geese reached New York. They re-\nturned\nlate"
    table = {"words": ["New York"], "lemmas": {"geese": "gander", "New York": "NY"}}
    options = {"exceptions": table, "dehyphenate": True, "line_breaks": "only"}
    expected = [["gander", "reach", "NY", ".", "they", "return"], ["late"]]
    assert [[w["lemma"] for w in s] for s in parser.parse_text(text, **options)] == expected
    [document] = parser.parse_documents([text], **options)
    assert [[word.lemma for word in s.words] for s in document.sentences] == expected


def test_the_api_takes_a_table_for_every_tree():
    table = {"lemmas": {"geese": "gander"}}
    trees = list(hbparse.parse([["Geese", "flew"]], exceptions=table, n_best=2))
    assert [[word["lemma"] for word in tree] for tree in trees] == [["gander", "fly"]] * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word = []", "no key 'word'; did you mean words?"),
        ('words = "a"', "words must be a list"),
        ('words = ["a", 3]', "words[1] must be text"),
        ('abbreviations = [" "]', "abbreviations[0] is empty"),
        (f'words = ["{"a" * 201}"]', "words[0] is over the limit of 200"),
        ("lemmas = []", "lemmas must be a table"),
        ('[lemmas]\n"saw/NOUM" = "saw"', "lemmas.\"saw/NOUM\": 'NOUM' is not a UPOS tag"),
        ('[lemmas]\n"saw/noun" = "saw"', "lemmas.\"saw/noun\": 'noun' is not a UPOS tag"),
        ('[lemmas]\na = "b\\tc"', 'lemmas."a" holds a tab'),
        ('[lemmas]\na.b = "c"', 'lemmas."a" is a table'),
        ('[lemmas]\nwords = ["a"]', "put words above the line [lemmas]"),
        ('[lemmas]\n"a’s" = "b"\n"a\'s" = "c"', "has two lemmas"),
        ('[lemmas]\na = "b"\na = "c"\n', "line 3"),
        ("words = [“a”]", "is not TOML"),
        ("words = " + "[" * 5000, "holds more than lists"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(tmp_path, text, message):
    (path := tmp_path / "own.toml").write_text(text)
    with pytest.raises(HbparseError, match=f"own.toml.*{re.escape(message)}"):
        Exceptions.from_option(path)
