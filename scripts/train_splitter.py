"""Train a splitter on its own, as the bundled ones are.

Usage: python scripts/train_splitter.py OUTPUT FOLDER...

Each folder holds a treebank. Within a language the first is the main one, and counts twice. With
several languages, the splitter is for those that have none of their own.
"""

import logging
import sys

from hbparse.conll.treebank import read_treebank
from hbparse.languages.table import OTHER_LANGUAGES, language_named
from hbparse.model.file import save_splitter
from hbparse.training.splitter.fit import fit_splitter
from hbparse.training.splitter.spacing import as_typed, with_whole_tokens
from hbparse.training.training_options import DEFAULT_SEED
from hbparse.training.treebank_folders import open_folder

MIXED_SENTENCES = 200  # of each treebank


def typed_sentences(folder):
    return as_typed([tree.sentence for path in folder.train for tree in read_treebank(path)])


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    output, *paths = sys.argv[1:]
    main, *others = folders = list(map(open_folder, paths))
    if all(folder.language == main.language for folder in others):
        code, chosen = main.language, [main, *others, main] if others else [main]
        sentences = [sentence for folder in chosen for sentence in typed_sentences(folder)]
    else:
        code, samples = OTHER_LANGUAGES, (typed_sentences(f)[:MIXED_SENTENCES] for f in folders)
        sentences = [with_whole_tokens(sentence) for sample in samples for sentence in sample]
    splitter = fit_splitter(sentences, language_named(code), 1, DEFAULT_SEED, progress=True)
    save_splitter(splitter, output, bits=8)
