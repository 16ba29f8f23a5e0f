import csv
import gzip
import io
import json
import re
import shutil
from collections import Counter
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from wcwidth import wcswidth

import hbparse
from hbparse import HbparseError
from hbparse.cli.main import cli
from hbparse.io import files
from hbparse.tools.find.concordance import text_of

from support import TRAIN, conll, read_token_lists, sentence

OBJECTS = "pattern { V -[obj]-> O }"
TEXTS = {"a": "It rained. The council closed the old bridge.", "b": "Ann bought and sold shares."}


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def output(*arguments):
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout_bytes.decode()

    return output


def lines_of(output):
    return list(map(json.loads, output.splitlines()))


@pytest.fixture(scope="module")
def objects():
    """(sentence, verb, object), by the conllu package."""
    trees = read_token_lists(TRAIN)
    return [(s, s.filter(id=t["head"])[0], t) for s in trees for t in s.filter(deprel="obj")]


def test_matches_counts_and_groups(command, objects):
    assert command("find", OBJECTS, TRAIN, "--count") == f"{len(objects)}\n"
    found = lines_of(command("find", OBJECTS, TRAIN, "--json"))
    assert [(m["document"], m["sent_id"], m["text"], m["confidence"]) for m in found] == [
        (str(TRAIN), s.metadata["sent_id"], s.metadata["text"], None) for s, _, _ in objects
    ]
    assert [m["words"]["O"]["form"] for m in found] == [word["form"] for *_, word in objects]
    keys = ["--group-by", "O.upos", "--group-by", "O.head_form", "--group-by", "V.Mood"]
    expected = Counter((word["upos"], verb["form"], None) for _, verb, word in objects)
    groups = lines_of(command("find", OBJECTS, TRAIN, *keys, "--json"))
    assert [(tuple(group["values"]), group["count"]) for group in groups] == expected.most_common()
    (tag, verb, _), count = expected.most_common(1)[0]
    assert command("find", OBJECTS, TRAIN, *keys).splitlines()[1].split() == [
        str(count),
        tag,
        verb,
        "_",
    ]
    with pytest.raises(HbparseError, match=r"takes V.COLUMN, O.COLUMN.*not 'X.lemma'"):
        command("find", OBJECTS, TRAIN, "--group-by", "X.lemma")


def test_the_concordance_is_aligned_and_gives_each_place(command, tmp_path):
    wide = [("很长的词", "X", 9, "dep")] * 8 + [
        ("买", "VERB", 0, "root"),
        ("书\x1b", "NOUN", 9, "obj"),
    ]
    (tmp_path / "zh").write_text(conll(*wide))
    lines = command("find", OBJECTS, "zh", TRAIN).splitlines()
    assert len({wcswidth(line[: line.index("[")]) for line in lines}) == 1
    assert " ".join(lines[0].split()).endswith("[V 买] [O 书\ufffd] zh line 9")
    for line in lines[1:]:
        verb, number = re.search(r"\[[VO] (.*?)\].* line (\d+)$", line).groups()
        assert TRAIN.read_text().splitlines()[int(number) - 1].split("\t")[1] == verb


def test_sentences_tables_and_trees_are_chosen_by_the_outputs_name(command, tmp_path, objects):
    for name in ("m.conllu", "m.csv", "m.html"):
        command("find", OBJECTS, TRAIN, "-o", name)
    blocks = [block + "\n\n" for block in TRAIN.read_text().split("\n\n") if "\tobj\t" in block]
    assert (tmp_path / "m.conllu").read_text() == "".join(blocks)
    rows = csv.DictReader(io.StringIO((tmp_path / "m.csv").read_text("utf-8-sig")))
    assert [(r["V.form"], r["O.id"]) for r in rows] == [
        (v["form"], str(o["id"])) for _, v, o in objects
    ]
    assert (tmp_path / "m.html").read_text().count("<svg") == len(objects)


def test_a_note_that_only_ends_like_space_after_is_not_taken_for_it():
    words = ("a", "X", 0, "root", "CorrectSpaceAfter=No"), ("b", "X", 1, "dep", "SpaceAfter=No")
    assert text_of(sentence(*words, ("c", "X", 1, "dep"))) == "a bc"


