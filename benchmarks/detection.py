"""How often the right language is chosen, where a tenth of a file's rows are in other languages.

Usage: python benchmarks/detection.py en.txt de.txt...

Each file is named after its language. Each line is a row, and is a paragraph if it has 200 bytes.
"""

import sys
from pathlib import Path
from random import Random

from hbparse.cli.tables import table
from hbparse.io.conll.document import Opening, SourceDocument
from hbparse.pipeline.language_models import LanguageModels

PARAGRAPH_BYTES = 200


def share(marks):
    return 100 * sum(marks) / len(marks) if marks else ""


if __name__ == "__main__":
    files = {path.stem: path.read_text("utf-8").splitlines() for path in map(Path, sys.argv[1:])}
    chooser, random = LanguageModels(None).chooser, Random(0)
    rows = [["", "paragraphs", "right", "foreign ones right", "shorter rows", "right"]]
    for code, lines in files.items():
        others = [(other, line) for other in files if other != code for line in files[other]]
        mixed = [(code, line) for line in lines] + random.sample(others, len(lines) // 9)
        random.shuffle(mixed)
        opening, own, foreign, short = Opening.of(line for _, line in mixed), [], [], []
        for truth, line in mixed:
            found = chooser.of_document(SourceDocument(None, "", line, opening=opening))
            if len(line.encode()) >= PARAGRAPH_BYTES:
                (own if truth == code else foreign).append(found == truth)
            elif truth == code:
                short.append(found == truth)
        rows.append([code, len(own), share(own), share(foreign), len(short), share(short)])
    print(table(rows))
