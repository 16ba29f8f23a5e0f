"""Train a splitter on its own, as the bundled ones are.

Usage: python scripts/train_splitter.py OUTPUT FOLDER... [--silver FILE] [--features N]

Each folder holds a treebank. Within a language the first is the main one, and counts twice. With
several languages, the splitter is for those that have none of their own.
"""

import logging

import click

from hbparse.io.conll.reader import read_conll
from hbparse.io.conll.treebank import read_treebank
from hbparse.languages.table import OTHER_LANGUAGES, language_named
from hbparse.network.model.file import save_splitter
from hbparse.training.splitter.fit import MOST_FEATURES, fit_splitter
from hbparse.training.splitter.spacing import as_typed, with_whole_tokens, written
from hbparse.training.training_options import DEFAULT_SEED
from hbparse.training.treebank_folders import open_folder

MIXED_SENTENCES = 200  # of each treebank


def typed_sentences(folder):
    return as_typed([tree.sentence for path in folder.train for tree in read_treebank(path)])


@click.command()
@click.argument("output")
@click.argument("paths", nargs=-1, required=True)
@click.option("--silver", multiple=True, help="CoNLL-U whose words are model-labelled.")
@click.option("--features", default=MOST_FEATURES, show_default=True, help="The most to keep.")
def main(output, paths, silver, features):
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    first, *others = folders = list(map(open_folder, paths))
    if all(folder.language == first.language for folder in others):
        code, chosen = first.language, [first, *others, first] if others else [first]
        sentences = [sentence for folder in chosen for sentence in typed_sentences(folder)]
    else:
        code, samples = OTHER_LANGUAGES, (typed_sentences(f)[:MIXED_SENTENCES] for f in folders)
        sentences = [with_whole_tokens(sentence) for sample in samples for sentence in sample]
    sentences += [written(sentence) for path in silver for sentence in read_conll(path)]
    splitter = fit_splitter(sentences, language_named(code), 1, DEFAULT_SEED, True, features)
    save_splitter(splitter, output, bits=8)


if __name__ == "__main__":
    main()
