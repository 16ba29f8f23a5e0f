"""Names, wherever trees are written, read, searched or scored."""

import csv
import io
import json

import pytest
from click.testing import CliRunner

import hbparse
from hbparse import HbparseError
from hbparse.cli.main import cli

from named import NAMES, TEXT, named_file, names_written, noted, without_names
from support import TEST

PLACES = [(TEXT.index(text), TEXT.index(text) + len(text)) for text, _ in NAMES]
BY_WORD = [(word, kind, text) for text, kind in NAMES for word in text.split()]
WORKING = 'pattern { V [lemma="work"]; V -[nsubj]-> S; S [entity=PER]; V -[obl]-> O }'


def ranged(text, first, form):
    """With a multiword token over two words."""
    lines = noted(text).split("\n")
    lines.insert(first - 1, f"{first}-{first + 1}\t{form}" + "\t_" * 8)
    return "\n".join(lines)


FUSED = ranged("Bell/B-ORG Labs/I-ORG 's news", 2, "Labs's")
FUSED += ranged("Banco/B-ORG de/I-ORG o/I-ORG Brasil/I-ORG", 2, "do")


@pytest.fixture
def command(tmp_path, monkeypatch, capfd, names_model):
    """Runs in this process, in a folder that has the model `m` and `in.txt`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m").symlink_to(names_model)
    (tmp_path / "in.txt").write_text(TEXT)

    def run(line, *more):
        done = CliRunner().invoke(cli, [*line.split(), *map(str, more)], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout + capfd.readouterr().out

    return run


def described(names):
    return [((name.text, name.type), (name.start, name.end)) for name in names]


def test_documents_and_sentences_have_their_names(names_model):
    parser = hbparse.load(names_model)
    [document] = parser.parse_documents([TEXT], entities=True)
    assert described(document.entities) == [*zip(NAMES, PLACES, strict=True)]
    assert [len(sentence.entities) for sentence in document.sentences] == [3, 0, 2]
    assert document.entities[0].root.deprel == "nsubj"
    table = hbparse.table(document).dropna(subset="entity")
    assert [*table[["form", "entity", "name"]].itertuples(index=False)] == BY_WORD
    [plain] = parser.parse_documents([TEXT])
    assert (plain.entities, "entity" in hbparse.table(plain)) == ([], False)


@pytest.mark.parametrize("output", ["out.conllu --offsets", "out.jsonl"])
def test_names_that_are_written_are_read_again(command, output):
    command(f"parse in.txt -m m --entities --scores -o {output}")
    [document] = hbparse.read(output.split()[0])
    assert described(document.entities) == [*zip(NAMES, PLACES, strict=True)]


def test_json_gives_each_tree_its_entities(command):
    [record] = command("parse in.txt -m m --entities --output-format jsonl --n-best 2").splitlines()
    best, second = (json.loads(record)["sentences"][rank::2] for rank in (0, 1))
    assert [tree["entities"] for tree in best] == [tree["entities"] for tree in second]
    assert best[1]["entities"] == []
    found = [name for tree in best for name in tree["entities"]]
    assert [((x["text"], x["type"]), (x["start"], x["end"])) for x in found] == [
        *zip(NAMES, PLACES, strict=True)
    ]
    assert "entities" not in command("parse in.txt -m m --output-format jsonl")


@pytest.mark.parametrize("words", [[0], [2, 4], [4, 5, 6]])
def test_a_name_outside_its_sentence_is_refused(tmp_path, words):
    sentence = {"words": [{"id": n, "form": "a"} for n in range(1, 6)]}
    record = {"id": 1, "sentences": [sentence | {"entities": [{"type": "X", "words": words}]}]}
    (path := tmp_path / "in.jsonl").write_text(json.dumps(record))
    with pytest.raises(HbparseError, match=r"in.jsonl:1: a name's words must be a run of IDs"):
        list(hbparse.read(path))


def test_tables_have_the_type_and_the_whole_name(command):
    rows = csv.DictReader(io.StringIO(command("parse in.txt -m m --entities --output-format csv")))
    assert [(x["form"], x["entity"], x["name"]) for x in rows if x["entity"]] == BY_WORD
    command("parse in.txt -m m --entities -o out.parquet")
    rows = pytest.importorskip("pyarrow.parquet").read_table("out.parquet").to_pylist()
    assert [(x["form"], x["entity"], x["name"]) for x in rows if x["name"] is not None] == BY_WORD
    assert "entity" not in command("parse in.txt -m m --output-format csv")


def test_a_name_is_spelled_as_in_the_text(command, tmp_path):
    (tmp_path / "in.conllu").write_text(FUSED)
    [document] = hbparse.read("in.conllu")
    texts = ["Bell Labs", "Banco do Brasil"]
    assert [name.text for name in document.entities] == texts
    assert [document.text[name.start : name.end] for name in document.entities] == texts
    assert [*hbparse.table(document)["name"].dropna().unique()] == texts
    record = json.loads(command("parse in.conllu -m m --output-format jsonl"))
    assert [sentence["entities"][0]["text"] for sentence in record["sentences"]] == texts


def test_given_notes_are_replaced_only_when_asked(command, tmp_path):
    (tmp_path / "in.conllu").write_text(noted("Nora works/B-JOB for IBM ."))
    assert names_written(command("parse in.conllu -m m")) == [("works", "JOB")]
    assert names_written(command("parse in.conllu -m m --entities")) == NAMES[-2:]
    (tmp_path / "in.conllu").write_text("# global.columns = ID FORM\n1\tNora\n2\tworks\n\n")
    assert "NER=B-PER" in command("parse in.conllu -m m --entities")


def test_a_second_tree_is_not_written_over(command, tmp_path):
    (tmp_path / "in.conll").write_text("1\tNora\t_\t_\t_\t_\t0\troot\t0\troot\n\n")
    with pytest.raises(HbparseError, match="where this file has PDEPREL"):
        command("parse in.conll -m m --entities")


def test_patterns_ask_for_names(command, tmp_path, caplog):
    def groups(source, *flags):
        lines = command(
            "find --json --group-by S.name --group-by O.entity", WORKING, source, *flags
        )
        return [json.loads(line)["values"] for line in lines.splitlines()]

    command("parse in.txt -m m --entities -o named.conllu")
    (tmp_path / "plain.conllu").write_text(without_names((tmp_path / "named.conllu").read_text()))
    assert groups("in.txt", "-m", "m") == groups("named.conllu") == [["Nora", "ORG"]]
    assert groups("plain.conllu", "-m", "m", "--entities") == [["Nora", "ORG"]]
    assert "no names" not in caplog.text
    assert groups("plain.conllu") == []
    assert "the input records no names; --entities finds them" in caplog.text

    (tmp_path / "long.conllu").write_text((tmp_path / "named.conllu").read_text() * 30)
    york = 'pattern { N [name="New York"] } without { M [entity=LOC]; N < M }'
    assert command("find --count", york, "long.conllu") == "30\n"
    word = json.loads(command("find --json", york, "named.conllu"))["words"]["N"]
    assert (word["form"], word["entity"], word["name"]) == ("York", "LOC", "New York")
    [row] = csv.DictReader(io.StringIO(command("find --format csv", york, "named.conllu")))
    assert (row["N.entity"], row["N.name"]) == ("LOC", "New York")
    same = "pattern { A [entity]; B [entity]; A < B; A.name = B.name }"
    assert [m.A.form for m in hbparse.find(same, hbparse.read("named.conllu"))] == [
        "Ada", "Tom", "New",
    ]  # fmt: skip


def test_names_are_scored_by_span_and_type(tmp_path):
    gold, system = tmp_path / "gold", tmp_path / "system"
    gold.write_text(noted("Ada/B-PER King/I-PER left Oslo/B-LOC for Lima/B-LOC"))
    system.write_text(noted("Ada/B-PER King/B-PER left Oslo/B-ORG for Lima/B-LOC"))
    scores = hbparse.evaluate(gold, system)
    assert (scores.entities.precision, scores.entities.f1) == (25, pytest.approx(200 / 7))
    assert {kind: x.recall for kind, x in scores.entity_types.items()} == {
        "LOC": 50, "ORG": 0, "PER": 0,
    }  # fmt: skip
    gold.write_text(FUSED)
    split = noted("Bell/B-ORG Labs/I-ORG 's") + noted(
        "news Ban/B-ORG co/I-ORG do/I-ORG Brasil/I-ORG"
    )
    system.write_text(split)
    assert hbparse.evaluate(gold, system).entities.f1 == 100
    assert hbparse.evaluate(TEST, TEST).entities is None


def test_a_model_is_scored_on_the_names_that_it_finds_itself(command, tmp_path, nameless_model):
    text = named_file(tmp_path / "gold", 20, seed=5).read_text()
    shown = command("eval gold -m m")
    assert ("Names F1" in shown, "LAS" in shown) == (True, False)
    assert json.loads(command("eval gold -m m --json"))["entities"]["f1"] > 90
    with pytest.raises(HbparseError, match="knows no names"):
        command("eval gold -m", nameless_model)
    (tmp_path / "gold").write_text(text.replace("-PER", "-X").replace("-LOC", "-X"))
    command("parse gold -m m -o trees")
    scores = json.loads(command("eval trees -m m --json"))
    assert (scores["las"], scores["entity_types"]["X"]["correct"]) == (100, 0)
    assert json.loads(command("eval trees --json -m", nameless_model))["entities"] is None