def test_users_text_stays_text_in_the_page(command, tmp_path):
    words = ("<script>", "VERB", 0, "root"), ("&", "NOUN", 1, "obj")
    (tmp_path / "in").write_text("# sent_id = </h2><b>\n" + conll(*words))
    page = command("find", OBJECTS, "in", "--format", "html")
    assert not re.search("<script>|<b>", page)
    texts = list(ElementTree.fromstring(re.search("<svg.*</svg>", page)[0]).itertext())
    assert {"<script>", "&", "V", "O"} <= set(texts)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_file_gives_the_same_however_it_is_cut(command, tmp_path, monkeypatch, jobs):
    blocks = TRAIN.read_text().strip().split("\n\n")
    blocks = [f"# newdoc id = d{n}\n" * (n % 7 == 3) + block for n, block in enumerate(blocks)]
    plus = [re.sub(r"(?m)^(\d\S*)\t(\S+)", r"\2\t\1", block) for block in blocks]
    header = "# global.columns = FORM ID LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC\n"
    saved = "\ufeff" + header + "\n \n".join(plus).replace("\n", "\r\n")
    (tmp_path / "in.gz").write_bytes(gzip.compress(saved.encode()))
    expected = [(m.document.id, m.O.form) for m in hbparse.find(OBJECTS, hbparse.read("in.gz"))]
    whole = command("find", OBJECTS, "in.gz")
    monkeypatch.setattr(files, "_PIECE_CHARACTERS", 150)
    found = lines_of(command("find", OBJECTS, "in.gz", "--json", "-j", jobs))
    assert [(m["document"], m["words"]["O"]["form"]) for m in found] == expected
    assert command("find", OBJECTS, "in.gz", "-j", jobs) == whole
    command("find", "pattern { V -[obl]-> O }", "in.gz", "-o", "out.conllu")
    assert next(hbparse.read("out.conllu")).words[0].form.isalpha()


@pytest.mark.parametrize(
    ("bad", "message"), [(b"1\tx\n", "expected 10"), (b"# caf\xe9\n", "--encoding")]
)
def test_a_bad_line_is_named(command, tmp_path, bad, message):
    (tmp_path / "in").write_bytes(TRAIN.read_bytes() * 6 + bad)
    line = TRAIN.read_text().count("\n") * 6 + 1
    with pytest.raises(HbparseError, match=f"in:{line}: .*{message}"):
        command("find", OBJECTS, "in", "--count")


def test_raw_documents_and_our_own_output_give_the_same(command, tmp_path):
    records = "".join(json.dumps({"id": name, "text": text}) + "\n" for name, text in TEXTS.items())
    (tmp_path / "raw.jsonl").write_text(records)
    model = ["-m", "english-fast"]
    for name in ("out.jsonl", "out.conllu"):
        command(
            "parse", "raw.jsonl", "--input", "jsonl", "--scores", "--offsets", *model, "-o", name
        )
    raw, *parsed = (
        lines_of(command("find", OBJECTS, name, "--json", *model, "-j", 2))
        for name in ("raw.jsonl", "out.jsonl", "out.conllu")
    )
    assert parsed == [raw, raw]
    words = [(match["document"], match["words"]["O"]) for match in raw]
    assert [TEXTS[name][word["start"] : word["end"]] for name, word in words] == [
        "bridge",
        "shares",
    ]
    assert [match["confidence"] for match in raw] == [word["confidence"] for _, word in words]
    between = sum(match["confidence"] for match in raw) / 2
    assert (
        command("find", OBJECTS, "raw.jsonl", *model, "--count", "--min-confidence", between)
        == "1\n"
    )


def test_a_mixed_folder_and_enhanced_arcs(command, tmp_path, objects):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "b.html").write_text(f"<p>{TEXTS['b']}</p>")
    shutil.copy(TRAIN, tmp_path / "in" / "a.conllu")
    model = ["-m", "english-fast"]
    groups = lines_of(command("find", OBJECTS, "in", "--group-by", "document", "--json", *model))
    assert groups == [
        {"values": ["in/a.conllu"], "count": len(objects)},
        {"values": ["in/b.html"], "count": 1},
    ]
    found = lines_of(command("find", "pattern { V -[E:nsubj]-> S }", "in/b.html", "--json", *model))
    assert [(m["words"]["S"]["start"], m["words"]["V"]["form"]) for m in found] == [
        (3, "bought"),
        (3, "sold"),
    ]


def test_trees_without_enhanced_arcs_get_them_when_a_pattern_asks(command, tmp_path):
    words = [("Ann", "PROPN", 2, "nsubj"), ("buys", "VERB", 0, "root")]
    words += [("and", "CCONJ", 4, "cc"), ("sells", "VERB", 2, "conj")]
    (tmp_path / "a.conllu").write_text(conll(*words) + conll(("Ann", "X", 1, "nsubj")))
    found = lines_of(command("find", "pattern { V -[E:nsubj]-> S }", "a.conllu", "--json"))
    assert [match["words"]["V"]["form"] for match in found] == ["buys", "sells"]
