"""The recipes in the docs and the Makefile, run as written."""

import re
import shlex
import shutil
import subprocess

from dask.distributed import Client, LocalCluster

import hbparse
from hbparse.cli.main import cli

from running_editor import running_editor
from support import DEV, ROOT, TEST, TRAIN, read_token_lists, run


def test_the_dask_recipe_on_two_local_workers(fast_model, tmp_path):
    recipe = {}
    exec(code_blocks("docs/scaling.md")[1][1], recipe)
    (shards := tmp_path / "shards").mkdir()
    for path in (TRAIN, DEV, TEST):
        shutil.copy(path, shards)
    parser = hbparse.load(fast_model)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        Client(cluster) as client,
    ):
        recipe["parse_folder"](client, parser, shards, tmp_path / "parsed")
    for path in (TRAIN, DEV, TEST):
        expected = "".join(s.serialize() for s in parser.parse(read_token_lists(path)))
        assert (tmp_path / "parsed" / path.name).read_text() == expected


def code_blocks(page):
    return re.findall("```(python|sh)\n(.*?)```", (ROOT / page).read_text(), re.S)


def test_who_did_what_to_whom(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "articles").mkdir()
    (tmp_path / "articles" / "a.txt").write_text("It rained. The council closed the old bridge.")
    exec(code_blocks("docs/api.md")[0][1], {})
    parts = [("The council", 11, 22), ("closed", 23, 29), ("the old bridge", 30, 44)]
    assert capsys.readouterr().out == f"a.txt {parts}\n"


def test_the_treebank_builders_loop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "raw.txt").write_text(" ".join(f"The port has {n} boats." for n in range(40)))
    (tmp_path / "more.txt").write_text("The port is empty.")
    shell = [code for language, code in code_blocks("docs/treebanks.md") if language == "sh"]
    rounds = []
    for _, command, *arguments in map(shlex.split, "".join(shell).splitlines()):
        if command != "annotate":
            run(command, *arguments, *["--epochs", 2] * (command != "find"))
            continue
        with running_editor(*arguments) as editor:
            if not rounds:
                editor.edit(0, "set", word="2", column="deprel", value="new")
                for index in range(30):
                    editor.edit(index, "done")
        rounds.append((tmp_path / "trees.conllu").read_text())
    assert rounds[1].startswith(rounds[0])
    assert "# sent_id = more-1" in rounds[1]
    done = read_token_lists(tmp_path / "done.conllu")
    assert (len(done), done[0][1]["deprel"]) == (30, "new")
    assert (tmp_path / "doubts.html").read_text().count(">Score ") == 50


def test_editing_from_python(capsys):
    exec(dict(code_blocks("docs/treebanks.md"))["python"], {})
    printed = capsys.readouterr().out
    assert "4\tNew York\tNew York\tPROPN" in printed
    assert printed.endswith(" []\n")


