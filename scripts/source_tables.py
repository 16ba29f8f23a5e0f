"""Reading the tables in `sources/`."""

import csv
import re
from pathlib import Path

LICENCE = "CC BY-SA 4.0"  # every treebank and raw text allows it, and most ask for it


def rows(name):
    with open(Path(__file__).with_name("sources") / f"{name}.tsv", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def code_of(folder):
    return folder.partition("_")[0]


def other_licences(model):
    """Those of its lemma lexicon's dictionaries that cannot be passed on under `LICENCE`."""
    works = rows("lexicons") if model.lexicon else []
    terms = {work["licence"] for work in works if work["language"] in model.languages}
    return sorted(re.sub(r"\[(.*)]\(.*\)", r"\1", x) for x in terms if not x.startswith("CC BY"))


def licence_of(model):
    return "; lexicon partly ".join([LICENCE, *other_licences(model)])
