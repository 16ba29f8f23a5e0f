"""`hbparse distil`, at toy size."""

import gzip
import hashlib
import json
import logging
import lzma
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import hbparse
from hbparse.cli.main import cli
from hbparse.errors import HbparseError
from hbparse.network.model.file import load_model, load_splitter
from hbparse.network.model.ready import bundled_models
from hbparse.training.recipes.recipe import read_recipe

from named import named_file
from support import COMMAND, DEV, FIXTURES, ROOT, TEST, TRAIN

LINES = [f"The port has {number} old boats." for number in range(12)]
RECIPE = """
[teacher]
from = "start.model"
epochs = 1

[silver]
shard_lines = 4

[[student]]
from = "start.model"
epochs = 1

[[student]]
epochs = 1
dropout = 0.1

[blend]

[card]
licence = "CC0"

[inputs]
treebanks = { path = "my trees", source = "Our trees", credit = "Ann | Bo", licence = "CC0" }
raw = ["one text.txt.xz", "two.txt.gz"]
dictionaries = "words.tsv.xz"
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """It holds the inputs, and is the current one."""
    monkeypatch.chdir(tmp_path)
    (trees := Path("my trees")).mkdir()
    few = "\n\n".join(TRAIN.read_text().split("\n\n")[:30]) + "\n\n"
    few = re.sub(r"(?m)^(\d+\t([^\t]+)\t)_", lambda word: word[1] + word[2].lower(), few)  # lemmas
    (trees / "en_toy-ud-train.conllu.xz").write_bytes(lzma.compress(few.encode()))
    shutil.copy(DEV, trees / "en_toy-ud-dev.conllu")
    shutil.copy(TEST, trees / "en_toy-ud-test.conllu")
    Path("one text.txt.xz").write_bytes(lzma.compress("\n\n".join(LINES[:7]).encode()))
    Path("two.txt.gz").write_bytes(gzip.compress("\n".join(LINES[7:]).encode()))
    Path("words.tsv.xz").write_bytes(lzma.compress(b"boat\tboats\tN;PL\n"))
    shutil.copy(FIXTURES / "v3-default.model", "start.model")
    return tmp_path


def distil(recipe, *flags):
    Path("toy.toml").write_text(recipe)
    cli.main(["distil", "toy.toml", *(flags or ["-o", "toy.model", "-j", "1"])], None, None, False)


def finished_stages():
    """With the time of each one's last change."""
    folders = (path for path in Path("toy.work").iterdir() if not path.suffix)
    return {path.name: path.stat().st_mtime_ns for path in folders}


def added_since(before):
    now = finished_stages()
    assert before.items() <= now.items()
    return sorted(name.rpartition("-")[0] for name in now.keys() - before.keys())


def silver_text():
    shards = sorted(Path("toy.work").glob("silver-*/*.gz"), key=lambda path: path.name)
    return b"".join(gzip.decompress(path.read_bytes()) for path in shards).decode()


