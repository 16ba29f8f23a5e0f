"""How often `-m auto` names the right language, and how often a model warns of the wrong one.

Usage: python benchmarks/detection.py en.txt de.txt...

Each file is named after its language. Each line is taken for a document of its own, and is a
paragraph if it has 200 bytes.
"""

import sys
from pathlib import Path
from statistics import fmean

from hbparse.cli.tables import table
from hbparse.network.model.ready import ready_name
from hbparse.pipeline.language_models import Detector, LanguageModels
from hbparse.pipeline.language_warning import LanguageWarning

PARAGRAPH_BYTES = 200
MODELS = LanguageModels(None)


def warned_share(code, lines):
    pipeline = MODELS.pipeline(code)
    warning = LanguageWarning(pipeline.model)
    return 100 * fmean(bool(warning.message([*pipeline.split.string(line)])) for line in lines)


if __name__ == "__main__":
    rows = [["", "paragraphs", "right", "shorter lines", "right", "own model warns", "english"]]
    for path in map(Path, sys.argv[1:]):
        row, lines = [code := path.stem], path.read_text("utf-8").splitlines()
        long = [line for line in lines if len(line.encode()) >= PARAGRAPH_BYTES]
        short = [line for line in lines if len(line.encode()) < PARAGRAPH_BYTES]
        for group in (long, short):
            detect = Detector(MODELS).language_of
            row += len(group), 100 * fmean(detect(line) == code for line in group)
        row += warned_share(code, lines) if ready_name(code) else "", warned_share("en", long)
        rows.append(row)
    print(table(rows))
