"""Reading the tables in `sources/`."""

import csv
from pathlib import Path


def rows(name):
    with open(Path(__file__).with_name("sources") / f"{name}.tsv", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def code_of(folder):
    return folder.partition("_")[0]
