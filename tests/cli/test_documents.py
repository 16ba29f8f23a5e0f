import csv
import gzip
import io
import json

import conllu
import pandas
import pytest
from click.testing import CliRunner

import hbparse
from hbparse import HbparseError, limits
from hbparse.cli.main import cli

from support import DEV, TEST, official, random_model, run

TEXTS = ["The dog slept", "", "It ran, and 😀 we\n\nleft. Yes.", 'A "café"; no\u2028more']
IDS = ["a", "b", "c\n# text = c", "d"]
JSONL = "".join(
    json.dumps({"id": i, "text": t, "n": "1"}) + "\n" for i, t in zip(IDS, TEXTS, strict=True)
)


@pytest.fixture
def parse(fast_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def parsed(*flags, **files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        arguments = ["parse", *files, *map(str, flags), "-m", str(fast_model)]
        return CliRunner().invoke(cli, arguments, catch_exceptions=False).stdout

    return parsed


def records(output):
    return list(map(json.loads, output.splitlines()))


def table(separator=",", **options):
    frame = pandas.DataFrame({"id": IDS, "text": TEXTS, "n": 1})
    return frame.to_csv(index=False, sep=separator, **options)


def test_each_document_is_a_line_with_its_fields_and_true_offsets(parse):
    output = parse("--input", "jsonl", "--output-format", "jsonl", a=JSONL)
    frame = pandas.read_json(io.StringIO(output), lines=True)
    assert (list(frame.id), list(frame.text), list(frame.n)) == (IDS, TEXTS, [1] * 4)
    assert list(map(len, frame.sentences))[:3] == [1, 0, 3]
    for record in records(output):
        words = [word for sentence in record["sentences"] for word in sentence["words"]]
        assert [record["text"][w["start"] : w["end"]] for w in words] == [w["form"] for w in words]
        assert "".join(word["form"] for word in words) == "".join(record["text"].split())


def test_documents_are_parsed_as_if_alone_and_named_in_one_comment(parse):
    together = conllu.parse(parse("--input", "jsonl", "--offsets", a=JSONL))
    alone = [
        s for text in TEXTS for s in conllu.parse(parse("--input", "text", "--offsets", a=text))
    ]
    assert [list(sentence) for sentence in together if sentence] == list(map(list, alone))
    names = [s.metadata["newdoc id"] for s in together if "newdoc id" in s.metadata]
    assert names == ["a", "c # text = c", "d"]
    assert [s.metadata["sent_id"] for s in together if s] == [str(n + 1) for n in range(len(alone))]


@pytest.mark.parametrize(
    ("saved", "encoding"),
    [
        (table(), "utf-8"),
        (table(lineterminator="\r\n") + ",,\r\n  \r\n\r\n", "utf-8-sig"),
        (table(";", quoting=1), "utf-8"),
        ("sep=;\n" + table(";"), "utf-8"),
        (table("\t"), "utf-16"),
    ],
)
def test_a_table_as_spreadsheets_save_it(parse, saved, encoding):
    flags = ["--output-format", "jsonl", "--encoding", encoding, "--input"]
    assert parse(*flags, "csv", a=saved.encode(encoding)) == parse(
        *flags, "jsonl", a=JSONL.encode(encoding)
    )


def test_in_a_table_of_one_column_commas_are_text_and_a_blank_line_is_a_row(parse):
    output = parse("--input", "csv", "--output-format", "jsonl", a="text\nYes, no\n\nNo\n\n")
    assert [record["text"] for record in records(output)] == ["Yes, no", "", "No"]


def test_fields_can_be_named_and_none_is_lost(parse):
    flags = [
        "--input",
        "csv",
        "--text-field",
        "body",
        "--id-field",
        "key",
        "--output-format",
        "jsonl",
    ]
    [record] = records(parse(*flags, a="id,key,Body,sentences,x,x\n1,k,Yes.,2,3,4\n"))
    del record["sentences"]
    assert record == {
        "id": "k",
        "input_id": "1",
        "Body": "Yes.",
        "input_sentences": "2",
        "x": "3",
        "x.1": "4",
    }


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("jsonl", b'{"text": "a"}\n{"text": \n{"text": "c"}', "a:2: expected a JSON object"),
        ("jsonl", b'{"text": "a"}\n\n[1]\n{"text": "c"}', "a:3: expected a JSON object"),
        ("jsonl", b'{"text": "a"}\n{"body": "b"}\n{"text": "c"}', "a:2: .*body.*--text-field"),
        ("jsonl", b'{"text": "a"}\n{"text": 5}\n{"text": "c"}', "a:2: 'text' holds 5"),
        ("csv", b'n,text\n1,"a\n"\n2,b,b\n3,c', "a:4: 3 cells under a header of 2"),
        ("csv", b'n,text\n1,a\n2,"b"b\n3,c', "a:3: the quotes"),
        ("lines", b"a\ncaf\xe9\nc", "a:2: .*--encoding"),
    ],
)
def test_a_bad_record_is_named_or_skipped_and_counted(parse, tmp_path, kind, content, message):
    with pytest.raises(HbparseError, match=message):
        parse("--input", kind, a=content)
    parse("--input", kind, "--skip-invalid", "--stats", "stats", "-o", "out.jsonl", a=content)
    found = records((tmp_path / "out.jsonl").read_text())
    assert [(len(r["sentences"]), "error" in r) for r in found] == [
        (1, False),
        (0, True),
        (1, False),
    ]
    assert json.loads((tmp_path / "stats").read_text())["skipped"] == 1


