"""List the words that tell a ready model's language at a glance: common in it, and rare in others.

Each file has a paragraph a line, and is named after its language, as in de.txt. Give as many
languages as you can, above all the close relatives of those that have models.

Usage: python scripts/marker_words.py *.txt > hbparse/languages/markers.tsv
"""

import sys
from collections import Counter
from pathlib import Path

from hbparse.languages.table import language_named

CANDIDATES = 1_500  # of a language's commonest words
TIMES_COMMONER = 15  # than in any other language


def rates(path):
    counts = Counter(path.read_text("utf-8").split())
    total = counts.total()
    return {word: count / total for word, count in counts.most_common()}


def is_word(token, code):
    """A name says nothing of the text around it, so a capital needs a reason."""
    letters = token.rstrip(".,!?").replace("'", "").replace("’", "")
    return letters.isalpha() and (
        token.islower() or token.lower() in language_named(code).lists.common
    )


if __name__ == "__main__":
    by_language = {path.stem: rates(path) for path in map(Path, sys.argv[1:])}
    for code, own in sorted(by_language.items()):
        if language_named(code).lists.common:
            others = [rates for other, rates in by_language.items() if other != code]
            markers = [
                token
                for token, rate in list(own.items())[:CANDIDATES]
                if is_word(token, code)
                and all(rate > TIMES_COMMONER * other.get(token, 0) for other in others)
            ]
            print(code, " ".join(sorted(markers)), sep="\t")
