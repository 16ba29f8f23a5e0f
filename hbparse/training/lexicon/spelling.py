"""Learning how a treebank spells a lexicon's lemmas, and which dependents it joins to them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os.path import commonprefix
from typing import NamedTuple

from hbparse.io.conll.layout import DEPREL, FORM, LEMMA, UPOS
from hbparse.io.conll.sentence import Row, Sentence
from hbparse.network.model.conventions import Spelling
from hbparse.network.model.edit_scripts import folded
from hbparse.network.model.lexicon import Lexicon
from hbparse.pipeline.tagging.analyses import SHORTEST_FIRST_PART
from hbparse.pipeline.tagging.respelling import Respeller, is_lemma

_FEWEST_LEMMAS = 3  # that show a rule
_MARK = re.compile(r"[^\w\s'.-]|_")
_MARKED = re.compile(rf"(.+({_MARK.pattern}))(.+)")


class Pair(NamedTuple):
    listed: str  # the lexicon's lemma
    upos: str
    lemma: str  # the treebank's, for the same word


def learned_spelling(pairs: Counter[Pair], inflected: list[Pair], lexicon: Lexicon) -> Spelling:
    """`pairs` are counted in distinct words. Only `inflected` words show that a lemma is another
    word: the others may just be spelled in another way."""
    letters = _letters([*pairs])
    endings, first_parts = (
        _endings([*pairs], inflected, lexicon),
        _first_parts([*pairs], lexicon),
    )
    spelling = Spelling(letters=letters, endings=endings, first_parts=first_parts)
    marks = Counter((p.upos, marked[2]) for p in pairs if (marked := _MARKED.fullmatch(p.lemma)))
    for (upos, mark), count in marks.most_common():
        if count >= _FEWEST_LEMMAS and upos not in spelling.marks:
            own = [pair for pair in pairs if pair.upos == upos]
            tried = replace(spelling, marks=spelling.marks | {upos: mark})
            spelling = max(spelling, tried, key=lambda x: _right(own, Respeller(x, lexicon)))
    return replace(spelling, lemmas=_single_lemmas(pairs, Respeller(spelling, lexicon)))


def _right(pairs: Sequence[Pair], respeller: Respeller) -> int:
    return sum(respeller.by_rule(pair.listed, pair.upos) == pair.lemma for pair in pairs)


def _letters(pairs: Sequence[Pair]) -> dict[str, str]:
    """Those that nearly always become one other."""
    written = defaultdict[str, Counter[str]](Counter)
    for listed, _, lemma in pairs:
        if len(listed) == len(lemma):
            for old, new in sorted({*zip(listed, lemma, strict=True)}):
                written[old][new] += 1
    return {
        old: new
        for old, counts in sorted(written.items())
        for new, count in counts.items()
        if new != old and count >= max(_FEWEST_LEMMAS, 0.8 * counts.total())
    }


def _endings(pairs: Sequence[Pair], inflected: list[Pair], lexicon: Lexicon) -> dict[str, str]:
    """Those that are mostly replaced, where that makes another lemma."""
    changed = Counter[tuple[str, str, str]]()
    for listed, upos, lemma in dict.fromkeys(inflected):
        kept = len(commonprefix([listed, lemma]))  # noqa: RUF071 (not paths)
        if SHORTEST_FIRST_PART <= kept < len(listed) and is_lemma(lemma, lexicon):
            changed[listed[kept:], upos, lemma[kept:]] += 1
    endings = dict[str, str]()
    for (old, upos, new), count in changed.most_common():
        if count >= _FEWEST_LEMMAS:
            same = (p.listed for p in pairs if p.upos == upos and p.listed == p.lemma)
            kept = sum(x.endswith(old) and is_lemma(x[: -len(old)] + new, lexicon) for x in same)
            if count > 2 * kept:
                endings.setdefault(f"{old}\t{upos}", new)
    return endings


def _first_parts(pairs: Sequence[Pair], lexicon: Lexicon) -> dict[str, str]:
    """Those that are marked off more often than not, where the rest is a lemma."""
    written = defaultdict[tuple[str, str], Counter[str]](Counter)
    for listed, upos, lemma in pairs:
        marked = _MARKED.fullmatch(lemma)
        if marked and listed != lemma and listed[1:].endswith(marked[3]):
            written[listed.removesuffix(marked[3]), upos][marked[1]] += 1
    for listed, upos, lemma in pairs if written else ():
        for cut in range(1, len(listed)) if listed == lemma else ():
            if (listed[:cut], upos) in written and is_lemma(listed[cut:], lexicon):
                written[listed[:cut], upos][""] += 1
    commonest = {key: counts.most_common(1)[0] for key, counts in written.items()}
    return {"\t".join(key): new for key, (new, count) in commonest.items() if new and count > 1}


def _single_lemmas(pairs: Counter[Pair], respeller: Respeller) -> dict[str, str]:
    """It takes two words, or one where only marks differ. A lemma that the treebank uses stays."""
    used, found = {(pair.lemma, pair.upos) for pair in pairs}, dict[str, str]()
    for (listed, upos, lemma), count in pairs.most_common():
        by_rule = respeller.by_rule(listed, upos)
        is_shown = count > 1 or _MARK.sub("", lemma) == listed
        if is_shown and (by_rule, upos) not in used:
            found.setdefault(f"{listed}\t{upos}", lemma)
    return found


def learned_particles(sentences: Sequence[Sentence]) -> dict[str, str]:
    """See `Conventions.particles`."""
    uses = Counter(key for sentence in sentences for key, _, _ in keyed_arcs(sentence))
    joined = Counter((x.key, x.mark) for sentence in sentences for x in particles_in(sentence))
    return {
        key: mark
        for (key, mark), count in joined.items()
        if count >= _FEWEST_LEMMAS and count > uses[key] / 2
    }


class Particle(NamedTuple):
    key: str  # of `Conventions.particles`
    head: int  # from 0
    mark: str
    rest: str  # of its head's lemma


def particles_in(sentence: Sentence) -> Iterator[Particle]:
    """The dependents that start their head's lemma, but not its form."""
    for key, word, head in keyed_arcs(sentence):
        start, row = folded(word[FORM]), sentence.words[head]
        if row[LEMMA][:-1].startswith(start) and not folded(row[FORM]).startswith(start):
            rest = row[LEMMA].removeprefix(start)
            mark = "" if rest[0].isalnum() else rest[0]
            yield Particle(key, head, mark, rest.removeprefix(mark))


def keyed_arcs(sentence: Sentence) -> Iterator[tuple[str, Row, int]]:
    """Each has its key for `Conventions.particles`, its word, and its head from 0."""
    for word, head in zip(sentence.words, sentence.heads(), strict=True):
        if head:
            yield f"{word[DEPREL]}\t{sentence.words[head - 1][UPOS]}", word, head - 1
