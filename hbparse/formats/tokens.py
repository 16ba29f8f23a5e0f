"""Text that is already split: a sentence a line, with spaces between its tokens."""

from collections.abc import Iterator

from hbparse.batching import chunks
from hbparse.conll.sentence import Sentence
from hbparse.files import read_pieces
from hbparse.formats.input_file import InputFile, Splitting
from hbparse.text.pretokenised import token_lines


def read(file: InputFile, splitting: Splitting) -> Iterator[Sentence]:
    pieces, options = read_pieces(file.path, file.encoding), splitting.options
    lines = token_lines(pieces, file.source, options.offsets, splitting.sent_ids)
    for some in chunks(lines, *splitting.pace, lambda line: len(line.forms)):
        yield from splitting.stage.tokens(some, file.source, file.skip_invalid, options.ranges)
