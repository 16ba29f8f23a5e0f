"""A recipe's inputs: checking them, and unpacking them into the form that training reads."""

import hashlib
import os
import re
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from hbparse.errors import HbparseError
from hbparse.io.conll.layout import BLANK
from hbparse.io.conll.reader import read_conll
from hbparse.io.files import byte_blocks, compression_of, uncompressed_name
from hbparse.io.formats.registry import DEFAULT_FORMAT, input_format_of
from hbparse.io.writing import write_whole
from hbparse.network.model.columns import COLUMNS
from hbparse.network.model.ready import ready_facts
from hbparse.training.recipes.recipe import TEACHER, Input, Recipe, Settings, Treebank
from hbparse.training.recipes.work import Product, Work
from hbparse.training.treebank_folders import language_of


def checksum(path: Path) -> str:
    """A folder's is that of what `sha256sum *` prints in it."""
    if path.is_dir():
        listing = "".join(f"{checksum(file)}  {file.name}\n" for file in _files_in(path))
        return hashlib.sha256(os.fsencode(listing)).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _files_in(folder: Path) -> list[Path]:
    return sorted(x for x in folder.iterdir() if x.is_file() and not x.name.startswith("."))


def files_of(folder: Path, part: str) -> list[Path]:
    """A treebank's train, dev or test files."""
    named = (x for x in _files_in(folder) if part in re.split("[-_. ]", x.name.lower()))
    return [x for x in named if input_format_of(x.name) == DEFAULT_FORMAT]


class CheckedInputs:
    """All that a recipe reads. Making this refuses any that is missing or has changed."""

    def __init__(self, recipe: Recipe, folder: Path) -> None:
        self._folder, self._found, faults = folder, dict[str, Product](), []
        for entry in recipe.inputs.listed():
            may_be_folder = entry in recipe.inputs.treebanks + recipe.inputs.others
            try:
                self._check(entry, may_be_folder)
            except HbparseError as error:
                faults.append(str(error))
        if faults:
            more = f" ({len(faults) - 1} more input(s) are missing or changed)"
            raise HbparseError(faults[0] + more * (len(faults) > 1))
        self._mains = self._main_treebanks(recipe.inputs.treebanks)
        if isinstance(recipe.teacher, str):
            self.model(recipe.teacher)
        for settings in recipe.teacher_stages[:1]:
            self.resolved(settings)
        for settings in recipe.student[:1]:
            self.resolved(settings, Product(Path(), TEACHER))

    def _check(self, entry: Input, may_be_folder: bool = False) -> Product:
        path = self._folder / entry.path
        source = entry.source or ", ".join(work.source for work in entry.works)
        origin = f"; it comes from {source}" if source else ""
        if path.is_dir() and not may_be_folder:
            raise HbparseError(f"{path} is a folder; name its files")
        if not (path.is_file() or path.is_dir()):
            raise HbparseError(f"{path} is missing{origin}; --inputs names the folder to look in")
        if entry.sha256 not in (None, found := checksum(path)):
            raise HbparseError(
                f"{path} is not the recipe's copy{origin}; to use it anyway, change its sha256 "
                f"to {found}"
            )
        self._found[entry.path] = Product(path, found)
        return self._found[entry.path]

    def _main_treebanks(self, treebanks: Sequence[Input]) -> list[Input]:
        """Each language's first."""
        mains = dict[str | None, Input]()
        for entry in treebanks:
            path = self._folder / entry.path
            language = language_of(_files_in(path) if path.is_dir() else [path])
            is_main = mains.setdefault(language, entry) is entry
            parts = ["train"] if is_main else ["train", "dev", "test"]
            if path.is_dir() and not any(files_of(path, part) for part in parts):
                raise HbparseError(f"{path} has no training file, such as fi_tdt-ud-train.conllu")
        return list(mains.values())

    @property
    def paths(self) -> list[Path]:
        return [found.path for found in self._found.values()]

    def model(self, name: str) -> Product:
        """A file, or else a ready model."""
        if name not in self._found and not (self._folder / name).is_file():
            for ready in (facts.path for facts in ready_facts() if facts.name == name):
                self._found[name] = Product(ready, checksum(ready))
        return self._named(name)

    def _named(self, name: str, may_be_folder: bool = False) -> Product:
        return self._found.get(name) or self._check(Input(path=name), may_be_folder)

    def resolved(self, settings: Settings, teacher: Product | None = None) -> Settings:
        """With products in the place of the names of files."""
        found = dict(settings)
        if start := settings.get("from"):
            found["from"] = teacher if teacher and start == TEACHER else self.model(start)
        if vectors := settings.get("embeddings"):
            found["embeddings"] = self._named(vectors)
        if (encoder := settings.get("transformer")) and (self._folder / encoder).is_dir():
            found["transformer"] = self._named(encoder, may_be_folder=True)
        return found

    def unpacked(self, entries: Sequence[Input], work: Work) -> list[Product]:
        return [_unpacked(self._found[entry.path], work) for entry in entries]

    def treebank(self, entry: Treebank, work: Work) -> Product:
        """Unpacked, and blank in the columns that are left out."""
        whole = _unpacked(self._found[entry.path], work)
        if not entry.leave_out:
            return whole
        name, columns = whole.path.name, entry.leave_out
        stage = work.stage("input", whole, columns)
        return stage.run(lambda draft: _blank(whole.path, columns, draft / name)).inner(name)

    def own_tests(self, work: Work) -> list[Product]:
        """The test files of each language's main treebank."""
        folders = (each for each in self.unpacked(self._mains, work) if each.path.is_dir())
        return [each.inner(x.name) for each in folders for x in files_of(each.path, "test")]


def _unpacked(given: Product, work: Work) -> Product:
    """It keeps its name, which may tell its language."""
    name = uncompressed_name(os.path.basename(os.path.abspath(given.path)))
    if given.path.is_file() and not compression_of(given.path):
        return Product(given.path, f"{given.key}/{name}")
    unpack = _unpack_treebank if given.path.is_dir() else _unpack
    stage = work.stage("input", given, name)
    return stage.run(lambda draft: unpack(given.path, draft / name)).inner(name)


def _unpack_treebank(source: Path, target: Path) -> None:
    """One that has no training file gives all its files for training."""
    target.mkdir(exist_ok=True)
    has_train = bool(files_of(source, "train"))
    for part in ("train", "dev", "test"):
        for file in files_of(source, part):
            name = uncompressed_name(file.name)
            renamed = re.sub(rf"(?i)(?<![^-_. ]){part}(?=[-_. ])", f"train-from{part}", name)
            _unpack(file, target / (name if has_train else renamed))


def _unpack(source: Path, target: Path) -> None:
    with write_whole(target) as stream:
        stream.writelines(byte_blocks(source))


def _blank(source: Path, columns: Sequence[str], target: Path) -> None:
    if source.is_dir():
        target.mkdir(exist_ok=True)
        for file in _files_in(source):
            _blank(file, columns, target / file.name)
        return
    indices = [column.index for column in COLUMNS if column.name in columns]
    with write_whole(target) as stream:
        for sentence in read_conll(source):
            for word, index in product(sentence.words, indices):
                word[index] = BLANK
            stream.write(sentence.serialize().encode())
