"""Unicode's composed form, in linear time."""

import re
import unicodedata

# Normalising sorts a run of combining marks in quadratic time. No real text has more than 30 in
# a row (Unicode's stream-safe format), so longer runs of what might be marks are taken in pieces.
_MARKS = 30
_LONG_RUN = re.compile(rf"[^\w\s]{{{_MARKS}}}(?=[^\w\s]{{{_MARKS}}})")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def with_whole_characters(text: str) -> str:
    """JSON can hold half of one, as where an emoji was cut in two. Offsets stay as they were."""
    return text if text.isascii() else _HALF_CHARACTER.sub("\ufffd", text)


def composed(text: str) -> str:
    if text.isascii():
        return text
    if len(text) < 2 * _MARKS:
        return unicodedata.normalize("NFC", text)
    cuts = [0, *(run.end() for run in _LONG_RUN.finditer(text)), len(text)]
    pieces = map(text.__getitem__, map(slice, cuts, cuts[1:]))
    return "".join(unicodedata.normalize("NFC", piece) for piece in pieces)
