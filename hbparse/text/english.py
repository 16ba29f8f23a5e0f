"""What English-EWT, a treebank of web text, teaches too little of about edited English."""

import re

from hbparse.text.draft import Draft


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Abbreviations that a name follows; that a number follows; and the others, which can end sentences.
_TITLES = _words(
    "Mr Mrs Ms Mx Messrs Mme Mlle Dr Drs Prof Rev Fr Hon Pres Gov Sen Sens Rep Reps Gen Col Maj "
    "Capt Cmdr Lt Sgt Cpl Pvt Adm Brig Supt Insp Det Atty Amb Mt Ft vs v cf viz e.g i.e E.g I.e"
)
_BEFORE_NUMBERS = _words(
    "no nos fig figs vol vols p pp art sec ch chap eq ex ext para op tel ref rm apt ste c ca approx"
    " est jan feb mar apr jun jul aug sep sept oct nov dec"
)
_ABBREVIATIONS = _words(
    "St Inc Corp Co Ltd Bros Jr Sr Esq Ave Blvd Rd Dept Univ Assn Ph.D a.m p.m etc al approx "
    "Jan Feb Aug Sept Oct Nov Dec Calif Fla"
)
# With a capital, these start sentences far more often than they go on with a name.
_STARTERS = _words(
    "A About After Afterwards Again All Also Although An And Another Any Are As At Because Before "
    "Both But By Can Could Despite Did Do Does During Each Even Every Everybody Everyone "
    "Everything Few Finally For From Had Has Have He Her Here His How However I If In Instead Is "
    "It Its Just Later Let Many Maybe Meanwhile Most My Neither Next No Nobody None Not Nothing "
    "Now Of On Once One Only Or Other Others Our Perhaps Please She Should Since So Some Someone "
    "Something Soon Still Such That The Their Then There These They This Those Though Thus To "
    "Today Tomorrow Unfortunately Was We Were What When Where Which While Who Why With Would Yes "
    "Yesterday Yet You Your"
)
_SPEECH_VERBS = (
    "said|says|asked|asks|replied|answered|cried|shouted|yelled|screamed|whispered|muttered|"
    "murmured|called|exclaimed|demanded|wondered|inquired|enquired|added|snapped|gasped|begged|"
    "repeated|insisted|roared|laughed|sighed|thought|continued|protested|warned|told"
)
_FULL_STOP = re.compile(r"\.(?<=[^\W_]\.)(?![.0])(?=(\s?[\"“'(]?)(\w{0,20})(\.?))")
_WORD_BEFORE = re.compile(r"(?<![\w'./@-])(?:[A-Za-z]{1,2}\.){0,4}[^\W0_]+\Z")
_LONGEST_WORD = 24
_LABEL = re.compile(  # after these, a single letter is no initial
    r"(?i)\b(?:an?|plan|option|grade|vitamin|type|group|class|team|room|gate|section|appendix|"
    r"annex|exhibit|figure|table|part|point|letter|size|block|model|series|hepatitis|war)\s\Z"
)
_INITIALS = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z]")
_SPEECH_TAG = re.compile(
    rf"[!?][\"”'](?=[ \n](?:(?:[A-Z][\w.]{{0,20}}[ \n]){{1,3}})(?:{_SPEECH_VERBS})"
    r"(?:[ \n][a-z]{1,20}){0,6}(?:[ \n][A-Z]\w{1,20})?(?:\.|,(?!\s[\"“'])))"
)
_CLITIC = re.compile(r"'(?<=[^\W_]')(?:(?<=\w[nN]')[tT]|(?i:s|d|m|ll|re|ve))\b")
_NO_APOSTROPHE = re.compile(
    r"(?<![\w'.])(?:(?:do|does|did|is|are|was|were|has|have|had|could|would|should)(?=nt\b)"
    r"|(?:that|what|there|here|he|she|who|where)(?=s\b)|(?:they|you)(?=(?:re|ve|ll|d)\b)"
    r"|(?:we|i|could|would|should)(?=ve\b)|can(?=not\b)|(?:gon|wan)(?=na\b)|got(?=ta\b)"
    r"|(?-i:[iI](?=m\b)))",
    re.IGNORECASE,
)
_LETTERS = re.compile(r"\w+")
_UNIT = re.compile(r"[£€¥₹₽₩¢](?:(?=0)|(?<=0.))|%(?<=0%)(?!\w)")
_ITALICS = re.compile(r"_(?:(?<![\w_]_)(?=[^\W_])|(?<=[^\s_]_)(?![\w_]))")
_UNDERSCORE = re.compile(r"_(?<=[a-z]_)(?=[a-z])")
_QUOTED = re.compile(r"'(?<=[\s(\[]')(?=\w)(?:[^'\f]|(?<=\w)'(?=\w)){1,150}(?<=\S)'(?!\w)")


