"""Finding the user's words and abbreviations in a text, in time that ignores their number."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hbparse.arrays import Int64s
from hbparse.pipeline.splitting.alphabet import CLASS
from hbparse.pipeline.splitting.characters import (
    NO_GAP,
    PARAGRAPH,
    SPACE,
    Characters,
    forms_between,
    read_characters,
)
from hbparse.pipeline.splitting.exceptions import Exceptions, as_matched, fits_case

_LETTERS = [CLASS[name] for name in ("upper", "lower", "letter", "digit")]


class Phrase(NamedTuple):
    start: int  # counted in `Characters`
    end: int
    is_abbreviation: bool


@dataclass(slots=True)
class _Node:
    """Of a trie, whose steps are atoms in folded case, each with any space before it."""

    following: dict[str, "_Node"] = field(default_factory=dict)
    entries: dict[str, bool] = field(default_factory=dict)  # that end here: is it an abbreviation?


def find_phrases(characters: Characters, exceptions: Exceptions) -> Iterator[Phrase]:
    """Each is the longest that starts there. None cuts a run of letters."""
    if not (len(characters) and (exceptions.words or exceptions.abbreviations)):
        return
    root, edges = _trie(exceptions.words, exceptions.abbreviations), _atom_edges(characters)
    atoms, gaps = _atoms(characters, edges)
    keys, done = "\n".join(atoms).casefold().split("\n"), 0
    for start in [index for index, key in enumerate(keys) if key in root.following]:
        node, written, found = root, "", None
        for index in range(start, len(keys) if start >= done else start):
            space = " " * (index > start and gaps[index - 1] >= SPACE)
            if (following := node.following.get(space + keys[index])) is None:
                break
            node, written = following, written + space + atoms[index]
            if kinds := [kind for entry, kind in node.entries.items() if fits_case(entry, written)]:
                found = index + 1, any(kinds)
            if gaps[index] == PARAGRAPH:
                break
        if found:
            done = found[0]
            yield Phrase(int(edges[start]), int(edges[done]), found[1])


def listed_tokens(text: str, exceptions: Exceptions) -> list[tuple[int, int]]:
    """Their places in the text. An abbreviation is a token for each part between its spaces."""
    characters, places = read_characters(text), []
    for start, end, is_abbreviation in find_phrases(characters, exceptions):
        gaps = np.flatnonzero(characters.gaps[start : end - 1] * is_abbreviation)
        for low, high in pairwise([start, *(start + 1 + gaps), end]):
            places.append((int(characters.starts[low]), int(characters.ends[high - 1])))
    return places


@lru_cache(maxsize=4)
def _trie(words: tuple[str, ...], abbreviations: tuple[str, ...]) -> _Node:
    root, entries = _Node(), [*words, *abbreviations]
    characters = read_characters("\n\n".join(entries))
    edges = _atom_edges(characters)
    entry_ends = np.cumsum([len(entry) + 2 for entry in entries])
    owners = np.searchsorted(entry_ends, characters.starts[edges[:-1]], "right").tolist()
    node, written, space = root, "", ""
    for atom, gap, owner in zip(*_atoms(characters, edges), owners, strict=True):
        node = node.following.setdefault(space + atom.casefold(), _Node())
        written, space = written + space + atom, " " * (gap >= SPACE)
        if gap == PARAGRAPH:
            node.entries[written] = owner >= len(words)
            node, written, space = root, "", ""
    return root


def _atom_edges(characters: Characters) -> Int64s:
    """An atom is a run of letters and digits, with any point or comma between two digits; or any
    other character, or one of a script without spaces."""
    entries, touches = characters.entries, characters.gaps[:-1] == NO_GAP
    in_run = np.isin(entries["kind"], _LETTERS) & ~entries["unspaced"]
    is_digit, is_point = entries["kind"] == CLASS["digit"], np.isin(entries["code"], (44, 46))
    in_run[1:-1] |= is_point[1:-1] & is_digit[:-2] & is_digit[2:] & touches[:-1] & touches[1:]
    edges = np.flatnonzero(~(touches & in_run[:-1] & in_run[1:])) + 1
    return np.unique(np.concatenate([[0], edges, [len(characters)]]))


def _atoms(characters: Characters, edges: Int64s) -> tuple[list[str], list[int]]:
    """With the gap after each."""
    forms = forms_between(characters, edges[:-1], edges[1:])
    atoms = forms if characters.text.isascii() else forms.map(as_matched)
    return atoms.tolist(), characters.gaps[edges[1:] - 1].tolist()
