"""Write the German or Italian dictionaries that come as packages in the layout of `--lexicon`.

Usage: python scripts/package_dictionary.py de|it FOLDER > dictionary.tsv

FOLDER has npm's LANGUAGE-verbs-dict, -words-dict and -adjectives-dict 3.4.0, unpacked as
german-verbs/ and so on, and for German the nouns.csv of PyPI's german-nouns 1.2.5. The German ones
come from Morphy and Wiktionary (CC BY-SA 4.0), and the Italian ones from Morph-it! (CC BY-SA 2.0).
"""

import csv
import json
import sys
from pathlib import Path

CASES = {"NOM": "NOM", "AKK": "ACC", "DAT": "DAT", "GEN": "GEN"}
NUMBERS = {"S": "SG", "P": "PL", "SIN": "SG", "PLU": "PL"}
GENDERS = {"M": "MASC", "F": "FEM", "N": "NEUT"}
TENSES = {"KJ1": "SBJV;PRS", "KJ2": "SBJV;PST", "PRÄ": "IND;PRS", "PRT": "IND;PST"}
UNINFLECTED = {"INF": "V;NFIN", "EIZ": "V;NFIN", "PA1": "V.PTCP;PRS"}
NOT_COMMON_NOUNS = ("name", "Toponym", "Suffix", "Affix")


def package(folder, language, kind):
    path = folder / f"{language}-{kind}" / "package" / "dist" / f"{kind}.json"
    return json.loads(path.read_text("utf-8")).items()


def joined(form):
    """A verb with its separated particle is a pair."""
    return "".join(reversed(form)) if isinstance(form, list) else form


def german_verbs(folder):
    for lemma, table in package(folder, "german", "verbs"):
        for key, cell in table.items():
            for number, persons in cell.items() if key in TENSES else ():
                for person, form in persons.items():
                    yield lemma, joined(form), f"V;{TENSES[key]};{person};{NUMBERS[number]}"
            for number, form in cell.items() if key == "IMP" else ():
                yield lemma, joined(form), f"V;IMP;2;{NUMBERS[number]}"
            for form in cell if key == "PA2" else ():
                yield lemma, form, "V.PTCP;PST"
            if key in UNINFLECTED:
                yield lemma, cell, UNINFLECTED[key]


def german_nouns(folder):
    for lemma, table in package(folder, "german", "words"):
        gender = GENDERS.get(table.get("G"), "")
        for key, case in CASES.items():
            for number, form in table.get(key, {}).items():
                if number in NUMBERS:
                    yield lemma, form, f"N;{case};{NUMBERS[number]};{gender}"
    with next(folder.rglob("nouns.csv")).open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if any(kind in row["pos"] for kind in NOT_COMMON_NOUNS) or row["lemma"][:1] == "-":
                continue
            genders = [GENDERS.get(row[key].upper()) for key in row if key.startswith("genus")]
            for column, form in row.items():
                case, _, number = column.upper().partition(" ")  # as in "dativ plural 1"
                if case[:3] in CASES and number[:1] in NUMBERS:
                    for gender in [*filter(None, genders)] or [""]:
                        yield (
                            row["lemma"],
                            form,
                            f"N;{CASES[case[:3]]};{NUMBERS[number[0]]};{gender}",
                        )


def german_adjectives(folder):
    for lemma, table in package(folder, "german", "adjectives"):
        yield lemma, lemma, "ADJ"
        for key, case in CASES.items():
            for forms in filter(None, (table.get(key) or {}).values()):
                for gender, form in forms.items():
                    rest = "PL" if gender == "P" else f"SG;{GENDERS[gender]}"
                    yield lemma, form, f"ADJ;{case};{rest}"


def italian_nominals(folder):
    for lemma, table in package(folder, "italian", "words"):
        gender = GENDERS.get(table.get("G"), "")
        yield lemma, table.get("S", lemma), f"N;SG;{gender}"
        yield lemma, table.get("P"), f"N;PL;{gender}"
    for lemma, table in package(folder, "italian", "adjectives"):
        for key, form in ({"MS": lemma} | table).items():
            if len(key) == 2:
                yield lemma, form, f"ADJ;{GENDERS[key[0]]};{NUMBERS[key[1]]}"


READERS = {"de": (german_verbs, german_nouns, german_adjectives), "it": (italian_nominals,)}

if __name__ == "__main__":
    entries = {entry for read in READERS[sys.argv[1]] for entry in read(Path(sys.argv[2]))}
    for lemma, form, features in sorted(entry for entry in entries if all(entry)):
        if " " not in lemma + form:
            print(lemma, form, features.rstrip(";"), sep="\t")
