"""The line breaks inside a marked-up document's prose, which its format takes for white space."""

import regex

from hbparse.conll.prose import WRAP, Prose
from hbparse.text.text_options import TextOptions

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\u3001-\u303f\uff01-\uff20]"
_WRAP_IN_UNSPACED = regex.compile(rf"(?<={_UNSPACED}){WRAP}[ \t{WRAP}]*+(?={_UNSPACED})")
_WRAP_AFTER_HYPHEN = regex.compile(rf"(?<=[-\xad\u2010])[ \t{WRAP}]++(?=\w)")
_WRAPS = regex.compile(rf"(?<=\S)[ \t{WRAP}]++")


def with_wraps_settled(prose: Prose, options: TextOptions) -> str:
    """A wrap is a space, unless the splitter needs to know that a line ended there."""
    text = prose.text
    if options.line_breaks in ("sentence", "only"):
        kept = [_WRAPS] if prose.wraps_are_lines else []
    else:
        kept = [] if text.isascii() else [_WRAP_IN_UNSPACED]
    for pattern in kept + [_WRAP_AFTER_HYPHEN] * options.dehyphenate:
        text = pattern.sub(lambda blanks: blanks[0].replace(WRAP, "\n", 1), text)
    return text.replace(WRAP, " ")
