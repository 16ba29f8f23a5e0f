"""The obvious command on a user's own folder: it is right, and it loses nothing."""

import json
import os
import subprocess
from pathlib import Path

import pandas
import pytest
from click.testing import CliRunner

import hbparse
from hbparse import HbparseError
from hbparse.cli.main import cli

from support import COMMAND, TEST, TRAIN, conll, run

ENGLISH = "The old bridge was closed because they could not repair it."
GERMAN = "Die alte Brücke wurde gesperrt, weil sie nicht mehr sicher ist."
FRENCH = "Le vieux pont est fermé parce qu'il n'est plus très sûr."
SWAHILI = (
    "Daraja la zamani limefungwa kwa sababu halikuweza kutengenezwa kabla ya mvua kubwa kuanza. "
    "Wakazi wa kijiji wanalazimika kutumia barabara nyingine ili kufika sokoni kila siku."
)
NOUNS = "pattern { N [upos=NOUN] }"


@pytest.fixture(autouse=True)
def letters(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("d/a.txt", ENGLISH)
    save("d/b.html", f"<title>x</title><p>{GERMAN}</p>")
    save("d/c.csv", f"id,text\n1,Merci.\n2,{FRENCH}\n")


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def command(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False).stdout


def languages(path):
    words = pandas.read_csv(path, dtype=str)
    return dict(zip(words.document, words.language, strict=True))


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_text_pages_and_tables_in_several_languages_need_no_flag():
    command("parse", "d", "-o", "words.csv")
    assert languages("words.csv") == {"d/a.txt": "en", "d/b.html": "de", "1": "fr", "2": "fr"}
    lemmas = set(pandas.read_csv("words.csv").lemma)
    assert {"be", "sperren", "fermer"} <= lemmas


def test_what_fails_is_named_and_costs_nothing_else():
    os.mkfifo("d/0pipe.txt")
    os.symlink("nowhere", "d/0link.txt")
    Path("d/0latin.txt").write_bytes(b"caf\xe9")
    Path("d/0cut.txt.gz").write_bytes(b"\x1f\x8b\x08")
    save("d/0authors.csv", "file,author\na.txt,Ann\n")
    save("d/0swahili.txt", SWAHILI)
    save("d/0photo.png", "")
    errors = run("parse", "d", "-o", "words.csv", status=1)[1]
    assert set(languages("words.csv")) == {"d/a.txt", "d/b.html", "1", "2"}
    assert [path.name for path in Path("d").glob("0*") if path.name not in errors] == []
    assert "no model here for Swahili" in errors
    assert run("find", NOUNS, "d", "--count", status=1)[0] == "3\n"


def test_a_paragraph_without_a_model_costs_nothing_else():
    save("mixed.txt", "\n\n".join([ENGLISH] * 5 + [SWAHILI, GERMAN]))
    out, errors = run("parse", "mixed.txt", status=1)
    assert [line[-2:] for line in out.splitlines() if "_language" in line] == [
        *["en"] * 5, "sw", "de"
    ]  # fmt: skip
    assert "mixed.txt:11: there is no model here for Swahili" in errors


def test_a_run_in_which_everything_fails_leaves_the_old_output():
    save("sw.txt", SWAHILI)
    save("out.conllu", "old")
    with pytest.raises(HbparseError, match=r"sw\.txt:1: there is no model here for Swahili"):
        command("parse", "sw.txt", "-o", "out.conllu")
    assert Path("out.conllu").read_text() == "old"


def test_linked_folders_are_followed_once():
    save("elsewhere/e.txt", ENGLISH)
    for target, link in [("../elsewhere", "d/x"), ("../elsewhere", "d/y"), ("..", "d/up")]:
        os.symlink(target, link)
    os.symlink("../d", "elsewhere/back")
    command("parse", "d", "-o", "words.csv")
    assert list(languages("words.csv"))[4:] == ["d/x/e.txt"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("parse", "d", "-o", "d/c.csv"),
        ("parse", "d", "-o", "d/a.txt"),
        ("parse", "d/a.txt", "-o", "d/a.txt"),
        ("parse", "d/b.md", "--input", "text", "-o", "d/b.md"),
        ("parse", "d", "--stats", "d/a.txt"),
        ("parse", "tb", "-o", "tb/a.conllu"),
        ("parse", "tb/a.conllu", "-o", "tb/a.conllu", "--output-format", "csv"),
        ("parse", "tb/a.conllu", "-o", "link.csv"),
        ("find", NOUNS, "tb", "-o", "tb/a.conllu"),
        ("find", NOUNS, "parsed", "-o", "parsed/a.conllu"),
    ],
    ids=" ".join,
)
def test_no_input_is_written_over(arguments):
    save("d/b.md", f"# News\n\n{ENGLISH}")
    for name in "ab":
        save(f"tb/{name}.conllu", TEST.read_text())
        save(f"parsed/{name}.conllu", "# hbparse_language = en\n" + TEST.read_text())
    os.symlink("tb/a.conllu", "link.csv")
    before = files()
    with pytest.raises(HbparseError, match="cannot write"):
        command(*arguments)
    assert files() == before


@pytest.mark.parametrize("redirected", ["-o d/c.csv < d/c.csv", "d/c.csv >> d/c.csv"])
def test_nor_is_one_that_the_shell_has_opened(redirected):
    before, line = files(), f"{' '.join(COMMAND)} parse --input csv {redirected}"
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert (done.returncode, "needs that file" in done.stderr, files()) == (1, True, before)