def test_make_treebanks_clones_from_a_git_url(tmp_path):
    (remote := tmp_path / "remote" / "UD_Sample").mkdir(parents=True)
    shutil.copy(TRAIN, remote)
    git = ["git", "-C", remote, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "-m", "data"], ["tag", "r1"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    settings = [f"UD_URL={remote.parent.as_uri()}", "UD=xx_sample:UD_Sample:r1"]
    for _ in range(2):
        make = ["make", "-C", ROOT, "treebanks", *settings, f"TREEBANKS={tmp_path / 'local'}"]
        subprocess.run(make, check=True, capture_output=True)
    assert (tmp_path / "local" / "xx_sample" / TRAIN.name).read_bytes() == TRAIN.read_bytes()


# Stands in for every program that the recipe runs: notes the call, and makes the file it asks for.
STAND_IN = """#!/bin/sh
case "$*" in *"$(cat stop)"*) exit 1;; esac
echo "$*" >> calls
case "$1" in
scripts/derive_vectors.py) touch "$2";;
scripts/bundle.py) touch "$3";;
*) eval echo "'# made'" ">\\${$#}";;
esac
"""


def commands_of_make(folder, target, stops, **settings):
    """The options of each `train` and `parse`, by its output, over runs that stop on the way."""
    shutil.copy(ROOT / "Makefile", folder)
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    (folder / "bin").mkdir()
    for name in ("hbparse", "python"):
        (folder / "bin" / name).write_text(STAND_IN)
        (folder / "bin" / name).chmod(0o755)
    (folder / "raw.txt").write_text("".join(f"Line {n}.\n" for n in range(9)))
    settings |= {"VENV": ".", "OUT": "out", "RAW": "raw.txt"}
    settings |= {} if "TEACHER" in settings else {"TRAIN": TRAIN, "DEV": DEV}
    settings |= {"RAW_LINES": 5, "SHARD_LINES": 2}
    for name in ("setup.cfg", ".installed", ".with-transformer"):
        (folder / name).touch()
    make = ["make", target, *(f"{k}={v}" for k, v in settings.items())]
    for stop, status in [*((stop, 2) for stop in stops), ("?", 0), ("-o out", 0)]:
        (folder / "stop").write_text(stop)
        assert subprocess.run(make, cwd=folder, capture_output=True).returncode == status
    calls = [line.split() for line in (folder / "calls").read_text().splitlines()]
    asked = [
        cli.get_command(None, name).make_context(name, rest).params
        for name, *rest in calls
        if name in ("train", "parse")
    ]
    by_output = {str(call["output"]): call for call in asked}
    assert len(by_output) == len(asked)
    return by_output


def test_distilling_carries_on_where_it_stopped(tmp_path):
    asked = commands_of_make(tmp_path, "distil", ["teacher", "raw/aaab", "fast.model"])
    silver = [f"out/silver/aaa{letter}.conllu" for letter in "abc"]
    assert list(asked) == ["out/teacher.model", *silver, "out/default.model", "out/fast.model"]
    for student in list(asked.values())[-2:]:
        assert (student["resume"], list(student["silver"])) == (True, silver)
    assert (tmp_path / "out" / "raw" / "aaac").read_text() == "Line 4.\n"


def test_distilling_from_a_ready_teacher_needs_only_raw_text(tmp_path):
    asked = commands_of_make(tmp_path, "distil", ["raw/aaab"], TEACHER="multilingual", CODE="fi")
    first, *rest = silver = [f"out/silver/aaa{letter}.conllu" for letter in "abc"]
    assert list(asked) == [*silver, "out/default.model", "out/fast.model"]
    starts = [asked[f"out/{name}.model"]["from_model"] for name in ("default", "fast")]
    assert starts == ["out/start.model", None]
    assert (asked[first]["model"], asked[first]["language"]) == ("multilingual", "fi")
    student = asked["out/default.model"]
    assert (student["treebanks"], list(student["silver"])) == ((first,), rest)
    assert (student["dev"], student["embeddings"], student["language"]) == (None, None, "fi")


def test_a_ready_teacher_may_first_be_fine_tuned(tmp_path):
    settings = {"TEACHER": "multilingual", "CODE": "en", "TRAIN": TRAIN, "TEACHER_EPOCHS": 4}
    asked = commands_of_make(tmp_path, "distil", ["teacher.model"], **settings)
    teacher = asked["out/teacher.model"]
    assert (teacher["from_model"], teacher["epochs"]) == ("multilingual", 4)
    assert asked["out/silver/aaaa.conllu"]["model"] == "out/teacher.model"
    assert "student_start.py out/teacher.model" in (tmp_path / "calls").read_text()


def test_english_goes_on_from_the_first_models_with_new_text(tmp_path):
    for name in ("hbparse/bundled/x", "data.noun", "old/english.model", "old/english-fast.model"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    settings = {"WORK": ".", "WORDNET": ".", "FIRST_ENGLISH": "old", "RAW_SKIP": 3}
    asked = commands_of_make(tmp_path, "english", ["raw/aaab", "with-short/aaac"], **settings)
    assert (tmp_path / "out" / "raw" / "aaaa").read_text() == "Line 3.\nLine 4.\n"
    for student, start in [("default", "english"), ("fast", "english-fast")]:
        call = asked[f"out/{student}.model"]
        assert call["silver"] == tuple(f"out/with-short/aaa{letter}.conllu" for letter in "abc")
        assert (call["from_model"], call["lexicon"]) == (
            f"old/{start}.model",
            ("./english-lexicon.tsv",),
        )
    bundled = {path.name for path in (tmp_path / "hbparse" / "bundled").iterdir()}
    assert bundled == {"x", "english.model", "english-fast.model", "WORDNET-LICENSE.txt"}
