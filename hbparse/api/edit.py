"""`hbparse.edit`: edits that keep IDs, heads, DEPS, `# text` and spacing right.

Each takes a `Sentence` or a `conllu.TokenList`, leaves it as it is, and returns a new `Sentence`.
Words are named by their IDs. An edit that CoNLL-U cannot hold raises `HbparseError`.
"""

from collections.abc import Iterable
from dataclasses import replace

import conllu

from hbparse.api.arguments import as_view
from hbparse.api.words import Sentence, sentence_of
from hbparse.errors import HbparseError
from hbparse.io.conll.sentence import Sentence as Rows
from hbparse.tools.editing import columns, sentences, words
from hbparse.tools.editing import faults as rules

__all__ = [
    "faults",
    "join_sentences",
    "join_words",
    "make_multiword",
    "set_columns",
    "set_comments",
    "split_sentence",
    "split_word",
    "undo_multiword",
]

_Given = Sentence | conllu.TokenList


def set_columns(sentence: _Given, word: int | str, **values: str | int) -> Sentence:
    """As in `set_columns(s, 3, head=5, deprel="obj")`. `word` may also be `"3-4"` or `"5.1"`.

    A tree stays a tree: a head from below the word takes the word's place, and an old root goes
    under a new one.
    """
    rows = _rows(sentence, "set_columns")
    for place, value in sorted((columns.column_named(n), value) for n, value in values.items()):
        text = str(value) if isinstance(value, int) else value
        rows = columns.set_column(rows, word, place, text)
    return _view(rows)


def set_comments(sentence: _Given, lines: Iterable[str]) -> Sentence:
    """Replace them all. A new `# text` may differ in its spaces, and SpaceAfter then follows."""
    return _view(columns.set_comments(_rows(sentence, "set_comments"), _listed(lines)))


def split_word(sentence: _Given, word: int, forms: Iterable[str]) -> Sentence:
    """Forms that do not spell the word, as `de` and `le` for `du`, make it a multiword token."""
    return _view(words.split_word(_rows(sentence, "split_word"), word, _listed(forms)))


def join_words(sentence: _Given, first: int, last: int) -> Sentence:
    """Make one word of those from `first` to `last`."""
    return _view(words.join_words(_rows(sentence, "join_words"), first, last))


def make_multiword(sentence: _Given, first: int, last: int) -> Sentence:
    """Put a multiword token over words that have no space between them."""
    return _view(words.make_multiword(_rows(sentence, "make_multiword"), first, last))


def undo_multiword(sentence: _Given, word: int | str) -> Sentence:
    """Its words become tokens if they spell it, and otherwise one word."""
    return _view(words.undo_multiword(_rows(sentence, "undo_multiword"), word))


def split_sentence(sentence: _Given, word: int) -> tuple[Sentence, Sentence]:
    """`word` starts the second sentence, whose `sent_id` gains `-2`."""
    first, second = sentences.split_sentence(_rows(sentence, "split_sentence"), word)
    return _view(first), _view(second)


def join_sentences(first: _Given, second: _Given) -> Sentence:
    """The second root goes under the first, as `parataxis`."""
    return _view(sentences.join_sentences(*(_rows(s, "join_sentences") for s in (first, second))))


def faults(sentence: _Given) -> list[tuple[int, str]]:
    """Where it breaks UD's basic rules: pairs of a word's ID and a message."""
    return rules.faults(_rows(sentence, "faults"))


def _rows(sentence: _Given, purpose: str) -> Rows:
    return as_view(sentence, purpose)._rows


def _view(rows: Rows) -> Sentence:
    return sentence_of(replace(rows.copy(), document=None))


def _listed(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise HbparseError(f"expected a list of strings, not {texts!r:.40}")
    return list(texts)