def test_a_quote_that_swallows_rows_is_never_skipped(parse):
    with pytest.raises(HbparseError, match="a:2: the quotes"):
        parse("--input", "csv", "--skip-invalid", a='text\n"a\nb\nc\n')


def test_a_folder(parse, tmp_path, caplog):
    (folder := tmp_path / "in" / "sub").mkdir(parents=True)
    files = {"b.txt": b"\xef\xbb\xbfNo end", "a.txt": b"", "sub/c\n.txt.gz": gzip.compress(b"Yes.")}
    for name, content in (files | {".hidden": b"\0", "photo.png": b"\0"}).items():
        (folder.parent / name).write_bytes(content)
    found = records(parse("in", "--input", "text", "--output-format", "jsonl"))
    assert [(r["id"], [s["end"] for s in r["sentences"]]) for r in found] == [
        *[("in/a.txt", []), ("in/b.txt", [6]), ("in/sub/c\n.txt.gz", [4])],
    ]
    assert "left out in/photo.png" in caplog.text
    with pytest.raises(HbparseError, match="needs that file"):
        parse("in/a.txt", "in/b.txt", "--input", "text", "-o", "in/b.txt")


def test_several_treebanks_stay_valid(parse, tmp_path):
    parse(TEST, DEV, TEST, "-o", "out")
    official("udvalidate", "--lang", "en", "--level", 2, tmp_path / "out")
    assert (tmp_path / "out").read_text().count("# newdoc id = ") == 3


def test_jobs_and_batches_change_nothing(fast_model):
    flags = ["parse", "-m", fast_model, "--input", "jsonl", "--output-format", "jsonl"]
    assert run(*flags, "-j", 2, "--batch-size", 3, stdin=JSONL * 5) == run(*flags, stdin=JSONL * 5)


STRAY_QUOTES = ['"No, he said', "Plain", 'It is 5"', '"Yes" she said', '"Never closed', "Last"]


@pytest.mark.parametrize("columns", [["id", "text"], ["text", "id"], ["n", "text", "id"]])
def test_a_quote_in_tab_separated_text_swallows_no_row(parse, columns):
    rows = [{"id": str(n), "text": text, "n": '5"'} for n, text in enumerate(STRAY_QUOTES)]
    lines = ["\t".join(cells) for cells in [columns, *([r[c] for c in columns] for r in rows)]]
    found = records(parse("--input", "csv", "--output-format", "jsonl", a="\r\n".join(lines)))
    assert [(r["id"], r["text"]) for r in found] == [(r["id"], r["text"]) for r in rows]


