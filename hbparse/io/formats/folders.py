"""The files that a command's arguments stand for."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hbparse.errors import HbparseError
from hbparse.io.files import STANDARD_STREAM, is_regular_file
from hbparse.io.formats.own_output import Originals, Start, described, marked, start_of
from hbparse.io.formats.registry import ending_of, folder_endings
from hbparse.io.writing import is_same_file

log = logging.getLogger(__name__)
_NAMED = 20  # files of each kind that are left out; the rest are counted
_ABOUT_A_TREEBANK = re.compile(r"(?:readme|licen[cs]e|contributing|changelog)(?:\.|\Z)", re.I)


@dataclass
class Inputs:
    paths: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # of the folders' files that cannot be opened
    folders: list[str] = field(default_factory=list)
    starts: dict[str, Start] = field(default_factory=dict)  # of the folders' files

    def as_output(self, first_bytes: bytes, output: str) -> bytes:
        """CoNLL-U that goes into one of the folders must not pass for a new input next time."""
        place = os.path.realpath("/dev/stdout" if output == STANDARD_STREAM else output)
        inside = [
            f for f in self.folders if place.startswith(os.path.join(os.path.realpath(f), ""))
        ]
        if inside and not Originals(self.starts).gave(output, described(first_bytes.decode())):
            return marked(first_bytes, inside)
        return first_bytes


def find_inputs(paths: Sequence[str], kind: str | None, outputs: Sequence[str] = ()) -> Inputs:
    """A folder gives the files under it whose names suit `kind`, in order. It gives no hidden one,
    and none that hbparse made from the others."""
    inputs = Inputs()
    for path in paths:
        if path != STANDARD_STREAM and os.path.isdir(path):
            _add_folder(inputs, path, kind, outputs)
        elif path == STANDARD_STREAM or os.path.exists(path):
            inputs.paths.append(path)
        else:
            raise HbparseError(f"cannot read {path}: No such file or directory")
    return inputs


def _add_folder(inputs: Inputs, folder: str, kind: str | None, outputs: Sequence[str]) -> None:
    endings, starts, others = folder_endings(kind), dict[str, Start](), []
    for path in _files_under(folder, inputs.failures):
        is_output = any(is_same_file(path, output) for output in outputs)
        if ending_of(path) not in endings:
            others += [] if is_output else [path]
        elif not is_regular_file(path):
            cause = "it is no ordinary file" if os.path.exists(path) else "its link leads nowhere"
            inputs.failures += [] if is_output else [f"cannot read {path}: {cause}"]
        elif not (is_output and os.path.getsize(path) == 0):  # as `>` leaves it
            starts[path] = start_of(path)
    notes = []
    if kind is None and any(start.forms or start.is_parsed for start in starts.values()):
        notes = [path for path in starts if _ABOUT_A_TREEBANK.match(os.path.basename(path))]
    starts = {path: start for path, start in starts.items() if path not in notes}
    originals = Originals(starts)
    ours = {path: None for path, start in starts.items() if originals.gave(path, start)}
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
    inputs.paths += [path for path in starts if path not in ours]


def _name(left_out: list[str], reason: str) -> None:
    for path in left_out[:_NAMED]:
        log.warning("left out %s: %s", path, reason)
    if left_out[_NAMED:]:
        log.warning("left out %d more, likewise", len(left_out) - _NAMED)


def _files_under(folder: str, failures: list[str]) -> Iterator[str]:
    """Links are followed, but no folder is entered twice."""

    def note(error: OSError) -> None:
        failures.append(f"cannot read {error.filename}: {error.strerror}")

    seen, inside = set(), os.path.join(os.path.realpath(folder), "")
    for parent, folders, names in os.walk(folder, onerror=note, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith((".", "__MACOSX"))
            # A link to a folder that holds this one would lead to all its neighbours.
            and not inside.startswith(
                os.path.join(os.path.realpath(os.path.join(parent, name)), "")
            )
        )
        yield from (os.path.join(parent, name) for name in sorted(names) if name[0] != ".")
