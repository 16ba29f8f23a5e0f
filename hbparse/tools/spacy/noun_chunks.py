"""`doc.noun_chunks` for our parses. spaCy's own are for some languages, and for other labels."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from spacy.errors import Errors
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from hbparse.io.conll.noun_phrases import noun_phrases

# An empty group in `doc.spans`. Unlike `user_data`, a `DocBin` always keeps it.
_MARK = "hbparse"

Chunks = Iterator[tuple[int, int, int]]  # start, end and label


def is_ours(doc: Doc) -> bool:
    return _MARK in doc.spans


def mark_as_ours(doc: Doc) -> None:
    doc.spans[_MARK], doc.noun_chunks_iterator = [], _our_chunks


def add_to_vocab(vocab: Vocab) -> None:
    """A document that is read back, or comes from another process, asks its vocabulary."""
    if not isinstance(vocab.get_noun_chunks, _ByParser):
        vocab.get_noun_chunks = _ByParser(vocab.get_noun_chunks)


@dataclass(frozen=True)
class _ByParser:
    """Other parsers may share the vocabulary, and their documents get what they did."""

    spacys: Callable[[Doc | Span], Chunks] | None

    def __call__(self, part: Doc | Span) -> Chunks:
        if is_ours(part.doc):
            return _our_chunks(part)
        if self.spacys is None:
            raise NotImplementedError(Errors.E894.format(lang=part.vocab.lang))
        return self.spacys(part)


def _our_chunks(part: Doc | Span) -> Chunks:
    words = [token for token in part if not token.is_space]
    ids = {word.i: number for number, word in enumerate(words, 1)}
    heads = [0 if word.head.i == word.i else ids.get(word.head.i, 0) for word in words]
    label = part.vocab.strings.add("NP")
    for phrase in noun_phrases(heads, [w.dep_ for w in words], [w.pos_ for w in words]):
        yield words[phrase.start].i, words[phrase.stop - 1].i + 1, label
