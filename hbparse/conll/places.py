"""Where each word lies in its document."""

import re

from hbparse.conll.layout import MISC
from hbparse.conll.sentence import Sentence

TOKEN_RANGE = "TokenRange="
_RANGE = re.compile(rf"(?:^|\|){TOKEN_RANGE}([0-9]{{1,18}}):([0-9]{{1,18}})")

Place = tuple[int, int]


def word_places(sentence: Sentence) -> list[Place | None]:
    """The words of a multiword token share its place."""
    places: list[Place | None] = []
    for token in sentence.tokens():
        found = _RANGE.search(token.row[MISC])
        places += [(int(found[1]), int(found[2])) if found else None] * len(token.words)
    return places
