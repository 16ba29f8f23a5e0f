"""Write a table for `--lexicon`: as much of a language's dictionary as a ready model has room for.

Usage: python scripts/language_lexicon.py CODE PACKAGES_FOLDER OUTPUT.tsv RAW.txt...
"""

import re
from collections import Counter, defaultdict
from pathlib import Path

import click
from dictionaries import READERS

from hbparse.io.writing import write_whole

WORD = re.compile(r"\w+(?:-\w+)*(?:'s\b)?")


def kept_forms(entries, counts, most):
    """Those of the raw text and their lemmas; then other forms, of the commonest lemmas first."""
    paradigms = defaultdict(set)
    for lemma, form, upos in entries:
        paradigms[lemma.lower(), upos].add(form.lower())
    uses = {key: sum(counts[form] for form in forms) for key, forms in paradigms.items()}
    ranked = sorted(uses, key=lambda key: (-uses[key], key))
    lemmas = [lemma for lemma, _ in ranked]
    forms = [form for key in ranked for form in sorted(paradigms[key])]
    seen = [form for form in forms if form in counts]
    used = sum(map(bool, uses.values()))
    order = dict.fromkeys([*lemmas[:used], *seen, *lemmas[used:][: most // 4], *forms])
    return set(list(order)[:most])


@click.command()
@click.argument("code", type=click.Choice(list(READERS)))
@click.argument("folder")
@click.argument("output")
@click.argument("texts", nargs=-1, required=True)
@click.option("--forms", default=120_000, help="The most to keep. These take about 0.5 MB.")
def main(code, folder, output, texts, forms):
    counts = Counter(w for t in texts for w in WORD.findall(Path(t).read_text("utf-8").lower()))
    entries = {e for e in READERS[code](Path(folder), counts) if WORD.fullmatch(e[1])}
    kept = kept_forms(entries, counts, forms)
    # A form keeps all of its lemmas, or the one that was left would always be chosen.
    rows = sorted("\t".join(entry) + "\n" for entry in entries if entry[1].lower() in kept)
    with write_whole(output) as stream:
        stream.write("".join(rows).encode())


if __name__ == "__main__":
    main()
