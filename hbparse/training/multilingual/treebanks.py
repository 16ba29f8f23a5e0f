"""Reading a folder for each treebank. A language's first is its main one, and gives its dev set."""

import os
from collections import defaultdict
from collections.abc import Sequence

from hbparse.errors import HbparseError
from hbparse.io.conll.treebank import GoldTree, Treebank, read_treebank, treebank_name
from hbparse.languages.table import SEVERAL_LANGUAGES
from hbparse.network.model.model import Model
from hbparse.training.multilingual.conventions import Conventions
from hbparse.training.train_dev import read_train_dev
from hbparse.training.training_options import RunOptions
from hbparse.training.treebank_folders import TreebankFolder, folder_name, is_folder, open_folder

Trees = list[GoldTree]


def treebank_folders(paths: Sequence[Treebank], dev: Treebank | None) -> list[TreebankFolder]:
    advice = "--multilingual takes a folder for each treebank, with its train and dev files"
    if dev is not None:
        raise HbparseError(f"{advice}; leave out --dev")
    folders = []
    for path in paths:
        if isinstance(path, list) or not is_folder(path):
            raise HbparseError(f"{advice}, and {treebank_name(path)} is no folder")
        folders.append(folder := open_folder(path))
        if folder.language in (None, SEVERAL_LANGUAGES):
            cause = f"cannot tell the language of {os.fspath(path)}"
            raise HbparseError(f"{cause}; name its files as in fi_tdt-ud-train.conllu")
        if folder.name in [other.name for other in folders[:-1]]:
            raise HbparseError(f"treebanks are known by their folders, and two are {folder.name}")
    return folders


def read_folders(
    model: Model, folders: Sequence[TreebankFolder], options: RunOptions
) -> tuple[Trees, Trees]:
    """The training and dev trees, each knowing its language."""
    train, dev, conventions = Trees(), Trees(), dict[str | None, Conventions]()
    checks = {"skip_invalid": options.skip_invalid, "multi_root": model.inventory.multi_root}
    for folder in folders:
        if folder.language in conventions:
            files = (read_treebank(path, options.encoding, **checks) for path in folder.train)  # type: ignore[arg-type]
            trees, held_out = [tree for file in files for tree in file], Trees()
            conventions[folder.language].conform(trees)
        else:
            trees, held_out = read_train_dev(model, folder.train, folder.dev, options)
            conventions[folder.language] = Conventions(trees)
        for tree in trees + held_out:
            tree.sentence.language = folder.language
        train += trees
        dev += held_out
    return train, dev


def by_language(trees: Sequence[GoldTree]) -> dict[str, Trees]:
    groups = defaultdict[str, Trees](list)
    for tree in trees:
        groups[tree.sentence.language or ""].append(tree)
    return dict(groups)


def by_treebank(trees: Sequence[GoldTree]) -> dict[str, Trees]:
    by_file, groups = defaultdict[str, Trees](list), defaultdict[str, Trees](list)
    for tree in trees:
        by_file[tree.sentence.source].append(tree)
    for source, found in by_file.items():
        groups[folder_name(os.path.dirname(source))] += found
    return dict(groups)
