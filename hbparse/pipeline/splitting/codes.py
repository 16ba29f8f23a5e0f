"""Words with digits in them, as English-EWT writes them: codes whole, and numbers without units."""

import re
from string import ascii_letters

from hbparse.pipeline.splitting.draft import Draft

_LONGEST = 64  # characters
_DIGITS = re.compile(r"0[0A-Za-z_µμΩ]*(?:(?<=0)[.,:]0[0A-Za-z_µμΩ]*){0,8}")
_LETTERS = ascii_letters + "_"
_QUANTITY = re.compile(r"(0[0.,:]*)([^\W0_]+)")
_DECIMAL_POINT = re.compile(r"\.(?<=0\.)(?=0)|,(?<=0,)(?=000(?!0))|:(?<=0:)(?=00(?!0))")
_DATE = re.compile(
    r"0(?<![\w/-]0)(?:000([-/])00\1(?:00)(?:T00:00(?::00(?:\.0{1,9})?)?(?:Z|[+-]00:?00)?)?"
    r"|0?([-/])(?:00?|[A-Z][a-z]{2})\2(?:0000|00))(?![\w/-])"
)
_RANGE = re.compile(r"0(?<![\w/.:-]0)(?:000(-)0000|0?(-)00?0?)(?![0/-]|\.\w)")
_DIMENSIONS = re.compile(r"[0.]+(?:(?:x|X|by)[0.]+)+[a-z]*")
_UNDERSCORE = re.compile(r"_(?<=[A-Za-z0]_)(?=[A-Za-z0])")
_WORD = re.compile(r"\w+")
_SLASHED = re.compile(r"(?<![\w/.~:@=-])\w[\w+-]*(?:\.0\w*)*(?:/\w[\w+-]*(?:\.0\w*)*)+(?!\.?[\w/])")
_SLASH = re.compile("/")
_FRACTION = re.compile("0+/0")
_ENDINGS = ("st", "nd", "rd", "th", "s", "ths", "ish", "ers")  # of a number, in one word with it
_CURRENCIES = ("rs", "usd", "eur", "gbp", "inr", "aud", "cad", "jpy")
# Other runs of small letters are units or words too. Other capitals make a code, as in 3D.
_UNITS = re.compile(
    r"[ghlmtvwLVW]|[AP]M|[kKMGTPm]i?(?:[BbWVLJNAF]|Hz|Wh|Ah|Pa|bps|bit|eV)|[KCM]M|[KM]G|[MF][LT]|"
    r"Hz|dB|Nm|Wh|Ah|Pa|Kg|Km|LBS?|OZ|MPH|KPH|MPG|RPM|FPS|PSI|DPI|HP|MP|CC|IU|BC|AD|BCE|"
    r"USD|EUR|GBP|HRS?|MINS?|[KMG]HZ|[µμ]\w|k?Ω"
)
_EITHER = "ABCFKMTbcfkpx"  # a unit or part of a code; the network decides
_CODE = re.compile("0[A-Z]|0{3,4}p")  # 4K, 1080p


def read_codes(draft: Draft) -> None:
    text, slashed = draft.text, 0
    for digits in _DIGITS.finditer(text):
        start, end = digits.span()
        if text[start - 1] in _LETTERS:
            before = text[max(0, start - _LONGEST) : start]
            start -= len(before) - len(before.rstrip(_LETTERS))
        elif not digits[0].strip("0.,:"):  # a plain number
            continue
        if end - start <= _LONGEST:
            _read_code(draft, start, digits.start(), end)
            if "/" in (text[start - 1], text[end : end + 1]) and start >= slashed:
                slashed = _cut_at_slashes(draft, start)
    for joint in _DECIMAL_POINT.finditer(text):
        draft.join(joint.start() - 1, joint.end() + 1)
    for joint in _UNDERSCORE.finditer(text):
        draft.join(joint.start() - 1, joint.end() + 1)
    for numbers in _RANGE.finditer(text):
        draft.token(*numbers.span(numbers.lastindex or 0))
    for date in _DATE.finditer(text):
        draft.join(*date.span())


def _read_code(draft: Draft, start: int, first_digit: int, end: int) -> None:
    text = draft.text
    word = text[start:end].strip("_")
    start = text.index(word, start)
    end = start + len(word)
    if text[start:first_digit].lower() in _CURRENCIES:
        draft.token(start, first_digit)
    elif quantity := _QUANTITY.fullmatch(word):
        number, letters = quantity.groups()
        if letters.lower() in _ENDINGS and number.isdigit():
            draft.join(start, end)
        elif _is_unit(letters) or not number.isdigit() or text[start - 1] in "$£€¥₹":
            draft.join(start, start + len(number))
            draft.cut(start + len(number))
            draft.join(start + len(number), end)
        elif letters in ("a", "p") and text.startswith(".m", end):
            draft.cut(end - 1)
        elif len(letters) > 1 or letters not in _EITHER or _CODE.fullmatch(word):
            draft.join(start, end)
    elif not _DIMENSIONS.fullmatch(word):
        for part in _WORD.finditer(text, start, end):
            draft.join(*part.span())


def _is_unit(letters: str) -> bool:
    return bool(_UNITS.fullmatch(letters)) or (len(letters) > 1 and letters[1:].islower())


def _cut_at_slashes(draft: Draft, position: int) -> int:
    """In the alternatives around it, unless they are a path. Returns where they end."""
    for found in _SLASHED.finditer(draft.text, max(0, position - _LONGEST), position + _LONGEST):
        if found.start() <= position < found.end():
            if not _FRACTION.match(found[0]):
                for slash in _SLASH.finditer(draft.text, *found.span()):
                    draft.token(*slash.span())
            return found.end()
    return position
