"""Stand-ins for the symbols that a treebank lacks, so that `€` is read as `$` is."""

import unicodedata
from collections.abc import Container

# For each Unicode category, the symbols that treebanks usually have, most typical first.
_USUAL: dict[str, tuple[str, ...]] = {
    "Sc": ("$", "€", "£", "¥", "%"),
    "So": (":)", ":-)", "©", "+", "%", "$"),  # emoji and other pictures
    "Sm": ("+", "=", "%"),
    "Pd": ("--", "—", "–", "-"),
    "Ps": ("(", "（", "["),
    "Pe": (")", "）", "]"),
    "Pi": ("“", "«", '"'),
    "Pf": ("”", "»", '"'),
}
_BULLETS = ("•", "*", "-")
_PARTICULAR = {
    **dict.fromkeys("•‣◦▪●■∙·", _BULLETS),
    **dict.fromkeys("©®™°№§‰", ("©", "°", "%", "+")),  # not pictures, whatever their category
    "…": ("...",),
    "„": _USUAL["Pi"],
}
_EMOJI_ENDINGS = "\u20e3\ufe0f"  # a keycap, and the request to show a character as an emoji


def stand_in(form: str, known: Container[str]) -> str:
    """A known symbol of the form's class, or else the form itself."""
    if form.isascii() or form.isalnum() or form in known:
        return form
    is_emoji = form[-1] in _EMOJI_ENDINGS or "\U0001f000" <= form[0] <= "\U0001faff"
    if is_emoji:  # by its block, since Python's tables lack the newest
        candidates = _USUAL["So"]
    elif any(map(str.isalnum, form)):
        return form
    else:
        candidates = _PARTICULAR.get(form) or _USUAL.get(unicodedata.category(form[0]), ())
    return next((candidate for candidate in candidates if candidate in known), form)
