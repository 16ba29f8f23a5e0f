"""What English-EWT, a treebank of web text, teaches too little of about edited English."""

import re

from hbparse.pipeline.splitting.codes import read_codes
from hbparse.pipeline.splitting.draft import Draft

_SPEECH_VERBS = (
    "said|says|asked|asks|replied|answered|cried|shouted|yelled|screamed|whispered|muttered|"
    "murmured|called|exclaimed|demanded|wondered|inquired|enquired|added|snapped|gasped|begged|"
    "repeated|insisted|roared|laughed|sighed|thought|continued|protested|warned|told"
)
_SPEECH_TAG = re.compile(
    rf"[!?][\"”'](?=[ \n](?:(?:[A-Z][\w.]{{0,20}}[ \n]){{1,3}})(?:{_SPEECH_VERBS})"
    r"(?:[ \n][a-z]{1,20}){0,6}(?:[ \n][A-Z]\w{1,20})?(?:\.|,(?!\s[\"“'])))"
)
_CLITIC = re.compile(
    r"'(?:(?<=[^\W_]')|(?<=[^\W_]\.')(?=s))(?:(?<=\w[nN]')[tT]|(?i:s|d|m|ll|re|ve))\b"
)
_NO_APOSTROPHE = re.compile(  # for text in lower case: ignoring case takes ten times as long
    r"[^\w'.](?:(?:do|does|did|is|are|was|were|has|have|had|could|would|should)(?=nt\b)"
    r"|(?:that|what|there|here|he|she|who|where)(?=s\b)|(?:they|you)(?=(?:re|ve|ll|d)\b)"
    r"|(?:we|i|could|would|should)(?=ve\b)|can(?=not\b)|(?:gon|wan)(?=na\b)|got(?=ta\b)|i(?=m\b))"
)
_DOTTED_NAME = re.compile(  # a site, a file, or a call of a function
    r"\.(?<=[^\W_]\.)(?:(?:com|org|net|edu|gov|io|(?:co|ac|org|gov)\.uk|js|py|txt|pdf|html?|json|xml|csv|md|exe"
    r"|png|jpe?g|zip|toml|ya?ml|TXT|NET)(?![\w/@-]|\.\w)|(?<=\w\w\.)[A-Za-z_]\w{1,30}(?=\([^\s)]{0,20}[),]))"
)
_PAUSE = re.compile(r"[,;](?<=0.)(?=\s)")
_LETTERS = re.compile(r"\w+")
_UNIT = re.compile(r"[£€¥₹₽₩¢](?:(?=0)|(?<=0.))|%(?<=0%)(?!\w)")
_ITALICS = re.compile(r"_(?:(?<![\w_]_)(?=[^\W_])|(?<=[^\s_]_)(?![\w_]))")
_QUOTED = re.compile(r"'(?<=[\s(\[]')(?=\w)(?:[^'\f]|(?<=\w)'(?=\w)){1,150}(?<=\S)'(?!\w)")


def apply_english_rules(draft: Draft) -> None:
    text = draft.text
    for mark in (*_UNIT.finditer(text), *_PAUSE.finditer(text), *_ITALICS.finditer(text)):
        draft.token(*mark.span())
    read_codes(draft)
    for name in _DOTTED_NAME.finditer(text):
        draft.join(name.start() - 1, name.end())
        draft.cut(name.end())
    for quoted in _QUOTED.finditer(text):
        draft.token(quoted.start(), quoted.start() + 1)
        draft.token(quoted.end() - 1, quoted.end())
    for clitic in _CLITIC.finditer(text):
        start = clitic.start() - (clitic[0].lower() == "'t")
        if clitic[0] != "'s" or text[start - 1] != "0":  # "the 1990's" is one word
            draft.cut_word(start)
            draft.join(start, clitic.end())
    for host in _NO_APOSTROPHE.finditer(text.replace("İ", "I").lower()):  # İ would become two
        if text[host.end()] != "M":  # as in `IM`
            draft.join(host.start() + 1, _LETTERS.match(text, host.end()).end())  # type: ignore[union-attr]
            draft.cut_word(host.end())
    for tag in _SPEECH_TAG.finditer(text):
        draft.continue_sentence(*tag.span())
