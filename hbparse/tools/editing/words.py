"""Splitting and joining words, and making and undoing multiword tokens."""

from collections.abc import Sequence

from hbparse import limits
from hbparse.errors import HbparseError
from hbparse.io.conll.layout import BLANK, DEPREL, FORM, LEMMA, UPOS
from hbparse.io.conll.offsets import Offsets, offsets_in, recorded_offsets
from hbparse.io.conll.reader import too_long
from hbparse.io.conll.sentence import ARC_PROBABILITIES, Sentence, comment_key, is_blank
from hbparse.tools.editing.columns import checked_form
from hbparse.tools.editing.linked import UNSPECIFIED, Linked, Node, Token
from hbparse.tools.editing.misc import (
    AFTER_TOKEN,
    OF_TOKEN,
    add_notes,
    notes,
    record_gap,
    record_place,
    remove_notes,
)

_OTHER_TAG = "X"


def split_word(sentence: Sentence, number: int | str, forms: Sequence[str]) -> Sentence:
    """The first part keeps the annotation, and the others depend on it. All stay in its name, if
    it is in one. Parts that do not spell the word make it a multiword token."""
    linked, forms = Linked.of(sentence), [checked_form(form) for form in forms]
    word, token = linked.word(number)
    if len(forms) < 2:
        raise HbparseError("a word splits into two parts or more")
    if len(sentence.words) + len(forms) - 1 > limits.SENTENCE_WORDS:
        raise HbparseError(too_long(limits.SENTENCE_WORDS))
    is_own_token = not word.is_in_multiword
    if is_own_token:
        token = _wrap(linked, [word])
    added = [linked.new_word(form, token) for form in forms[1:]]
    word.row[LEMMA] = forms[0] if word.row[LEMMA] == word.row[FORM] != BLANK else word.row[LEMMA]
    word.row[FORM] = forms[0]
    after = linked.nodes.index(word) + 1
    linked.nodes[after:after] = added
    for part in added:
        part.name = word.name
        part.row[UPOS] = BLANK if is_blank(word.row[UPOS]) else _OTHER_TAG
        if word.head:
            linked.attach(part, word, UNSPECIFIED)
    if is_own_token and not _unwrap(linked, token):
        _require_no_space(token)
    return linked.sentence()


def join_words(sentence: Sentence, first: int | str, last: int | str) -> Sentence:
    """The word nearest to the root gives the annotation. Any space between them stays in FORM."""
    linked = Linked.of(sentence)
    words = _run(linked, first, last)
    if not any(word.is_in_multiword for word in words):
        _wrap(linked, words)
    if len({word.token for word in words}) > 1:
        raise HbparseError("these words are not all in one multiword token; undo that first")
    _merge(linked, words)
    return linked.sentence()


def make_multiword(sentence: Sentence, first: int | str, last: int | str) -> Sentence:
    """It takes in the whole of any multiword token that it meets."""
    linked = Linked.of(sentence)
    tokens = {word.token for word in _run(linked, first, last)}
    if len(tokens) == 1:
        raise HbparseError("these words are one multiword token already")
    _require_no_space(_wrap(linked, [word for word in linked.words if word.token in tokens]))
    return linked.sentence()


def undo_multiword(sentence: Sentence, number: int | str) -> Sentence:
    """Words that spell the token become tokens. Others, as `de le` for `du`, become one word."""
    linked = Linked.of(sentence)
    word, token = linked.word(str(number).partition("-")[0])
    if not word.is_in_multiword:
        raise HbparseError(f"word {number} is not part of a multiword token")
    if not _unwrap(linked, token):
        _merge(linked, linked.words_of(token))
    return linked.sentence()


def _run(linked: Linked, first: int | str, last: int | str) -> list[Node]:
    words = linked.words
    start, end = (words.index(linked.word(number)[0]) for number in (first, last))
    if end <= start:
        raise HbparseError(f"word {last} does not come after word {first}")
    return words[start : end + 1]


def _require_no_space(token: Token) -> None:
    if len(token.row[FORM].split()) > 1:
        raise HbparseError(f"a multiword token cannot hold a space, as {token.row[FORM]!r} would")


def _wrap(linked: Linked, words: list[Node]) -> Token:
    """Put one token over the words in place of their own."""
    parts = list(dict.fromkeys(word.token for word in words if word.token))
    *others, last = parts
    form = "".join(part.row[FORM] + (part.gap and " ") for part in others) + last.row[FORM]
    token = Token(linked.new_row(form), last.gap)
    start, end = recorded_offsets(parts[0].row), recorded_offsets(last.row)
    for part in others:
        remove_notes(part.row, AFTER_TOKEN)
    add_notes(token.row, remove_notes(last.row, AFTER_TOKEN))
    add_notes(token.row, remove_notes(parts[0].row, OF_TOKEN))
    for part in parts:
        remove_notes(part.row, OF_TOKEN)
        add_notes(token.row, [] if any(part.row is w.row for w in words) else notes(part.row))
    record_place(token.row, (start[0], end[1]) if start and end else None)
    for word in words:
        word.token = token
    return token


def _unwrap(linked: Linked, token: Token) -> bool:
    """Make each of its words a token, if they spell it."""
    words, form = linked.words_of(token), token.row[FORM]
    if not (places := offsets_in(form, (word.row[FORM] for word in words))):
        return False
    whole, after = recorded_offsets(token.row), remove_notes(token.row, AFTER_TOKEN)
    add_notes(words[0].row, notes(token.row))
    for word, (_, end), (start, _) in zip(words, places, places[1:], strict=False):
        word.token = Token(word.row, form[end:start])
        record_gap(word.row, word.token.gap)
    words[-1].token = Token(words[-1].row, token.gap)
    add_notes(words[-1].row, after)
    if whole:
        for word, place in zip(words, _shared_out(whole, places), strict=True):
            record_place(word.row, place)
    return True


def _shared_out(whole: Offsets, parts: list[Offsets]) -> list[Offsets]:
    """The source may be longer or shorter than the form, as where it has an entity."""
    start, end = whole
    places = [(min(start + low, end), min(start + high, end)) for low, high in parts]
    return [*places[:-1], (places[-1][0], end)]


def _merge(linked: Linked, words: list[Node]) -> None:
    """They are in one token, which becomes the word's own if it has no others."""
    kept = min(words, key=lambda word: len(word.ancestors()) or len(linked.nodes) + 1)
    token, gone = kept.token, [word for word in words if word is not kept]
    assert token
    is_whole = len(words) == len(linked.words_of(token))
    form = token.row[FORM] if is_whole else "".join(word.row[FORM] for word in words)
    kept.row[LEMMA] = form if kept.row[LEMMA] == kept.row[FORM] != BLANK else kept.row[LEMMA]
    kept.row[FORM] = form
    if kept.head is None or kept.head in words:
        linked.attach(kept, None, BLANK)
    for word in gone:
        kept.name = kept.name or word.name
        add_notes(kept.row, notes(word.row))
    linked.nodes = [node for node in linked.nodes if node not in gone]
    linked.comments = [c for c in linked.comments if comment_key(c) != ARC_PROBABILITIES]
    for node in linked.nodes:
        if node.head in gone:
            linked.attach(node, kept, node.row[DEPREL])
        arcs = ((kept if head in gone else head, label) for head, label in node.deps)
        node.deps = [(head, label) for head, label in arcs if head is not node]
    if is_whole:
        add_notes(kept.row, notes(token.row))
        kept.token = Token(kept.row, token.gap)
