"""Sentences from passages of running text."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from hbparse.batching import collector_paused
from hbparse.conll.document import SourceDocument, line_breaks
from hbparse.conll.sentence import Sentence, placeholder
from hbparse.text.boundaries import RUN_ON, RUN_ON_LINE, text_boundaries
from hbparse.text.characters import (
    LINE,
    PARAGRAPH,
    SPACE,
    WRAP,
    Characters,
    forms_between,
    read_characters,
)
from hbparse.text.hyphens import Dehyphenator
from hbparse.text.markup_places import place_in_markup
from hbparse.text.passages import Passage, passages_in
from hbparse.text.rows import UNNUMBERED, TokenTable
from hbparse.text.text_options import TextOptions
from hbparse.text.text_splitter import TextSplitter
from hbparse.text.whole_words import mark_whole
from hbparse.text.wraps import with_wraps_settled

SPLIT_CHARACTERS = 1 << 16  # that are best split together
_BETWEEN = "\n\n"


def document_passages(document: SourceDocument, options: TextOptions) -> Iterator[Passage]:
    """Of a document that holds its text. With markup, they are of its prose."""
    if (prose := document.prose) is None:
        return passages_in(document, document.text or "")
    return passages_in(document, with_wraps_settled(prose, options), prose.whole_words)


@collector_paused()
def split_passages(
    splitter: TextSplitter, passages: Sequence[Passage], options: TextOptions
) -> list[Sentence]:
    """Their `sent_id`s are `UNNUMBERED`. A passage that ends its document, but has no words, gives
    a sentence without any."""
    found: list[list[Sentence]] = [[] for _ in passages]
    for owner, sentence in _sentences(splitter, passages, options):
        found[owner].append(sentence)
    for passage, own in zip(passages, found, strict=True):
        if passage.document.prose:
            place_in_markup(own, passage.document, options.offsets)
        if passage.ends_document:
            own += [] if own else [placeholder(passage.document)]
            own[-1].ends_document = True
    return [sentence for own in found for sentence in own]


def numbered(sentence: Sentence, numbers: Iterator[int]) -> Sentence:
    """In place, if its `sent_id` is still open."""
    for index, line in enumerate(sentence.lines[:3]):
        if line == f"# sent_id = {UNNUMBERED}":
            sentence.lines[index] = f"# sent_id = {next(numbers)}"
    return sentence


def _sentences(
    splitter: TextSplitter, passages: Sequence[Passage], options: TextOptions
) -> Iterator[tuple[int, Sentence]]:
    """Each with the index of its passage. They are split end to end, with a blank line between."""
    origins = [*accumulate((len(passage.text) + len(_BETWEEN) for passage in passages), initial=0)]
    characters = _characters(splitter, passages, origins, options)
    if not len(characters):
        return
    ends_paragraph = characters.gaps == PARAGRAPH
    _reread_line_breaks(characters, options.line_breaks)
    run_on = RUN_ON_LINE if options.line_breaks == "only" else RUN_ON
    logits = splitter.logits(characters, options)
    found = text_boundaries(characters, logits, splitter.settings, run_on)
    has_ranges = options.ranges or splitter.language.writes_ranges
    edges = np.append(0, np.flatnonzero(found.tokens if has_ranges else found.words) + 1)
    forms, lasts = forms_between(characters, edges), edges[1:] - 1
    starts, gaps = characters.starts[edges[:-1]], characters.gaps[lasts]
    owners, places = np.searchsorted(origins, starts, "right") - 1, None
    if options.offsets or any(passage.document.prose for passage in passages):
        shifts = (np.array([passage.start for passage in passages]) - origins[:-1])[owners]
        spans = (starts + shifts).tolist(), (characters.ends[lasts] + shifts).tolist()
        places = list(zip(*spans, strict=True))
    tables = {False: TokenTable(forms, (gaps >= SPACE).tolist(), places)}
    tables[True] = tables[False]
    if places and not options.offsets:
        tables[False] = TokenTable(forms, (gaps >= SPACE).tolist())
    if has_ranges:
        words = splitter.multiword_tokens.words(characters, found, edges, forms)
        tables[False].words = tables[True].words = words
    cuts = np.append(0, np.flatnonzero(found.sentences[lasts]) + 1)
    firsts, are_last = cuts[:-1], ends_paragraph[lasts[cuts[1:] - 1]]
    columns = firsts, cuts[1:], starts[firsts], owners[firsts], are_last
    last_owner, line, counted, starts_paragraph = -1, 0, 0, True
    for low, high, start, owner, is_last in zip(*(c.tolist() for c in columns), strict=True):
        passage, document = passages[owner], passages[owner].document
        if owner != last_owner:
            last_owner, line, counted = owner, passage.lines_before, 0
            starts_paragraph = passage.starts_paragraph
        line += line_breaks(passage.text[counted : (counted := start - origins[owner])])
        lines = tables[document.prose is not None].lines(low, high, UNNUMBERED)
        if starts_paragraph:
            lines.insert(0, "# newpar")
        starts_paragraph = is_last
        number = document.line + (0 if document.fields else line)
        yield owner, Sentence(lines, document.source, number, is_plain_text=True, document=document)


def _characters(
    splitter: TextSplitter, passages: Sequence[Passage], origins: list[int], options: TextOptions
) -> Characters:
    characters = read_characters("".join(passage.text + _BETWEEN for passage in passages))
    whole_words = [
        (origin + low, origin + high)
        for passage, origin in zip(passages, origins, strict=False)
        for low, high in passage.whole_words
        if low < high
    ]
    if whole_words:
        mark_whole(characters, np.array(whole_words))
    if not options.dehyphenate:
        return characters

    def context(offset: int) -> str:
        owner = bisect_right(origins, offset) - 1
        return passages[owner].context(offset - origins[owner])

    own_words = options.exceptions.words if options.exceptions else ()
    hyphens = Dehyphenator(splitter.known, splitter.language.lists, own_words, context)
    return hyphens.rejoined(characters)


def _reread_line_breaks(characters: Characters, meaning: str) -> None:
    """In place. A line that ends a sentence is split as a paragraph would be."""
    gaps = characters.gaps
    if meaning == "space":
        gaps[gaps == LINE] = SPACE
    elif meaning != "auto":
        gaps[((gaps == LINE) | (gaps == WRAP)) & ~characters.joined] = PARAGRAPH
