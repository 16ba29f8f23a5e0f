"""Stops, quotes and Latin letters in Chinese and Japanese, whose treebanks have few of them.

Hiragana after a mark is mostly a particle that carries the sentence on.
"""

import regex

from hbparse.pipeline.splitting.draft import Draft

_BRACKETS = zip("「『“（(《〈", "」』”）)》〉", strict=True)
_BRACKETED = regex.compile("|".join(rf"[{a}][^{a}{b}\f]{{1,120}}[{b}]" for a, b in _BRACKETS))
_TITLE = regex.compile(r"[《〈][^《》〈〉\f]{1,40}[》〉](?=[\w，、])")
_OPENING = r"(?=\s?[\p{Han}\p{Katakana}\p{Latin}「『“（《])"
_STOP = regex.compile(rf"(?<=[\p{{Han}}\p{{Hiragana}}])(?:[。｡！？!?]{{1,8}}+|\.(?=\s)){_OPENING}")
_OPENS_SENTENCE = regex.compile(_OPENING)
_SPEECH_TAG = regex.compile(r"(?<=[？！].)\p{Han}{2,5}。")
_PARTICLE = regex.compile(r"[とのをがはに]|って")
_WHOLE = regex.compile(r"[A-Za-z]{2,40}|[ｦ-ﾝ]{2,40}")
_INITIALS = regex.compile(r"(?<![A-Za-z.])(?:[A-Z]\.){2,6}")
_INSIDE_NUMBER = regex.compile(r"0[.,:]0")
_GREETING = regex.compile(  # the treebank is of news and blogs, and lacks them
    r"(?<!\w)(?:こんにちは|こんばんは|おはよう|おやすみ|おかえり|ただいま|さよう?なら|おめでとう"
    r"|ごちそうさま|もしもし|なるほど)"
)


def apply_japanese_rules(draft: Draft) -> None:
    for greeting in _GREETING.finditer(draft.text):
        draft.token(*greeting.span())
    _apply_shared_rules(draft)


def apply_chinese_rules(draft: Draft) -> None:
    _apply_shared_rules(draft)
    for joint in _INSIDE_NUMBER.finditer(draft.text, overlapped=True):
        draft.join(*joint.span())
    for title in _TITLE.finditer(draft.text):
        draft.continue_sentence(*title.span())


def _apply_shared_rules(draft: Draft) -> None:
    text = draft.text
    for word in _WHOLE.finditer(text):
        draft.join(*word.span())
    for initials in _INITIALS.finditer(text):
        draft.token(*initials.span())
    brackets = [found.span() for found in _BRACKETED.finditer(text)]
    quoted = {position for span in brackets for position in range(*span)}
    for stop in _STOP.finditer(text):
        if stop.start() not in quoted:
            draft.cut(stop.start())
            draft.continue_sentence(*stop.span())
            draft.end_sentence(stop.end())
    for start, end in brackets:
        if _PARTICLE.match(text, end):
            draft.continue_sentence(start, end)
    _end_whole_quotes(draft, brackets)


def _end_whole_quotes(draft: Draft, brackets: list[tuple[int, int]]) -> None:
    """One that opens a sentence also ends it, if it ends in a stop or at the end of a line.
    But a very short clause after a question or a cry says who spoke."""
    text, line_ends = draft.text, set(draft.line_ends())
    starts = set(draft.sentence_ends())
    for start, end in brackets:
        is_first = text[start - 1] == "\f" or start - text[start - 1].isspace() in starts
        is_finished = text[end - 2] in "。｡！？!?" or (text[start] in "「『" and end in line_ends)
        if is_first and _SPEECH_TAG.match(text, end):
            draft.continue_sentence(start, end)
        elif is_first and is_finished and _OPENS_SENTENCE.match(text, end):
            draft.end_sentence(end)
            starts.add(end)