def test_a_recipe_is_killed_carries_on_and_redoes_only_what_a_change_touches(folder, caplog):
    caplog.set_level(logging.INFO, "hbparse")
    Path("toy.toml").write_text(RECIPE)
    Path("toy.model").write_text("the last model")
    command = [*COMMAND, "distil", "toy.toml", "-o", "toy.model", "-j", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        lines = iter(process.stderr)
        assert "== student\n" in lines
        assert any(line.startswith("epoch 1/1") for line in lines)
        process.kill()
    assert Path("toy.model").read_text() == "the last model"
    before = finished_stages()
    distil(RECIPE)
    assert {"blend", "scores", "storing"} <= {*added_since(before)}
    assert not {"teacher", "silver", "raw-text"} & {*added_since(before)}
    assert "epoch 1/1" not in caplog.text

    texts = " ".join(re.findall("# text = (.*)", silver_text()))
    numbers = list(map(int, re.findall(r"\d+", texts)))
    assert numbers != sorted(numbers) == list(range(12))
    model, facts = load_model("toy.model"), json.loads(Path("toy.json").read_text())
    record = model.provenance
    assert (record.epochs_done, len(record.silver.files)) == (2, 3)
    assert model.lexicon.entries_of("boats")
    words = [[word.form for word in s.words] for d in hbparse.read(TEST) for s in d.sentences]
    las = hbparse.evaluate(TEST, hbparse.load("toy.model").parse(words)).las
    assert (facts["languages"], facts["licence"]) == (["en"], "CC0")
    assert facts["scores"]["las"] == round(las, 2)
    card = Path("toy.md").read_text()
    for part in (f"| {las:.2f} |", "model-labelled", r"| Our trees | Ann \| Bo | CC0 |"):
        assert part in card

    before = finished_stages()
    distil(RECIPE.replace("Our trees", "Their trees"))
    assert (added_since(before), "Their trees" in Path("toy.md").read_text()) == ([], True)
    distil(RECIPE.replace("dropout = 0.1", "dropout = 0.2").replace("[blend]", ""))
    assert added_since(before) == ["scores", "storing", "student-stage-2"]
    first, second = re.findall(r"epoch 2/2  loss (\S+)", caplog.text)
    assert first != second


def test_a_student_learns_trees_and_names_from_raw_text_alone(folder, names_model):
    Path("raw.txt").write_text("".join(f"Nora met Alan {n} times in Oslo.\n" for n in range(30)))
    named_file(Path("names.conllu"), 10)
    recipe = f"""
    teacher = '{names_model}'
    language = "en"
    silver = {{ shard_lines = 12, lines = 24, short_sentences = true }}
    student = {{ preset = "fast", epochs = 1 }}
    inputs = {{ raw = "raw.txt", test = "names.conllu" }}
    """
    distil(recipe, "-o", "toy.model", "--jobs", "2")
    assert silver_text().count("NER=B-LOC") == 24
    facts = json.loads(Path("toy.json").read_text())
    assert (facts["languages"], facts["entities"]) == (["en"], ["LOC", "PER"])
    assert list(facts["scores"]) == ["names"]
    trained = next(folder.glob("toy.work/student-*/result.model"))
    assert Path("toy.model").stat().st_size < 0.7 * trained.stat().st_size


def test_names_are_learned_from_gold_and_silver_and_the_parser_stays(folder, names_model):
    Path("raw.txt").write_text("".join(f"Nora met Alan {n} times in Oslo.\n" for n in range(30)))
    named_file(Path("names.conllu"), 20)
    recipe = f"""
    names_only = true
    teacher = '{names_model}'
    student = {{ from = "start.model", epochs = 1 }}
    storage.bits = 16
    inputs = {{ treebanks = "my trees", raw = "raw.txt", entities = "names.conllu" }}
    """
    distil(recipe)
    old, new = load_model("start.model"), load_model("toy.model")
    assert (new.tuning, new.targets, new.provenance) == (old.tuning, old.targets, old.provenance)
    assert all((new.weights[name] == weight).all() for name, weight in old.weights.items())
    record = new.recogniser.settings.training
    assert record.words > 0
    assert record.silver_words == 30 * 8
    card = " ".join(Path("toy.md").read_text().split())
    for part in ("240 words of raw text whose names", "en_toy-ud-test", "Its names are unscored"):
        assert part in card
    with pytest.raises(HbparseError, match="a teacher that knows names"):
        distil(recipe.replace(str(names_model), "start.model"))


def test_another_treebank_is_labelled_anew_and_the_splitter_reads_a_list_of_words(folder):
    Path("list.txt").write_text("boats\nport\n")
    Path("other.conllu").write_text("# text = Gulls\n1\tGulls\t_\tODD\t_\t_\t0\troot\t_\t_\n\n")
    distil("""
    teacher = "start.model"
    student = { from = "start.model", epochs = 1 }
    splitter = { features = 50, silver = true }
    inputs.treebanks = ["my trees", { path = "other.conllu", relabel = true }]
    inputs.raw = "two.txt.gz"
    inputs.word_lists = "list.txt"
    """)
    model = load_model("toy.model")
    assert "# text = Gulls\n" in silver_text()
    assert "ODD" not in model.targets.classes["upos"]
    assert model.splitter.word_filter.any()
    assert "list.txt" in Path("toy.md").read_text()


def test_a_recipe_may_choose_the_search_and_the_dictionaries_say(folder):
    distil("""
    student = { from = "start.model", epochs = 1 }
    search = { decoder = "beam", b = 3, prune = 0.5 }
    tuning.lemma_doubt = 0.45
    inputs.treebanks = "my trees"
    """)
    tuning = load_model("toy.model").tuning
    assert (str(tuning.search), tuning.lemma_doubt) == ("beam --merge -b 3 --prune 0.5", 0.45)


def test_another_treebanks_columns_can_be_left_out(folder):
    Path("other.conllu").write_text("1\tGulls\tbird\tODD\t_\tWings=Two\t0\troot\t_\t_\n\n")
    distil("""
    student = { from = "start.model", epochs = 1 }
    inputs.treebanks = ["my trees", { path = "other.conllu", leave_out = ["lemma", "feats"] }]
    """)
    targets = load_model("toy.model").targets
    assert "ODD" in targets.classes["upos"]
    assert "feats" not in targets.classes
    assert ["bird"] not in targets.lemmas.values()


def test_a_multilingual_model_gets_a_splitter_for_each_language(folder):
    Path("de_toy").mkdir()
    shutil.copy(DEV, "de_toy/de_toy-ud-train.conllu")
    shutil.copy(TEST, "de_toy/de_toy-ud-test.conllu")
    Path("de_other").mkdir()
    shutil.copy(TEST, "de_other/de_other-ud-test.conllu")
    distil("""
    student = { multilingual = true, preset = "fast", epochs = 1, siblings = false }
    splitter.features_by_language = { de = 40 }
    splitter.features = 50
    splitter.leave_out = "en"
    splitter.separate = true
    inputs.treebanks = ["my trees", "de_toy", "de_other"]
    """)
    model = load_model("toy.model")
    assert model.parts["de"].treebanks == ["de_toy", "de_other"]
    assert not any(part.splitter for part in model.parts.values())
    sizes = {path.stem: len(load_splitter(path).keys) for path in folder.glob("*.splitter")}
    assert sizes == {"german": 40, "multilingual": 50}
    scores = json.loads(Path("toy.json").read_text())["scores"]
    each = [scores["by_language"][code]["text_las"] for code in ("de", "en")]
    assert scores["text_las"] == pytest.approx(sum(each) / 2, abs=0.01)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[blend]", "[blends]", "no key blends; did you mean blend"),
        ("shard_lines", "shard_line", "no key silver.shard_line; did you mean shard_lines"),
        ("credit =", "credits =", "no key inputs.treebanks.credits"),
        ("dropout", "drop_out", "no key student.drop_out; did you mean dropout"),
        ("dropout = 0.1", "dropout = 2", r"in \[student\], --dropout must be"),
        ("dropout = 0.1", "seed = 2", "a later stage of the student"),
        ("[teacher]", "[teacher]\nswap = 'no'", "teacher.swap must be true or false"),
        ("[teacher]", "[teacher]\nlexicon = 'a'", "list `dictionaries`"),
        ("shard_lines = 4", "shard_lines = 0", r"`silver.shard_lines`"),
        ("[teacher]", "names_only = true\n[teacher]", r"names_only needs one \[student\]"),
        ("[blend]", "[blend", "toy.toml: .*line 17"),
        ("shard_lines = 4", "short_sentences = true", "short_sentences needs a `language`"),
        ("source =", "relabel = true, source =", "not for the first treebank"),
        ("source =", "leave_out = 'feats', source =", "not for the first treebank"),
        ("dictionaries =", "word_lists =", r"`word_lists` need a \[splitter\]"),
        ("raw = ", "test = ", "the teacher needs `raw` text"),
        ("start.model", "gone.model", "gone.model is missing"),
        ("my trees", "gone", "gone is missing; it comes from Our trees"),
        ("my trees", ".", "has no training file"),
        ("source =", f"sha256 = '{'0' * 64}', source =", "not the recipe's copy; .* Our trees"),
    ],
)
def test_a_fault_is_refused_before_any_work(folder, old, new, message):
    with pytest.raises(HbparseError, match=message):
        distil(RECIPE.replace(old, new))
    assert not Path("toy.work").exists()


