"""The files that a command's arguments stand for."""

import logging
import os
import re
import stat
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from hbparse.errors import HbparseError, unreadable
from hbparse.io.files import STANDARD_STREAM, is_regular_file
from hbparse.io.formats.own_output import Originals, Start, described, marked, start_of
from hbparse.io.formats.registry import ending_of, folder_endings, stem_of
from hbparse.io.locations import (
    is_url,
    located,
    names_folder,
    place_of,
    sizes_under,
    stored_size,
    under,
    url_facts,
)
from hbparse.io.writing import is_same_file

log = logging.getLogger(__name__)
_NAMED = 20  # files of each kind that are left out; the rest are counted
_ABOUT_A_TREEBANK = re.compile(
    r"(?:readme|licen[cs]e|contributing|changelog)(?:\.|\Z)|stats\.xml\Z", re.I
)
# Also what an archiver, an open Word or Excel, and Spark leave beside the data.
_is_hidden = re.compile(r"\.|__MACOSX|~\$|_(?:SUCCESS|temporary|(?:common_)?metadata)\Z").match
_REQUESTS_AT_ONCE = 16
BOOKKEEPING = ".hbparse"  # the folder in which a folder of shards says what each was made from


@dataclass
class Inputs:
    paths: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # of the folders' files that cannot be opened
    folders: list[str] = field(default_factory=list)
    starts: dict[str, Start] = field(default_factory=dict)  # of the folders' files
    relative: dict[str, str] = field(default_factory=dict)  # their paths within their folders

    def as_output(self, first_bytes: bytes, output: str) -> bytes:
        """CoNLL-U that goes into one of the folders must not pass for a new input next time."""
        place = place_of("/dev/stdout" if output == STANDARD_STREAM else output)
        inside = [folder for folder in self.folders if place.startswith(place_of(folder) + "/")]
        if inside and not Originals(self.starts).gave(output, described(first_bytes.decode())):
            return marked(first_bytes, inside)
        return first_bytes


def find_inputs(paths: Sequence[str], kind: str | None, outputs: Sequence[str] = ()) -> Inputs:
    """A folder gives the files under it whose names suit `kind`, in order. It gives no hidden one,
    and none that hbparse made from the others."""
    inputs = Inputs()
    outputs = [*map(located, outputs)]
    for path in map(located, paths):
        try:
            is_folder = path != STANDARD_STREAM and _is_folder(path)
            if is_folder:
                _add_folder(inputs, path, kind, outputs)
        except OSError as error:
            raise unreadable(path, error.strerror) from None
        inputs.paths += [] if is_folder else [path]
    return inputs


def _is_folder(path: str) -> bool:
    if is_url(path):
        return names_folder(path) or url_facts(path)["type"] == "directory"
    return stat.S_ISDIR(os.stat(path).st_mode)


