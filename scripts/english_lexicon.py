"""Write English lemmas and their inflected forms in UniMorph's format, from WordNet 3.0.

Usage: python scripts/english_lexicon.py WORDNET_FOLDER OUTPUT.tsv

WordNet has the lemmas and their irregular forms; the regular forms are spelled here. A model that
holds the result must carry WordNet's licence, which is copied to the table's first lines.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

import click
from english_inflection import with_ending

from hbparse.io.writing import write_whole

# For each of WordNet's classes: its features for a lemma, and for the form with each ending.
_FEATURES = {
    "noun": {"": "N;SG", "s": "N;PL"},
    "verb": {"": "V;NFIN", "s": "V;PRS;3;SG", "ing": "V;V.PTCP;PRS", "ed": "V;PST"},
    "adj": {"": "ADJ", "est": "ADJ;SPRL", "er": "ADJ;CMPR"},
    "adv": {"": "ADV", "est": "ADV;SPRL", "er": "ADV;CMPR"},
}
_LONG = re.compile("([aeiouy]+[^aeiouy]+){2}[aiou]")  # three syllables are compared with "more"


@click.command()
@click.argument("wordnet", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("output")
def main(wordnet: Path, output: str) -> None:
    with write_whole(output) as stream:
        stream.write("".join(_licence(wordnet / "data.noun")).encode())
        for kind in _FEATURES:
            stream.write("".join(_rows(wordnet, kind)).encode())


def _licence(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8") as lines:
        for line in takewhile(lambda line: line.startswith(" "), lines):
            yield " ".join(["#", *line.split()[1:]]) + "\n"  # without its number


def _rows(wordnet: Path, kind: str) -> Iterator[str]:
    features, irregular = _FEATURES[kind], _irregular_forms(wordnet / f"{kind}.exc")
    endings = [ending for ending in features if ending]
    for lemma in _lemmas(wordnet / f"data.{kind}"):
        yield f"{lemma}\t{lemma}\t{features['']}\n"
        missing = list(endings) if _inflects_regularly(lemma, kind) else []
        for form in irregular[lemma]:
            # An irregular form shows its ending, or else stands for the last: a past, a plural.
            ending = next(
                (x for x in endings if form.endswith(x.replace("est", "st"))), endings[-1]
            )
            missing = [other for other in missing if other != ending]
            yield f"{lemma}\t{form}\t{features[ending]}\n"
        for ending in missing:
            yield f"{lemma}\t{with_ending(lemma, ending)}\t{features[ending]}\n"
        if kind == "noun" and lemma.endswith("man") and lemma.islower():
            yield f"{lemma}\t{lemma[:-2]}en\t{features['s']}\n"


def _inflects_regularly(lemma: str, kind: str) -> bool:
    is_ordinary = lemma.isalpha() and lemma.islower() and len(lemma) > 1
    return is_ordinary and kind != "adv" and not (kind == "adj" and _LONG.search(lemma))


def _lemmas(path: Path) -> list[str]:
    """Of one word each. Unlike the index, the file of senses keeps their capitals."""
    found = set()
    for line in path.read_text("utf-8").splitlines():
        if not line.startswith(" "):  # as the licence's lines do
            fields = line.split()
            words = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
            found |= {word.partition("(")[0] for word in words if "_" not in word}
    return sorted(found)


def _irregular_forms(path: Path) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for form, *lemmas in map(str.split, path.read_text("utf-8").splitlines()):
        for lemma in lemmas:
            if lemma != form and "_" not in form:
                forms[lemma].append(form)
    return forms


if __name__ == "__main__":
    main()
