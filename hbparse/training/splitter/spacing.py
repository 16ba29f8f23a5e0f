"""A treebank's sentences as they were written: tokens, and the spaces between them."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from hbparse.io.conll.layout import FORM
from hbparse.io.conll.normal_form import composed
from hbparse.io.conll.sentence import Sentence, gap_after
from hbparse.pipeline.splitting.alphabet import code_points, entries

_NEVER_APART = frozenset(".,。，।،")
_QUOTES = frozenset("\"'")
_LEANS_LEFT = regex.compile(r"[\p{Terminal_Punctuation}\p{Pe}\p{Pf}…%]+|['’]\p{L}{1,3}")
_LEANS_RIGHT = regex.compile(r"[\p{Ps}\p{Pi}¿¡]|\p{L}+['’]")


class Written(NamedTuple):
    form: str
    gap: str = " "  # after it
    words: tuple[str, ...] = ()  # of a multiword token


class WrittenSentence(NamedTuple):
    tokens: list[Written]
    starts_paragraph: bool


def written(sentence: Sentence) -> WrittenSentence:
    """`# text` decides where it agrees with the forms; SpaceAfter does elsewhere."""
    tokens = [
        Written(
            composed(token.row[FORM]),
            gap_after(token.row),
            tuple(composed(word[FORM]) for word in token.words) if len(token.words) > 1 else (),
        )
        for token in sentence.tokens()
    ]
    text = composed(sentence.comment("text") or "")
    return WrittenSentence(_spaced_as(text, tokens) or tokens, sentence.starts_paragraph)


def _spaced_as(text: str, tokens: list[Written]) -> list[Written] | None:
    text, spaced, at = " ".join(text.split()), [], 0
    for token in tokens:
        if not text.startswith(token.form, at):
            return None
        at += len(token.form)
        gap = token.gap if at == len(text) else " " * (text[at] == " ")
        spaced.append(token._replace(gap=gap))
        at += len(gap)
    return spaced


def has_spacing(sentences: Sequence[Sentence]) -> bool:
    """Without SpaceAfter=No, nothing but `# text` says that the spaces between words were there."""
    has_text = all(sentence.comment("text") for sentence in sentences)
    return has_text or any(not t.gap for sentence in sentences for t in written(sentence).tokens)


def as_typed(sentences: Sequence[Sentence]) -> list[WrittenSentence]:
    """A file that sets its punctuation apart, as few writers do, has it put back."""
    found = []
    for _, of_file in groupby(sentences, lambda sentence: sentence.source):
        own = list(map(written, of_file))
        gaps = [a.gap for s in own for a, b in pairwise(s.tokens) if b.form in _NEVER_APART]
        is_apart = sum(map(bool, gaps)) > len(gaps) / 2
        found += [s._replace(tokens=_closed_up(s.tokens)) for s in own] if is_apart else own
    return found


def _closed_up(tokens: list[Written]) -> list[Written]:
    sides, quoted = [], set[str]()  # whether each token leans on the one before, and the next
    for number, (form, _, _) in enumerate(tokens, 1):
        if form in _QUOTES:  # a lone one may end a quotation that an earlier sentence began
            opens = form not in quoted and not all(map(_is_closing, tokens[number:]))
            quoted ^= {form}
            sides.append((not opens, opens))
        else:
            sides.append((bool(_LEANS_LEFT.fullmatch(form)), bool(_LEANS_RIGHT.fullmatch(form))))
    closed = []
    for (token, following), (own, next_) in zip(pairwise(tokens), pairwise(sides), strict=True):
        is_unspaced = entries(code_points(token.form[-1] + following.form[0]))["unspaced"].all()
        closed.append(token._replace(gap="") if own[1] or next_[0] or is_unspaced else token)
    return [*closed, tokens[-1]]


def _is_closing(token: Written) -> bool:
    return bool(_LEANS_LEFT.fullmatch(token.form))


def with_whole_tokens(sentence: WrittenSentence) -> WrittenSentence:
    return sentence._replace(tokens=[token._replace(words=()) for token in sentence.tokens])


def running_text(sentences: Sequence[WrittenSentence]) -> str:
    parts = []
    for sentence in sentences:
        parts.append("\n\n" * sentence.starts_paragraph)
        parts += (token.form + token.gap for token in sentence.tokens)
    return "".join(parts).strip() + "\n"
