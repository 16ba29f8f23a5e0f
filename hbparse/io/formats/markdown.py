"""CommonMark, with GitHub's extensions and the HTML inside it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterator
from typing import Any

import numpy as np
from pyromark import Options, events_with_range

from hbparse.io.conll.prose import WRAP, Prose
from hbparse.io.formats.html import as_comment, read_html, read_tags
from hbparse.io.formats.html_elements import UNREAD, OpenElements
from hbparse.io.formats.markdown_limits import check_limits

# The parser's own option for front matter would drop text between two rules anywhere in a file.
_FRONT_MATTER = re.compile(
    r"---[ \t]*\r?\n(?!\s*?\n)(?:.*\n)*?(?:---|\.\.\.)[ \t]*\r?$"
    r"|\+\+\+[ \t]*\r?\n(?:.*\n)*?\+\+\+[ \t]*\r?$",
    re.MULTILINE,
)
_LONE_RETURN = re.compile(r"\r(?!\n)")
_END_TAG = re.compile(r"</([\w-]+)")
_START_TAG = re.compile(r"<([\w-]+)(?:\s[^<>]*)?>")
# GitHub's "Disallowed Raw HTML". Within a paragraph, these tags are shown as they are written.
_RAW_TEXT = "iframe|noembed|noframes|plaintext|script|style|textarea|title|xmp"
_RAW_TEXT_TAG = re.compile(rf"</?(?:{_RAW_TEXT})(?![\w-])", re.IGNORECASE)
_RAW_TEXT_LINE = re.compile(
    rf"^(?P<marks>[-+*>\d. \t]*+)<(?=(?P<name>{_RAW_TEXT})(?:(?P<is_word>> +\w)|[\s>]))",
    re.IGNORECASE | re.MULTILINE,
)
_PARAGRAPH_REST = re.compile(r"(?:(?!\n[ \t>]*\r?\n).){0,500}", re.DOTALL)
_PRICE_SIGN = re.compile(
    r"\$(?<![\\$]\$)(?:(?<=[A-Z]\$)(?=\d)"  # US$5
    r"|(?=\d[\d.,]*+[a-zA-Z]{0,2}[*_]*+(?:[-–/]\$\d|[,;.)]?\s+[*_(]*+[^\W\d_]{2})))"  # $5-$7, $5 or
)
# Rare punctuation, which the parser is given for a `$` or a `<` that is only text.
_PLAIN_DOLLAR, _PLAIN_BRACKET = "\u2e4c", "\u2e4d"
_RESTORED = str.maketrans({_PLAIN_DOLLAR: "$", _PLAIN_BRACKET: "<"})
_EXTENSIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_GFM
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_DEFINITION_LIST
    | Options.ENABLE_MATH
)
_INLINE = frozenset(["Emphasis", "Strong", "Strikethrough", "Link"])
_ELEMENTS = {"CodeBlock": "xmp", "Image": "object"}  # of HTML, that are treated alike
_OTHER_BLOCK = "section"

Event = tuple[str, Any, int, int]  # its kind, what it holds, and its start and end


def read_prose(markup: str, source: str, prose: Prose) -> Iterator[None]:
    elements, found = OpenElements(prose), list[Event]()
    ended = defaultdict[int, set[str]](set)  # the names of the end tags, by their block's number
    block = 0
    for event in _events(markup, source):
        found.append(event)
        block += _block_name(event) is not None
        if event[0] in ("Html", "InlineHtml"):
            ended[block] |= _end_tags(event[1])
        yield
    events, block, ever_ended = iter(found), 0, set[str]().union(*ended.values())
    for event in events:
        kind, content, start, _ = event
        if (name := _block_name(event)) == "HtmlBlock":
            prose.end_block()
            html = _without_unclosed(_html_block(events, markup, start), ever_ended)
            yield from read_html(html, start, elements)
            prose.end_block()
            block += 2  # its end has been read too
        elif name:
            edge = elements.start if kind == "Start" else elements.end
            edge(_ELEMENTS.get(name, _OTHER_BLOCK))
            block += 1
        elif kind == "InlineHtml" and not _RAW_TEXT_TAG.match(content):
            read_tags(content, elements, ended[block])
        elif elements.are_read:
            _add(event, markup, prose, elements)
        yield


def _block_name(event: Event) -> str | None:
    """If a block starts or ends here."""
    if event[0] not in ("Start", "End"):
        return None
    name: str = event[1] if isinstance(event[1], str) else next(iter(event[1]))
    return None if name in _INLINE else name


def _end_tags(html: str) -> set[str]:
    return {name.lower() for name in _END_TAG.findall(html)}


def _without_unclosed(html: str, ever_ended: Container[str]) -> str:
    """An element that is left out, and never ends, would take the rest of the file with it."""
    ended_here = _end_tags(html)

    def checked(tag: re.Match[str]) -> str:
        name = tag[1].lower()
        if _RAW_TEXT_TAG.match(tag[0]):
            return tag[0] if name in ended_here else as_comment(tag)
        return as_comment(tag) if name in UNREAD and name not in ever_ended else tag[0]

    return _START_TAG.sub(checked, html)


def _add(event: Event, markup: str, prose: Prose, elements: OpenElements) -> None:
    kind, content, start, end = event
    source = markup[start:end]
    if kind == "Text":
        if source.startswith("&") and len(content) < len(source):
            elements.substitute(content, start, end)
        else:
            elements.add(source[: len(content)], start)
    elif kind == "DisplayMath" and (markup[end : end + 1] in "\r\n" or "\n" in content):
        prose.end_block()
    elif kind in ("DisplayMath", "InlineHtml") or (kind == "InlineMath" and _adjoins(markup, end)):
        prose.add(source, start)  # no formula, as in $HOME/$USER; or a tag that is shown
    elif kind in ("Code", "InlineMath"):
        _add_word(content.translate(_RESTORED).strip(), source, start, prose)
    elif kind == "SoftBreak":
        prose.gap(WRAP)
    elif kind == "HardBreak":
        prose.gap("\n")
    elif kind == "Rule":
        prose.end_block()


def _adjoins(markup: str, place: int) -> bool:
    """A word goes on there. Chinese and Japanese leave no space after a formula."""
    character = markup[place : place + 1]
    return character.isascii() and character.isalnum()


def _add_word(code: str, source: str, start: int, prose: Prose) -> None:
    """Its place runs from its first character to its last, over the `>` of any lines between."""
    if not code:
        prose.gap()
        return
    ticks, size = len(source) - len(source.lstrip(source[0])), prose.size
    first, last = source.find(code[0], ticks), source.rfind(code[-1], 0, -ticks)
    prose.substitute(code, start + max(first, ticks), start + max(last, first, ticks) + 1)
    prose.end_word(size)


def _html_block(events: Iterator[Event], markup: str, start: int) -> str:
    """With spaces for the marks of the quotes and lists that it is in."""
    parts, done = [], start
    for kind, _, low, high in events:
        if kind == "End":
            break
        parts += [" " * (low - done), markup[low:high]]
        done = high
    return "".join(parts)


def _with_plain_signs(text: str) -> str:
    """Of the same length. A price starts no formula, and a tag that is only named no block."""
    last_ends = {tag[1].lower(): tag.start() for tag in _END_TAG.finditer(text)}

    def checked(line: re.Match[str]) -> str:
        name = line["name"].lower()
        if line["is_word"] and (rest := _PARAGRAPH_REST.match(text, line.end())):
            is_text = name not in _end_tags(rest[0])
        else:  # the blocks of these three go on until their end tags
            is_text = (
                name in ("script", "style", "textarea") and last_ends.get(name, 0) < line.end()
            )
        return line["marks"] + _PLAIN_BRACKET if is_text else line[0]

    return _PRICE_SIGN.sub(_PLAIN_DOLLAR, _RAW_TEXT_LINE.sub(checked, text))


def _events(markup: str, source: str) -> Iterator[Event]:
    """The parser counts bytes of UTF-8, and takes neither surrogates nor the old Macs' lines."""
    text = _LONE_RETURN.sub("\n", markup)
    skipped = int(text.startswith("\ufeff"))
    if front_matter := _FRONT_MATTER.match(text, skipped):
        skipped = front_matter.end()
    check_limits(body := text[skipped:], source, text.count("\n", 0, skipped) + 1)
    data = _with_plain_signs(body).encode(errors="replace")
    # The places of the bytes that go on with a character.
    extra = np.flatnonzero(np.frombuffer(data, np.uint8) >> 6 == 0b10).data
    for event, span in events_with_range(data.decode(), options=_EXTENSIONS):
        [(kind, content)] = [(event, None)] if isinstance(event, str) else event.items()
        start, end = span["start"], span["end"]
        start, end = start - bisect_left(extra, start), end - bisect_left(extra, end)
        yield kind, content, skipped + start, skipped + end
