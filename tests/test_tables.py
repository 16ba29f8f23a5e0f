"""A language, a format and a predicted column are each one entry of a table."""

import json
import subprocess
import sys

import pytest

from hbparse.io.formats.registry import INPUT_FORMATS, OUTPUT_FORMATS, resolved
from hbparse.languages.table import known_languages, language_named

from languages import treebank


@pytest.mark.parametrize("name", ["de", "DEU", "ger", "German", "de-AT", "de_DE"])
def test_a_language_answers_to_its_codes_and_its_name(name):
    assert (language_named(name).code, language_named(name).name) == ("de", "German")


def test_no_two_languages_share_a_name():
    for language in known_languages():
        for name in (language.code, language.name, *language.other_codes):
            assert language_named(name) is language
    assert language_named("xx-Latn").code == "xx"


def test_every_format_has_its_code():
    homes = [
        entry.reader
        for entry in (*INPUT_FORMATS.values(), *OUTPUT_FORMATS.values())
        if entry.reader
    ]
    assert all(map(callable, map(resolved, homes + [e.writer for e in OUTPUT_FORMATS.values()])))


# The table is extended before any other module reads it. The new column lies where DEPS does.
WITH_NEW_COLUMN = """
from hbparse.network.model import columns
columns.COLUMNS += (columns.Column("note", 8, lambda word: word[8]),)
columns.COLUMN_NAMES += ("note",)
columns.COLUMN_INDICES |= {8}

import json, hbparse
hbparse.train("trees", "trees", "m", preset="fast", epochs=5, splitter=False, siblings=False)
parser, [document] = hbparse.load("m"), hbparse.read("wrong")
parses = [parser.parse(document, overwrite=names) for names in ([], ["note"])]
print(json.dumps([hbparse.evaluate("trees", parsed).columns["note"] for parsed in parses]))
"""


def test_a_new_column_is_learned_saved_predicted_overwritten_and_scored(tmp_path):
    lines = [line.split("\t") for line in treebank(60, seed=1).split("\n")]
    for name, note in [("trees", lambda word: word[3].lower()), ("wrong", lambda word: "x")]:
        for word in (line for line in lines if line[0].isdecimal()):
            word[8] = note(word)
        (tmp_path / name).write_text("\n".join(map("\t".join, lines)))
    output = subprocess.check_output([sys.executable, "-c", WITH_NEW_COLUMN], cwd=tmp_path)
    kept, overwritten = json.loads(output)
    assert (kept, overwritten > 90) == (0, True)
