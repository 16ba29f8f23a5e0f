"""Making a `Lexicon`: finding the stems and the paradigms of a dictionary's words."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from os.path import commonprefix
from typing import NamedTuple

import msgspec

from hbparse import limits
from hbparse.errors import HbparseError
from hbparse.network.model.edit_scripts import folded
from hbparse.network.model.lexicon import Entry, Lexicon, Tables, Tags

_LONGEST_CUT = 4  # letters of a lemma. A form that changes more of it gets a stem of its own.
_SHORTEST_STEM = 3  # letters; shorter ones would start so many words that a search is slow
_BYTES_AN_ENTRY = 10  # beside its form, towards the limit


class _Paradigm(NamedTuple):
    upos: str
    lemma_ending: str
    has_capital: bool
    cells: tuple[tuple[str, tuple[str, ...]], ...]  # endings, with their alternative features


def lexicon_of(entries: Iterable[Entry]) -> Lexicon:
    """The same for any order, and whatever is repeated."""
    known = dict[_Paradigm, _Paradigm]()  # so that stems share them
    stems = [
        (stem, known.setdefault(paradigm, paradigm), edit)
        for (lemma, upos), cells in _by_lexeme(entries).items()
        for stem, paradigm, edit in _stems(lemma, upos, cells)
    ]
    uses = Counter(paradigm for _, paradigm, _ in stems)
    names = {p: str(n) for n, p in enumerate(sorted(uses, key=lambda p: (-uses[p], p)))}
    lines = sorted(f"{stem}\t{names[p]}\t{edit}\n".encode() for stem, p, edit in stems)
    size = sum(len(features) * count for p, count in uses.items() for _, features in p.cells)
    parts = b"".join(lines), *_cells_and_tables(names)
    _check_size(max(map(len, parts)), size)  # or it could not be loaded
    stem_lines, cell_lines, tables = map(zlib.compress, parts)
    return Lexicon(stem_lines, cell_lines, tables, size)


def _by_lexeme(entries: Iterable[Entry]) -> dict[tuple[str, str], set[str]]:
    """By lemma and UPOS: each folded form, a tab and its features."""
    lexemes, size, count = defaultdict[tuple[str, str], set[str]](set), 0, 0
    for form, upos, lemma, features in entries:
        cells, cell = lexemes[lemma, upos], f"{folded(form)}\t{features}"
        if cell not in cells:
            cells.add(cell)
            size, count = size + len(form.encode()) + _BYTES_AN_ENTRY, count + 1
            _check_size(size, count)
    return lexemes


def _check_size(size: int, entries: int) -> None:
    if size > limits.LEXICON_BYTES:
        raise HbparseError(
            f"the lexicon is over the limit of {limits.LEXICON_BYTES:,} bytes, at "
            f"{entries:,} entries; leave out its rarest lemmas"
        )


def _stems(lemma: str, upos: str, cells: set[str]) -> Iterator[tuple[str, _Paradigm, str]]:
    """Each with its paradigm, and the cut and the addition that lead from it to the lemma."""
    features = defaultdict[str, list[str]](list)
    for cell in sorted(cells):
        form, _, own = cell.partition("\t")
        features[form].append(own)
    small = folded(lemma[0]) + lemma[1:]
    has_capital = small != lemma and small[0].upper() + small[1:] == lemma
    lemma = small if has_capital else lemma
    for forms in _sharing_stems(folded(lemma), [*features]):
        stem = commonprefix(forms)  # noqa: RUF071 (not paths)
        kept = len(commonprefix([stem, lemma]))  # noqa: RUF071
        if kept >= max(1, len(lemma) - _LONGEST_CUT):
            stem, ending, edit = stem[:kept], lemma[kept:], "0\t"
        else:
            ending, edit = "", f"{len(stem) - kept}\t{lemma[kept:]}"
        endings = tuple(  # an entry without features says nothing beside one that has them
            (form[len(stem) :], tuple(filter(None, features[form])) or ("",)) for form in forms
        )
        yield stem, _Paradigm(upos, ending, has_capital, endings), edit


def _sharing_stems(first: str, forms: list[str]) -> Iterator[list[str]]:
    """In groups: those that are like `first`, then those like the shortest of the rest, and on."""
    while forms:
        start = first[: max(_SHORTEST_STEM, len(first) - _LONGEST_CUT)]
        if group := [form for form in forms if form.startswith(start)]:
            yield group
        forms = [form for form in forms if not form.startswith(start)]
        first = min(forms, key=len, default="")


def _cells_and_tables(names: dict[_Paradigm, str]) -> tuple[bytes, bytes]:
    cells = {
        f"{name} {ending}": Tags(paradigm.upos, alternatives)
        for paradigm, name in names.items()
        for ending, alternatives in paradigm.cells
    }
    numbers = {tags: number for number, tags in enumerate(sorted({*cells.values()}))}
    lines = "".join(f"{key}\t{numbers[tags]}\n" for key, tags in cells.items())
    lemmas = {name: (p.lemma_ending, p.has_capital) for p, name in names.items()}
    return lines.encode(), msgspec.json.encode(Tables([*numbers], lemmas))