def apply_english_rules(draft: Draft) -> None:
    text = draft.text
    for mark in (*_UNIT.finditer(text), *_ITALICS.finditer(text)):
        draft.token(*mark.span())
    for joint in _UNDERSCORE.finditer(text):
        draft.join(joint.start() - 1, joint.end() + 1)
    for quoted in _QUOTED.finditer(text):
        draft.token(quoted.start(), quoted.start() + 1)
        draft.token(quoted.end() - 1, quoted.end())
    for clitic in _CLITIC.finditer(text):
        start = clitic.start() - (clitic[0].lower() == "'t")
        if clitic[0] != "'s" or text[start - 1] != "0":  # "the 1990's" is one word
            draft.cut_word(start)
            draft.join(start, clitic.end())
    for host in _NO_APOSTROPHE.finditer(text):
        draft.join(host.start(), _LETTERS.match(text, host.end()).end())  # type: ignore[union-attr]
        draft.cut_word(host.end())
    for stop in _FULL_STOP.finditer(text):
        before = _WORD_BEFORE.search(text, max(0, stop.start() - _LONGEST_WORD), stop.start())
        if before:
            _read_full_stop(draft, before, stop)
    for tag in _SPEECH_TAG.finditer(text):
        draft.continue_sentence(*tag.span())


def _read_full_stop(draft: Draft, before: re.Match[str], stop: re.Match[str]) -> None:
    word, (gap, following, next_stop) = before[0], stop.groups()
    start, end = before.start(), stop.end()
    is_last = gap.startswith("\f")
    starts_sentence = following in _STARTERS and not (len(following) == 1 and next_stop)
    is_letter = len(word) == 1 and word.isupper()
    is_label = is_letter and _LABEL.search(draft.text, max(0, start - _LONGEST_WORD), start)
    if is_label and not next_stop and (is_last or (gap and following[:1].isupper())):
        _end_sentence(draft, end)
    elif is_last or not following:
        return
    elif not gap:  # a missing space, unless this is a name such as "Node.js" or "System.Text"
        if word.islower() and len(word) > 1 and starts_sentence and not next_stop:
            _end_sentence(draft, end)
    elif word in _TITLES or (word.lower() in _BEFORE_NUMBERS and following[0] == "0"):
        _keep_abbreviation(draft, start, end)
    elif word in _ABBREVIATIONS or is_letter or _INITIALS.fullmatch(word):
        if starts_sentence:
            _end_sentence(draft, end)
        elif word not in ("etc", "a.m", "p.m", "I") or not following[0].isupper():
            _keep_abbreviation(draft, start, end)
        elif word == "I":
            _end_sentence(draft, end)
    elif following[0].isupper() and (starts_sentence or (word.islower() and len(word) > 1)):
        _end_sentence(draft, end)


def _keep_abbreviation(draft: Draft, start: int, end: int) -> None:
    draft.token(start, end)
    draft.continue_sentence(start, end)


def _end_sentence(draft: Draft, end: int) -> None:
    draft.token(end - 1, end)
    draft.end_sentence(end)
