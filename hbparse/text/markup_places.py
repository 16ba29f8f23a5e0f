"""The splitter sees only a marked-up document's prose. Its sentences are then put in the markup."""

from collections.abc import Iterable

from hbparse.conll.document import SourceDocument
from hbparse.conll.layout import BLANK, MISC
from hbparse.conll.places import TOKEN_RANGE, time_comments
from hbparse.conll.prose import Prose
from hbparse.conll.sentence import Sentence


def place_in_markup(
    sentences: Iterable[Sentence], document: SourceDocument, keeps_offsets: bool
) -> None:
    """In place. They come with offsets in the document's prose."""
    assert document.prose
    for sentence in sentences:
        start, end = _move_tokens(sentence, document.prose, keeps_offsets)
        sentence.line_number = document.line_at(start)
        if times := document.prose.times(start, end):
            first_row = next(i for i, row in enumerate(sentence.lines) if row[0] != "#")
            sentence.lines[first_row:first_row] = time_comments(*times)


def _move_tokens(sentence: Sentence, prose: Prose, keeps_offsets: bool) -> tuple[int, int]:
    """Gives the sentence's own place."""
    places = []
    for token in sentence.tokens():
        before, _, span = token.row[MISC].rpartition(TOKEN_RANGE)
        start, _, end = span.partition(":")
        places.append(place := prose.place(int(start), int(end)))
        if keeps_offsets:
            token.row[MISC] = f"{before}{TOKEN_RANGE}{place[0]}:{place[1]}"
        else:
            token.row[MISC] = before.removesuffix("|") or BLANK
        if token.row is not token.words[0]:
            sentence.lines[token.line] = "\t".join(token.row)
    return places[0][0], places[-1][1]
