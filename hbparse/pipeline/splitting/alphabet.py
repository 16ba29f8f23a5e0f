"""What each code point is to the splitter. Trained splitters depend on these numbers."""

import unicodedata
from functools import cache

import numpy as np
import regex

from hbparse.arrays import Records, UInt32s

# The first that fits is a character's class.
_CLASSES = {
    "blank": r"[\s\p{Cc}\u200b\ufeff]",
    "invisible": r"[\p{Cf}&&\p{Default_Ignorable_Code_Point}]",
    "emoji": r"[[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}]--[©®™‼⁉▪▫▶]]",
    "upper": r"[\p{Lu}\p{Lt}]",
    "lower": r"\p{Ll}",
    "digit": r"\p{Nd}",
    "han": r"\p{Han}",
    "hiragana": r"\p{Hiragana}",
    "katakana": r"[\p{Katakana}ー]",
    "letter": r"[\p{L}\p{M}]",
    "stop": r"[\p{Sentence_Terminal}…]",
    "pause": r"\p{Terminal_Punctuation}",
    "opening": r"[\p{Ps}\p{Pi}]",
    "closing": r"[\p{Pe}\p{Pf}]",
    "quote": r"\p{Quotation_Mark}",
    "dash": r"\p{Pd}",
    "currency": r"\p{Sc}",
    "symbol": r"(?s:.)",
}
CLASS = {name: number for number, name in enumerate(_CLASSES, 1)}
_CLASSIFIER = regex.compile("|".join(f"({pattern})" for pattern in _CLASSES.values()), regex.V1)
_JOINING = regex.compile(r"[^\p{GCB=Other}\p{GCB=LV}\p{GCB=LVT}\p{Cc}]")
_UNSPACED = regex.compile(r"[\p{ea=W}\p{ea=F}\p{lb=SA}--\p{Hangul}--\p{Emoji}]", regex.V1)
_APOSTROPHES = str.maketrans(dict.fromkeys("’‘´ʼ′", "'"))
EMOJI = "😀"  # stands for them all

ENTRY = np.dtype(
    [
        ("code", np.uint32),  # of its usual spelling: one apostrophe, one digit, one emoji
        ("lower", np.uint32),
        ("kind", np.uint8),  # its class
        ("joins", np.bool_),  # it may be part of a longer grapheme cluster
        ("unspaced", np.bool_),  # its script has no spaces, so a line may wrap anywhere
    ],
    align=True,
)


def code_points(text: str) -> UInt32s:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def text_of(points: UInt32s) -> str:
    return points.tobytes().decode("utf-32-le", "surrogatepass")


def entries(points: UInt32s) -> Records:
    """An `ENTRY` for each code point."""
    table = _table()
    found = table.take(points)
    if found["kind"].all():
        return found
    for point in np.unique(points[found["kind"] == 0]).tolist():
        table[point] = _entry(chr(point))
    return table.take(points)


@cache
def _table() -> Records:
    """Filled as code points turn up."""
    return np.zeros(0x110000, ENTRY)


def _entry(character: str) -> tuple[int, int, int, bool, bool]:
    usual = unicodedata.normalize("NFC", character)[0].translate(_APOSTROPHES)
    kind = _CLASSIFIER.match(usual).lastindex  # type: ignore[union-attr]
    usual = {CLASS["digit"]: "0", CLASS["emoji"]: EMOJI}.get(kind or 0, usual)
    joins = bool(_JOINING.match(character)) or len(unicodedata.normalize("NFC", character)) > 1
    return ord(usual), ord(usual.lower()[0]), kind or 0, joins, bool(_UNSPACED.match(usual))
