"""The openings of a CoNLL file's documents, which tell their sentences' languages."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from hbparse.io.conll.document import Opening
from hbparse.io.conll.layout import CONLL_U, FORM, HEADER_KEY, named_layout
from hbparse.io.conll.sentence import Sentence
from hbparse.io.formats.conll_parts import ConllBlock
from hbparse.io.formats.input_file import Reading

if TYPE_CHECKING:
    from hbparse.io.conll.batch import Batch

Openings = Iterable[tuple[slice, Opening]]  # each for a run of some sentences
_TEXT_COMMENT = re.compile(r"# text = (.*)")
_HEADER = re.compile(rf"#\s*{re.escape(HEADER_KEY)}\s*=(.*)")
_SENTENCE = re.compile(r"^(?:[^\S\n]*+\S.*\n?)+", re.MULTILINE)


class OpenedBlock(NamedTuple):
    """The documents that lie wholly in the block have their openings made when they are needed."""

    block: ConllBlock
    first: Opening  # of the document that is open where it starts
    last: Opening  # and where it ends

    def openings(self, sentences: Sequence[Sentence]) -> Openings:
        """For any of its sentences, which are in order."""
        pieces, line = [*self.block.documents()], attrgetter("line_number")
        starts = [bisect_left(sentences, piece.first_line, key=line) for _, piece in pieces]
        for (is_new, piece), (start, end) in zip(pieces, pairwise([*starts, None]), strict=True):
            if sentences[start:end]:
                opening = self.last if end is None else self._own(piece) if is_new else self.first
                yield slice(start, end), opening

    def _own(self, document: ConllBlock) -> Opening:
        (opening := Opening(outer=self.last.outer)).add_each(_texts(document))
        opening.end()
        return opening


def with_openings(blocks: Iterable[ConllBlock]) -> Iterator[OpenedBlock]:
    of_file = Opening()
    last = Opening(outer=of_file)
    for whole in blocks:
        for block in [whole] if of_file.has_ended else _cut_while_open(whole, of_file):
            first, pieces = last, [*block.documents(only_outer=True)]
            of_file.add_each(_texts(block))
            if not pieces[0][0]:
                first.add_each(_texts(pieces[0][1]))
            if pieces[-1][0]:
                first.end()
                (last := Opening(outer=of_file)).add_each(_texts(pieces[-1][1]))
            yield OpenedBlock(block, first, last)


def _cut_while_open(block: ConllBlock, opening: Opening) -> Iterator[ConllBlock]:
    """Until the file's opening is whole, each document is a block, so that it can wait alone."""
    start = 0
    for _, piece in block.documents():
        if opening.has_ended:
            yield piece._replace(text=block.text[start:])
            return
        yield piece
        start += len(piece.text)


def tell_languages(batch: "Batch", openings: Openings, reading: Reading) -> None:
    pipeline, _, options = reading
    if not pipeline.finds_language(options):
        pipeline.with_languages(batch, options)
        return
    wordless = replace(batch, columns={})  # which is quicker to cut
    for run, opening in openings:
        pipeline.with_languages(wordless[run], options, opening)


def _texts(block: ConllBlock) -> Iterator[str]:
    """Of its sentences, without reading them."""
    layout = block.layout or CONLL_U
    for sentence in _SENTENCE.finditer(block.text):
        if header := _HEADER.search(sentence[0]):
            with suppress(ValueError):  # the reader will say what is wrong with it
                layout = named_layout(header[1])
        comment, forms = _TEXT_COMMENT.search(sentence[0]), _cell(layout.indices.index(FORM))
        yield comment[1] if comment else " ".join(forms.findall(sentence[0]))


@cache
def _cell(before: int) -> re.Pattern[str]:
    return re.compile(rf"^(?!#)(?:[^\t\n]*+\t){{{before}}}([^\t\n]*)", re.MULTILINE)
