"""A shard is the output of one input file."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hbparse.errors import HbparseError, unreadable
from hbparse.io.files import compression_of, source_name
from hbparse.io.formats.folders import Inputs
from hbparse.io.formats.input_file import InputFile
from hbparse.io.formats.registry import stem_of
from hbparse.io.locations import address_of, anchored, stored_size

_COMPRESSION_RATIO = 3  # of text, roughly
_BYTES_A_FILE = 500  # of text that take as long as opening and writing a file does


@dataclass(slots=True)
class Shard:
    name: str  # its path within the output folder
    file: InputFile
    size: int  # of the work, roughly, in bytes of input
    version: str = ""  # which changes with the input's contents


def shards_of(inputs: Inputs, files: Sequence[InputFile], ending: str) -> list[Shard]:
    """Each has its input's relative path, with that ending. `a.txt` beside `a.pdf` keeps its own
    ending too."""
    distinct = [*{address_of(file.path): file for file in files}.values()]
    paths = [inputs.relative.get(file.source) or os.path.basename(file.source) for file in distinct]
    stems, shards = Counter(map(stem_of, paths)), dict[str, Shard]()
    for file, path in zip(distinct, paths, strict=True):
        name = (stem if stems[stem := stem_of(path)] == 1 else path).lstrip("/") + ending
        if name in shards:
            both = f"{shards[name].file.source} and {file.source} would both be written to {name}"
            raise HbparseError(f"{both}; name a folder that holds both, or rename one")
        # Ids that name the file are the only ones that no other shard has.
        own = replace(file, path=anchored(os.fspath(file.path)), among_others=True)
        shards[name] = Shard(name, own, _size_of(file))
    return [*shards.values()]


def _size_of(file: InputFile) -> int:
    if file.path == "-" or (size := stored_size(file.path)) is None:
        cause = "it is no ordinary file, and -o FOLDER/ must be able to read an input again"
        raise unreadable(source_name(file.path), cause)
    return _BYTES_A_FILE + size * (_COMPRESSION_RATIO if compression_of(file.path) else 1)