@pytest.mark.parametrize("output", ["start.model", "toy.toml", "notes.model"])
def test_no_input_and_no_other_page_is_written_over(folder, output):
    Path("notes.md").write_text("My notes.")
    with pytest.raises(HbparseError, match=r"needs that file|notes.md is in the way"):
        distil(RECIPE, "-o", output)


def test_a_check_takes_the_checksums_of_sha256sum_in_another_folder(folder, monkeypatch, capsys):
    def digest(data):
        return hashlib.sha256(data).hexdigest()

    listing = "".join(f"{digest(x.read_bytes())}  {x.name}\n" for x in sorted(folder.glob("my*/*")))
    recipe = RECIPE.replace("source =", f"sha256 = '{digest(listing.encode())}', source =")
    (elsewhere := folder / "recipes").mkdir()
    monkeypatch.chdir(elsewhere)
    distil(recipe, "--check", "--inputs", str(folder))
    assert "in order" in capsys.readouterr().out
    (folder / "my trees" / "en_toy-ud-dev.conllu").write_text("")
    with pytest.raises(HbparseError, match="not the recipe's copy"):
        distil(recipe, "--check", "--inputs", str(folder))


@pytest.mark.parametrize("name", bundled_models())
def test_each_ready_model_has_a_recipe_with_checksums_and_credit(name):
    recipe = read_recipe(ROOT / "data" / f"{name}.toml")
    assert recipe.card.licence
    for entry in recipe.inputs.listed():
        assert entry.sha256
        assert not Path(entry.path).is_absolute()
        assert all(x.source and x.credit and x.licence for x in entry.works or [entry])


def test_the_manuals_recipes_are_valid(tmp_path):
    page = (ROOT / "docs" / "distilling.md").read_text("utf-8")
    recipes = re.findall("```toml\n(.*?)```", page, re.S)
    assert recipes
    for recipe in recipes:
        (tmp_path / "recipe.toml").write_text(recipe, "utf-8")
        assert read_recipe(tmp_path / "recipe.toml").student
