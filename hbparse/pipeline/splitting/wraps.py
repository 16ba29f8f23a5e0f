"""The line breaks inside a marked-up document's prose, which its format takes for white space."""

import regex

from hbparse.io.conll.prose import WRAP, Prose
from hbparse.pipeline.splitting.characters import SOFT_BREAK
from hbparse.pipeline.splitting.text_options import TextOptions

_WRAPS = regex.compile(rf"(?<=\S)[ \t{WRAP}]++")
_WRAPS_IN_HAN = regex.compile(
    rf"(?<=[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}\u3001-\u303f\uff01-\uff20]){WRAP}[ \t{WRAP}]*+"
    r"(?=[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f])"
)


def with_wraps_settled(prose: Prose, options: TextOptions) -> str:
    """A wrap ends nothing, except in subtitles. In Chinese and Japanese those have few stops."""
    text = prose.text
    if prose.wraps_are_lines:
        lines = _WRAPS if options.line_breaks in ("sentence", "only") else _WRAPS_IN_HAN
        text = lines.sub(lambda blanks: blanks[0].replace(WRAP, "\n", 1), text)
    return text.replace(WRAP, SOFT_BREAK)