def test_a_treebank_that_is_parsed_in_place_keeps_its_own_trees_in_a_copy():
    bare, annotated = conll(("It",), ("sank",)), conll(("It", "X", 0, "x"), ("sank", "X", 1, "x"))
    for name, text in [("bare", bare), ("gold", annotated), ("gold", annotated + bare)]:
        save(f"tb/{name}.conllu", text)
        command("parse", f"tb/{name}.conllu", "-o", f"tb/{name}.conllu")
        assert next(hbparse.read(f"tb/{name}.conllu")).words[0].head.form == "sank"
    assert {path.name: path.read_text() for path in Path("tb").glob("*orig*")} == {
        "gold.conllu.orig": annotated,
        "gold.conllu.orig2": annotated + bare,
    }


@pytest.mark.parametrize(
    "arguments",
    [
        *(("parse", "d", "-o", f"d/out.{ending}") for ending in ("csv", "jsonl", "conllu", "txt")),
        ("parse", "d", "-m", "english", "-o", "d/out.conllu.gz", "--stats", "d/stats.json"),
        ("parse", "d/a.txt", "-m", "english", "-o", "d/out.conllu"),
        ("parse", "d/c.csv", "-o", "d/out.jsonl"),
        *(
            ("find", NOUNS, "d", "-o", f"d/out.{x}")
            for x in ("csv", "jsonl", "conllu", "txt", "html")
        ),
        *(
            ("find", NOUNS, "d", "--group-by", "N.lemma", "-o", f"d/out.{x}")
            for x in ("csv", "txt", "json")
        ),
    ],
    ids=" ".join,
)
def test_our_own_output_is_not_read_again(arguments):
    save("d/b.html", f"<p>{ENGLISH}</p>")  # one model is enough here, and quicker
    save("d/c.csv", f"id,text\n1,Thanks.\n2,{ENGLISH}\n")
    counting = "find", "pattern { W [upos] }", "d", "--count"
    count = command(*counting)
    command(*arguments)
    first = files()
    command(*arguments)
    assert {path: data for path, data in files().items() if "stats" not in path.name} == {
        path: data for path, data in first.items() if "stats" not in path.name
    }
    assert command(*counting) == count


@pytest.mark.parametrize(
    "arguments", [("parse", "-m", "english-fast"), ("parse",), ("find", NOUNS)]
)
def test_nor_is_it_in_a_treebanks_folder(arguments):
    save("tb/a.conllu", "# newdoc id = first\n" + TEST.read_text())
    save("tb/b.conllu", TRAIN.read_text())
    save("tb/README.md", ENGLISH)
    expected = sum(
        w.upos == "NOUN" for f in (TEST, TRAIN) for d in hbparse.read(f) for w in d.words
    )
    for _ in range(2):
        command(*arguments, "tb", "-o", "tb/out.conllu")
        assert int(command("find", NOUNS, "tb", "--count")) == expected


def test_a_folder_of_our_output_alone_is_read():
    command("parse", "d", "-o", "words.conllu")
    Path("parsed").mkdir()
    command("parse", "d/a.txt", "-o", "parsed/a.conllu")
    command("parse", "d/b.html", "d/c.csv", "-o", "parsed/b.jsonl")
    assert command("find", NOUNS, "parsed", "--count") == "3\n"


@pytest.mark.parametrize("name", ["a.xls", "a.jsonl.lz4", "a.csv.zip", "a.HTML", "a.pdf.gz"])
def test_an_ending_that_is_not_written_is_refused(name):
    with pytest.raises(HbparseError, match=f"cannot write {name}: .* writes no "):
        command("parse", "d", "-o", name)
    assert not os.path.exists(name)


def test_an_ending_and_a_flag_must_agree():
    with pytest.raises(HbparseError, match="that name is for csv, not jsonl"):
        command("parse", "d", "-o", "a.csv", "--output-format", "jsonl")


@pytest.mark.parametrize("name", ["in", "in.txt", "in.dev"])
def test_a_file_without_a_telling_name_is_conll_if_it_starts_like_it(name):
    def forms(text):
        save(name, text)
        found = json.loads(command("parse", name, "--output-format", "jsonl"))
        return [word["form"] for sentence in found["sentences"] for word in sentence["words"]]

    assert forms("\r\n# A note\r\n" + conll(("can't",), ("go",))) == ["can't", "go"]
    assert forms("# A note\n\n1\tWe can't go") == ["#", "A", "note", "1", "We", "ca", "n't", "go"]
    for malformed in ("1\tWe\twe\n", "1 We _ _ _ _ 0 root _ _\n", "# sent_id = 1\nWe left.\n"):
        with pytest.raises(HbparseError, match="expected 10"):
            forms(malformed)


def test_an_empty_file_has_no_language():
    save("empty.txt", " \n\n")
    assert (
        json.loads(command("parse", "empty.txt", "--output-format", "jsonl"))["language"] == "und"
    )


def test_a_record_may_say_its_language():
    save("e.csv", "text,lang\nHotel,de\nHotel,pt-BR\nHotel,\n")
    command("parse", "e.csv", "--language-field", "lang", "-o", "words.csv")
    assert languages("words.csv") == {"2": "de", "3": "pt", "4": "en"}
    save("e.csv", "text,lang\nHotel,de\nHotel,Elvish\n")
    with pytest.raises(HbparseError, match=r"e\.csv:3: there is no language 'Elvish'"):
        command("parse", "e.csv", "--language-field", "lang")


def test_the_help_starts_with_the_everyday_options():
    everyday = command("parse", "--help").partition("Reading:")[0]
    assert [x in everyday for x in ("--language", "--decoder", "-b,", "--cooling")] == [1, 1, 1, 0]
