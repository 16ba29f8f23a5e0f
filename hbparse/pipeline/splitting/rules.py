"""What treebanks of any language teach too little of: addresses, emoji, footnotes and lists.

Every pattern looks only a bounded way around it, so that time is linear, and so that a paragraph
splits the same wherever it was cut for streaming.
"""

import re

from hbparse.pipeline.splitting.alphabet import EMOJI
from hbparse.pipeline.splitting.draft import Draft

STOPS = ".!?…。！？؟।"
_CLOSERS = "\"'”»’)\\]_*」』）"
_FOOTNOTE = r"(?:\[(?:0{1,3}(?:[,–-] ?0{1,3}){0,5}|[a-z]|[a-z]{2,13} (?:needed|0{1,2}))\])"
_IN_URL = r"[^\s<>\"“”«»()\[\]—…\u2e80-\U0010ffff]"
_URL_START = re.compile(r"://(?=\w)|www\.(?=\w)")
_SCHEME = re.compile(r"(?:https?|s?ftp|file|ssh|git|wss?)\Z", re.IGNORECASE)
_URL_REST = re.compile(rf"(?:{_IN_URL}|\({_IN_URL}{{0,80}}\)){{1,2000}}(?<![.,;:!?'*_])")
_DOMAIN = re.compile(r"@(?:[A-Za-z0-]{1,63}\.){1,6}(?:[a-z]{2,24}|[A-Z]{2,24}(?![a-z]))(?![a-z0])")
_MAILBOX = re.compile(r"[A-Za-z0]+(?:[._%+'-]{1,2}[A-Za-z0]+)*\Z")
_LONGEST_MAILBOX = 64
_SYMBOL = re.compile(f"[{EMOJI}—“”«»„](?:(?<=—)—)?")  # the Chinese dash is doubled
# As in 10⁶ and km². After any other word, a raised number marks a footnote.
_POWER = re.compile(r"[⁻⁰¹²³⁴-⁹](?:(?<=0.)|(?<=\bm[²³])|(?<=\b[cdkm]m[²³]))[⁰¹²³⁴-⁹]{0,9}")
_EMOJI_INSIDE = re.compile(rf"{EMOJI}(?= [a-z]| ?{EMOJI})")
_EMOTICON = re.compile(r"[:;](?<=\s.)-?(?:[()]{1,3}|[DP])(?=\s(?P<next>\w\w)?)")
_ENDING = re.compile(
    rf"[{STOPS}](?P<closers>(?:[{_CLOSERS}]| [”»)](?!\w)|[“‘«‹](?=[\s,;])){{0,4}})"
    rf"(?P<notes>{_FOOTNOTE}{{1,8}}|[⁰¹²³⁴-⁹†‡]{{1,3}}(?=\s))?(?P<emoji>(?: ?{EMOJI}){{0,20}})"
)
_DIALOGUE_DASH = re.compile(rf"[—–](?<=([{STOPS}]) .)(?= ?(\w))")
_NOTE = re.compile(_FOOTNOTE)
_NOTE_PART = re.compile(r"\w+|\S")
_SECOND_MARK = re.compile(r"[,;，、；。！？…](?<=[^\w\s].)")  # it never starts a sentence
_MARKER = r"(?:[-*+•‣◦▪●■–·]|\(?(?:0{1,2}|[a-z]|[ivx]{2,4})\)|(?:0{1,2}|[a-z])\.)(?= \S)"
_ITEM = re.compile(rf"[\n\f]({_MARKER})")
_ITEM_REACH = 200  # characters within which two markers make a list


def apply_common_rules(draft: Draft) -> None:
    for symbol in _SYMBOL.finditer(draft.text):
        draft.token(*symbol.span())
    for power in _POWER.finditer(draft.text):
        draft.join(power.start() - 1, power.end())
    for inside in _EMOJI_INSIDE.finditer(draft.text):
        draft.continue_sentence(*inside.span())
    for emoticon in _EMOTICON.finditer(draft.text):
        draft.token(*emoticon.span())
        if (emoticon["next"] or "").istitle():
            draft.continue_sentence(emoticon.start() - 2, emoticon.end())
            draft.end_sentence(emoticon.end())
    _mend_endings(draft)
    _separate_items(draft)


def keep_addresses_whole(draft: Draft) -> None:
    text, done = draft.text, 0
    for domain in _DOMAIN.finditer(text):
        at = domain.start()
        if mailbox := _MAILBOX.search(text, max(0, at - _LONGEST_MAILBOX), at):
            start = mailbox.start()
            draft.token(start - 7 * text.endswith("mailto:", 0, start), domain.end())
    while found := _URL_START.search(text, done):
        start, done = found.span()
        scheme = _SCHEME.search(text, max(0, start - 5), start)
        is_url = scheme if found[0] == "://" else not text[start - 1].isalnum()
        if is_url and (rest := _URL_REST.match(text, done)):
            draft.token(scheme.start() if scheme else start, done := rest.end())


def _mend_endings(draft: Draft) -> None:
    """Closing marks, footnotes and emoji stay with the sentence that they follow."""
    text = draft.text
    for note in _NOTE.finditer(text):
        for part in _NOTE_PART.finditer(text, *note.span()):
            draft.token(*part.span())
    for ending in _ENDING.finditer(text):
        start, end = ending.span()
        following = text[end : end + 2]
        opens_next = following[:1].isalnum() and text[end - 1] in "\"'_*"
        if end - start == 1 or opens_next:
            continue
        odds = draft.sentence_odds(start, end)
        draft.continue_sentence(start, end)
        if ending["notes"] and not ending["notes"].startswith("["):
            draft.token(*ending.span("notes"))
        if following.lstrip()[:1].isupper() and (ending["notes"] or ending["emoji"]):
            odds = max(odds, 1.0)
        if not (ending["closers"] and following.lstrip()[:1].islower()):
            draft.end_sentence(end, odds)
    for dash in _DIALOGUE_DASH.finditer(text):
        is_speech_tag = dash[1] != "." and dash[2].islower()  # as in "Why? — she asked"
        draft.continue_sentence(dash.start() - 2 * is_speech_tag, dash.end())
    for mark in _SECOND_MARK.finditer(text):
        draft.continue_sentence(mark.start() - 1, mark.end() - (mark[0] in STOPS))


def _separate_items(draft: Draft) -> None:
    """A wrapped line can start with a dash or a number too, so one marker needs more evidence."""
    text = draft.text
    items = list(_ITEM.finditer(text))
    for index, item in enumerate(items):
        start, end = item.span(1)
        neighbours = items[max(0, index - 1) : index] + items[index + 1 : index + 2]
        in_list = any(_are_one_list(text, item, other) for other in neighbours)
        if in_list or text[start - 1] == "\f" or text[start - 2] in f"{STOPS}:;":
            draft.end_sentence(start)
            for part in _NOTE_PART.finditer(text, start, end):
                draft.token(*part.span())
            draft.continue_sentence(start, end)


def _are_one_list(text: str, one: re.Match[str], other: re.Match[str]) -> bool:
    low, high = sorted((one.end(), other.end()))
    return high - low < _ITEM_REACH and one[1][-1] == other[1][-1] and "\f" not in text[low:high]