def test_rows_after_a_stray_quote_keep_their_line_numbers(parse, caplog):
    content = 'n\ttext\n1\t"a\n2\tb\n3\tc"\n4\t"d\ne"\n5\tf\n'
    found = records(parse("--input", "csv", "--output-format", "jsonl", a=content))
    assert [(r["id"], r["text"]) for r in found] == [
        (2, '"a'),
        (3, "b"),
        (4, 'c"'),
        (5, "d\ne"),
        (7, "f"),
    ]
    assert "a:2: a quote is read as text" in caplog.text


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("name", ["Your\r\nname", "n" * 200_000], ids=["broken", "long"])
def test_any_header_cell_is_taken(parse, separator, name):
    csv.field_size_limit(131_072)  # Python's own, which an earlier test may have raised
    content = pandas.DataFrame({name: ["x"], "text": ["Yes."]}).to_csv(index=False, sep=separator)
    [record] = records(parse("--input", "csv", "--output-format", "jsonl", a=content))
    assert (record[name], record["text"]) == ("x", "Yes.")
    with pytest.raises(HbparseError, match=r"a:1: the header .{0,300} has no column 'body'"):
        parse("--input", "csv", "--text-field", "body", a=content)


def test_repeated_columns_never_hide_each_other(parse):
    [record] = records(
        parse("--input", "csv", "--output-format", "jsonl", a="text,x,x,x.1\na,1,2,3")
    )
    assert [record[name] for name in ("x", "x.2", "x.1")] == ["1", "2", "3"]


def test_the_output_is_json_and_has_every_field(parse):
    record = '{"text": "a", "n": [NaN, -Infinity, 1e999, 0.5], "error": 1, "input_error": 2}'
    output = parse("--input", "jsonl", "--output-format", "jsonl", a=record)
    found = json.loads(output, parse_constant=pytest.fail)
    assert found["n"] == [None, None, None, 0.5]
    assert (found["input_error"], found["input_input_error"], "error" in found) == (2, 1, False)


@pytest.mark.parametrize(
    ("name", "start"),
    [("x.jsonl.conllu", "#"), ("x.conllu.JSONL", "{"), ("x.jsonl.tmp", "{"), ("x.ndjson", "{")],
)
def test_the_last_known_ending_chooses_the_output(parse, tmp_path, name, start):
    parse("--input", "text", "-o", name, a="Yes.")
    assert (tmp_path / name).read_text()[0] == start


def test_empty_documents_leave_valid_conllu(parse, tmp_path):
    parse("--input", "lines", "-o", "out", a="\nThe dog slept.\n\n \nThe cat slept.\n\n")
    official("udvalidate", "--lang", "en", "--level", 1, tmp_path / "out")
    assert [s.metadata["newdoc id"] for s in conllu.parse((tmp_path / "out").read_text())] == [
        "2",
        "5",
    ]


def test_deep_json_is_passed_through_by_several_jobs_up_to_a_limit(parse):
    def nested(depth):
        return f'{{"text": "a", "x": {"[" * depth}{"]" * depth}}}\n'

    flags = ["--input", "jsonl", "--output-format", "jsonl", "-j", 2, "--batch-size", 1]
    assert parse(*flags, a=nested(600) * 4).count("[" * 600) == 4
    for depth in (limits.JSON_DEPTH, 100_000):
        with pytest.raises(HbparseError, match="a:1: the record is nested more deeply"):
            parse(*flags, a=nested(depth))


def test_a_file_name_that_is_not_utf8_can_be_named_in_the_output(parse):
    files = {"caf\udce9": "a " * (limits.SENTENCE_WORDS + 1)}
    output = parse("--input", "tokens", "--skip-invalid", "--output-format", "jsonl", **files)
    assert "over the limit" in records(output)[0]["sentences"][0]["error"]


def test_stats_count_the_sentences_that_fell_back(tmp_path):
    hbparse.Parser(random_model("default")[0]).save(tmp_path / "m")
    (tmp_path / "in").write_text(("The old dog found a key . " * 3 + "\n") * 2)
    flags = [tmp_path / "in", "--input", "tokens", "-m", tmp_path / "m", "--decoder", "gap1"]
    run("parse", *flags, "--max-work", 1, "--stats", tmp_path / "stats")
    assert json.loads((tmp_path / "stats").read_text())["fallbacks"] == 2
