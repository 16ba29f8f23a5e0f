"""Numbers, codes, elisions, clitics and missing stops: a small treebank shows too few to learn."""

import re
from collections.abc import Iterable, Iterator

from hbparse.languages.typography import Typography
from hbparse.languages.word_lists import WordLists, Words
from hbparse.pipeline.splitting.draft import Draft

_INSIDE_NUMBER = re.compile(r"[.,:](?<=0.)(?=0)")
_ROUND_PRICE = re.compile(r",(?<=0.)[-–]{1,2}(?!\w)")
_CODE = re.compile(
    r"(?<!\w)(?=[A-Za-z]{1,20}[0_]\w*?[A-Za-z0]|[A-Z]{1,5}0)[A-Za-z][A-Za-z0_]{1,63}(?<!_)"
)
_DATE = re.compile(r"0(?<![\w/-]0)(?:000-00-00|0?/00?/0000)(?![\w/-])")
_MARK = re.compile(r"[¿¡‹›‚]|[$£€¥₽](?:(?=0)|(?<=0.))")
_ORDINAL = re.compile(r"(?<![\w.,:])(0{1,3}|[IVX]{2,5})\.(?:(?=[-–/]0)|[ \n](?=[\"„»(]?(\w+)))")
_IN_CODE, _IN_ORDINAL = re.compile(r"[0_](?<=[A-Za-z].)"), re.compile(r"\.(?<=[0IVX].)")
_BEFORE_MARK, _AFTER_MARK = 20, 100  # characters that a code or an ordinal can reach from those
_AFTER_COLON = re.compile(r":(?:(?<=[A-ZÅÄÖ0]:)|(?<=\b\w:))[a-zåäö]{1,5}(?!\w)")
_CAPITAL = "[A-ZÀ-ÞЁА-Я]"
_CAPITAL_AFTER_WORD = re.compile(rf" (?<=[\w)] )(?=({_CAPITAL}[^\W0_]{{1,15}})[ ,])")
_AMID_CAPITALS = re.compile(rf" (?<={_CAPITAL * 2} )(?=(?:{_CAPITAL} )?{_CAPITAL * 2})")
_NEXT_WORD = re.compile(r" (\w{1,16})")
_STARTER_ODDS, _OTHER_WORD_ODDS = 7.0, -2.0  # logits, chosen on dev


def apply_typography(draft: Draft, typography: Typography, lists: WordLists) -> None:
    text = draft.text
    _doubt_ends_without_a_stop(draft, typography, lists)
    _favour_starters(draft, typography, lists)
    for gap in _AMID_CAPITALS.finditer(text):  # there a capital is no sign of a new sentence
        draft.continue_sentence(gap.start() - 1, gap.start())
    for joint in _INSIDE_NUMBER.finditer(text):
        draft.join(joint.start() - 1, joint.end() + 1)
    for word in (*_around(_IN_CODE, _CODE, text), *_DATE.finditer(text)):
        draft.join(*word.span())
    for mark in _MARK.finditer(text):
        draft.token(*mark.span())
    endings = [*_find(r"(?<=0)(?:{})(?!\w)", typography.number_endings, text)]
    endings += _ROUND_PRICE.finditer(text)
    endings += _AFTER_COLON.finditer(text) if typography.inner_colons else ()
    for ending in endings:
        draft.join(ending.start() - 1, ending.end())
        draft.continue_sentence(ending.start() - 1, ending.end() - 1)
    for elided in _find(r"(?<![\w'])(?:{})(?=\s?[^\W_])", typography.elisions, text):
        draft.join(*elided.span())  # not `token`, since Italian dell' is two words
        draft.cut(elided.end())
    for clitics in _find(r"(?<=[^\W0_])(?:{})+(?![\w'-])", typography.hyphen_clitics, text):
        for clitic in _find(r"{}", typography.hyphen_clitics, clitics[0]):
            draft.token(clitics.start() + clitic.start(), clitics.start() + clitic.end())
    for word in _find(r"(?<!\w)(?:{})(?!\w)", typography.whole_words, text):
        draft.join(*word.span())
    for title in _find(r"(?<!\w)(?:{})(?!\w)", typography.whole_titles, text):
        draft.token(*title.span())
        draft.continue_sentence(*title.span())
    for ordinal in _around(_IN_ORDINAL, _ORDINAL, text) if typography.ordinal_stop else ():
        is_announced = draft.word_before(ordinal.start()).lower() in typography.before_ordinals
        following = ordinal[2] or ""
        if not (following in lists.starters if is_announced else lists.opens_sentence(following)):
            draft.token(ordinal.start(), ordinal.end(1) + 1)
            draft.continue_sentence(ordinal.start(), ordinal.end(1) + 1)


def _doubt_ends_without_a_stop(draft: Draft, typography: Typography, lists: WordLists) -> None:
    """A treebank's headings run into its text, so the network also cuts inside ordinary lines."""
    for end in draft.sentence_ends():
        last, following = draft.text[end - 1], _NEXT_WORD.match(draft.text, end)
        if not following or following[1] in lists.starters:
            continue
        if last.isalnum():
            draft.end_sentence(end, draft.sentence_odds(end - 1, end) + _OTHER_WORD_ODDS)
        elif last in ";:" and following[1][0].islower() and not typography.clause_sentences:
            draft.continue_sentence(end - 1, end)


def _favour_starters(draft: Draft, typography: Typography, lists: WordLists) -> None:
    """With no stop before it, a starter may open a sentence or only a title. The network judges."""
    for gap in _CAPITAL_AFTER_WORD.finditer(draft.text):
        is_starter, end = gap[1] in lists.starters, gap.start()
        if not is_starter or gap[1].lower() in typography.polite_words:
            continue
        before, after = draft.word_before(gap.end()), _NEXT_WORD.match(draft.text, gap.end(1))
        if after and after[1].istitle() and not typography.capital_nouns:
            continue  # as in "Jean Le Bon" and "le journal Le Monde"
        if before.lower() not in lists.connectives:
            draft.end_sentence(end, draft.sentence_odds(end - 1, end) + _STARTER_ODDS)


def _around(mark: re.Pattern[str], pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches of a pattern that is slow to search for. Each holds a mark, which is quick."""
    done = 0
    for at in map(re.Match.start, mark.finditer(text)):
        found = at >= done and pattern.search(text, max(done, at - _BEFORE_MARK), at + _AFTER_MARK)
        if found and found.start() <= at:
            done = found.end()
            yield found


def _find(template: str, words: Words, text: str) -> Iterable[re.Match[str]]:
    return re.finditer(template.format(words.pattern), text, re.IGNORECASE) if words else ()
