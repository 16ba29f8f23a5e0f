"""Cutting a word into the pieces of a WordPiece vocabulary, by longest match from the left."""

import string
import unicodedata
from collections.abc import Callable, Collection, Mapping
from functools import partial

CONTINUATION = "##"  # the mark on a piece that does not start a word
_KEYS_FOR_EACH_CONTINUATION = 20  # a table of whole words has a few such keys by chance
_LONGEST_UNCASED_PIECE, _LONGEST_UNCASED_WORD = 12, 30
_LONGEST_CASED_WORD = 100  # BERT's own limit
_IGNORED_CATEGORIES = ("Cc", "Cf", "Co")
_IDEOGRAPHS = [  # the blocks that BERT's tokeniser takes for Chinese characters
    ("\u3400", "\u4dbf"),
    ("\u4e00", "\u9fff"),
    ("\uf900", "\ufaff"),
    ("\U00020000", "\U0002ceaf"),
    ("\U0002f800", "\U0002fa1f"),
]

Rows = Mapping[str, int]  # from each key of a table to its row
Cutter = Callable[[str], list[int]]  # from a word to its pieces' rows


def holds_pieces(keys: Collection[str]) -> bool:
    continuations = "\n".join(["", *keys]).count("\n" + CONTINUATION)
    return continuations * _KEYS_FOR_EACH_CONTINUATION > len(keys)


def cutter_for(rows: Rows) -> Cutter | None:
    """None for a table of whole words."""
    if not holds_pieces(rows):
        return None
    # A cased vocabulary has capitals in its alphabet. An uncased one may have them in `[CLS]`.
    is_cased = any(letter in rows for letter in string.ascii_uppercase)
    return partial(_cut_cased if is_cased else _cut_uncased, rows)


def stands_alone(character: str) -> bool:
    """Whether BERT's tokeniser makes it a word of its own: punctuation, or a Chinese character."""
    if character.isascii():
        return character in string.punctuation
    return unicodedata.category(character)[0] == "P" or any(
        first <= character <= last for first, last in _IDEOGRAPHS
    )


def _cut_cased(rows: Rows, form: str) -> list[int]:
    """As cased BERT's tokeniser does. Where that gives up on a word for one unknown character,
    this leaves out only the character."""
    pieces = []
    for word in _bert_words(form[:_LONGEST_CASED_WORD]):
        start = 0
        while start < len(word):
            mark = CONTINUATION if start else ""
            row, end = _longest_match(rows, mark, word, start, len(word))
            if row is None:  # other kinds of tokeniser may have it under the other mark alone
                row = rows.get(word[start] if mark else CONTINUATION + word[start])
            if row is not None:
                pieces.append(row)
            start = end
    return pieces


def _bert_words(form: str) -> list[str]:
    kept = (c for c in form if c in "\t\n\r" or unicodedata.category(c) not in _IGNORED_CATEGORIES)
    return "".join(f" {c} " if stands_alone(c) else c for c in kept if c != "\ufffd").split()


def _cut_uncased(rows: Rows, form: str) -> list[int]:
    """In lower case and without accents. The bundled models learned from exactly these pieces."""
    word = form.lower()[:_LONGEST_UNCASED_WORD]
    if not word.isascii():
        letters = unicodedata.normalize("NFD", word)
        word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    pieces, start = [], 0
    while start < len(word):
        mark = CONTINUATION if start and word[start - 1 : start + 1].isalnum() else ""
        row, start = _longest_match(rows, mark, word, start, _LONGEST_UNCASED_PIECE)
        if row is not None:
            pieces.append(row)
    return pieces


def _longest_match(
    rows: Rows, mark: str, word: str, start: int, longest: int
) -> tuple[int | None, int]:
    """The piece's row and its end; or None, and the end of the character that has no piece."""
    for end in range(min(len(word), start + longest), start, -1):
        if (row := rows.get(mark + word[start:end])) is not None:
            return row, end
    return None, start + 1