def _add_folder(inputs: Inputs, folder: str, kind: str | None, outputs: Sequence[str]) -> None:
    """An output whose name ends in a slash is a folder, none of which is input."""
    endings, taken, others, of_shards = folder_endings(kind), dict[str, str](), [], list[str]()
    walk = _urls_under if is_url(folder) else partial(_files_under, failures=inputs.failures)
    places, inside = (place_of(x) + "/" for x in outputs if names_folder(x)), place_of(folder) + "/"
    written = tuple(place[len(inside) :] for place in places if place.startswith(inside))
    _name([under(folder, start) for start in written], "it is the output folder")
    for path, relative in walk(folder, of_shards):
        if relative.startswith(written):
            continue
        is_output = any(is_same_file(path, output) for output in outputs)
        if ending_of(path) not in endings:
            others += [] if is_output else [path]
        elif not is_regular_file(path):
            cause = "it is no ordinary file" if os.path.exists(path) else "its link leads nowhere"
            inputs.failures += [] if is_output else [f"cannot read {path}: {cause}"]
        elif not (is_output and stored_size(path) == 0):  # as `>` leaves it
            taken[path] = relative
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as threads:
        starts = dict(
            zip(taken, (threads.map if is_url(folder) else map)(start_of, taken), strict=True)
        )
    notes = []
    if kind is None and any(start.forms or start.is_parsed for start in starts.values()):
        notes = [path for path in starts if _ABOUT_A_TREEBANK.match(os.path.basename(path))]
    starts = {path: start for path, start in starts.items() if path not in notes}
    ours = _our_output(starts, {path for path in starts if taken[path].startswith((*of_shards,))})
    if len(ours) == len(starts):  # what they were made from is elsewhere
        ours = {
            path: None for path in ours if starts[path].forms is None and starts[path].is_report
        }
    if len(ours) == len(starts):
        named = ", ".join("*" + ending for ending in endings if ending)
        advice = f"; is --input {kind} what you mean?" if kind else ""
        raise HbparseError(
            next(iter(inputs.failures), f"{folder} has no file named {named}{advice}")
        )
    _name(others, f"not --input {kind}" if kind else "no format has that ending")
    _name(notes, "it is about the treebank")
    _name([p for p in ours if not any(is_same_file(p, o) for o in outputs)], "hbparse wrote it")
    inputs.folders.append(folder)
    inputs.starts |= {path: start for path, start in starts.items() if path not in ours}
    inputs.relative |= {path: taken[path] for path in starts if path not in ours}
    inputs.paths += [path for path in starts if path not in ours]


def _our_output(starts: dict[str, Start], shards: set[str]) -> dict[str, None]:
    """The files that were made from the others. A shard is named after its input."""
    others = {path: start for path, start in starts.items() if path not in shards}
    originals, names = Originals(others), {*map(os.path.basename, others)}
    names |= {*map(stem_of, names)}
    return {
        path: None
        for path, start in starts.items()
        if (
            os.path.basename(stem_of(path)) in names
            if path in shards
            else originals.gave(path, start)
        )
    }


def _name(left_out: list[str], reason: str) -> None:
    for path in left_out[:_NAMED]:
        log.warning("left out %s: %s", path, reason)
    if left_out[_NAMED:]:
        log.warning("left out %d more, likewise", len(left_out) - _NAMED)


def _urls_under(folder: str, of_shards: list[str]) -> Iterator[tuple[str, str]]:
    """As `_files_under`, and in its order."""
    sizes = sizes_under(folder)
    for relative in sorted(sizes, key=lambda path: (path.split("/")[:-1], path)):
        *parents, _ = steps = relative.split("/")
        if (
            BOOKKEEPING in parents
            and (start := relative.partition(BOOKKEEPING)[0]) not in of_shards
        ):
            of_shards.append(start)
        if not any(map(_is_hidden, steps)):
            yield under(folder, relative, sizes[relative]), relative


def _files_under(
    folder: str, of_shards: list[str], failures: list[str]
) -> Iterator[tuple[str, str]]:
    """Each with its relative path. `of_shards` gains how those start in each folder of shards.
    Links are followed, but no folder is entered twice."""

    def note(error: OSError) -> None:
        failures.append(f"cannot read {error.filename}: {error.strerror}")

    seen, inside = set(), os.path.join(os.path.realpath(folder), "")
    for parent, folders, names in os.walk(folder, onerror=note, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        start = "".join(f"{step}/" for step in Path(parent).relative_to(folder).parts)
        of_shards += [start] if BOOKKEEPING in folders else []
        folders[:] = sorted(
            name
            for name in folders
            if not _is_hidden(name)
            # A link to a folder that holds this one would lead to all its neighbours.
            and not inside.startswith(
                os.path.join(os.path.realpath(os.path.join(parent, name)), "")
            )
        )
        shown = (name for name in sorted(names) if not _is_hidden(name))
        yield from ((os.path.join(parent, name), start + name) for name in shown)
