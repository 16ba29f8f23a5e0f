"""The first stage: sentences from a file or a string, of each kind that `--input` names."""

import logging
from collections.abc import Iterable, Iterator
from functools import cached_property

from hbparse.conll.blanks import filled_columns, with_file_columns
from hbparse.conll.reader import read_conll
from hbparse.conll.sentence import Sentence
from hbparse.errors import HbparseError
from hbparse.files import is_regular_file, read_pieces, source_name
from hbparse.model.file import english_splitter
from hbparse.model.model import Model
from hbparse.model.splitter import is_english
from hbparse.pipeline.chunks import Pace, chunks
from hbparse.pipeline.options import Input, TextOptions
from hbparse.text.pretokenised import as_sentence, expand_multiword_tokens, token_lines
from hbparse.text.running import PASSAGE_CHARACTERS, RunningText, paragraphs
from hbparse.text.splitter import TextSplitter

log = logging.getLogger(__name__)
_USE_TOKENS = "split the text yourself, a sentence a line, and use --input tokens"
_PLAIN, _STEADY = TextOptions(), Pace()


class SplitStage:
    def __init__(self, model: Model) -> None:
        self._model = model

    def string(self, text: str, options: TextOptions = _PLAIN) -> Iterator[Sentence]:
        starts = range(0, len(text), PASSAGE_CHARACTERS)
        return self._text((text[i : i + PASSAGE_CHARACTERS] for i in starts), "<text>", options)

    def file(
        self, given: Input, options: TextOptions = _PLAIN, pace: Pace = _STEADY
    ) -> Iterator[Sentence]:
        if given.kind == "conllu":
            return self._conll(given, options)
        pieces, source = read_pieces(given.path, given.encoding), source_name(given.path)
        if given.kind == "tokens":
            return self._tokens(pieces, given, options, pace)
        passages = chunks(paragraphs(pieces), PASSAGE_CHARACTERS, pace.ramp, len)
        return self._text(map("".join, passages), source, options)

    def _conll(self, given: Input, options: TextOptions) -> Iterator[Sentence]:
        if options != _PLAIN:
            raise HbparseError("--offsets and --ranges need --input text or --input tokens")
        sentences = read_conll(given.path, given.encoding, given.skip_invalid)
        if not self._model.targets.needs_file_columns:
            return sentences
        return with_file_columns(sentences, _columns_ahead(given))

    def _text(
        self, passages: Iterable[str], source: str, options: TextOptions
    ) -> Iterator[Sentence]:
        return RunningText(self._splitter, source, options.offsets, options.ranges).split(passages)

    def _tokens(
        self, pieces: Iterable[str], given: Input, options: TextOptions, pace: Pace
    ) -> Iterator[Sentence]:
        source, splitter = source_name(given.path), self._splitter if options.ranges else None
        lines = token_lines(pieces, source, options.offsets)
        size = pace.size if splitter else 1
        for batch in chunks(lines, size, pace.ramp, lambda line: len(line.table.forms)):
            if splitter:
                expand_multiword_tokens(batch, splitter)
            yield from (as_sentence(line, source, given.skip_invalid) for line in batch)

    @cached_property
    def _splitter(self) -> TextSplitter:
        language = self._model.language
        if self._model.splitter:
            return TextSplitter(self._model.splitter)
        if language is None:
            log.warning(
                "text is split by English rules; if this model is not English, %s", _USE_TOKENS
            )
        elif not is_english(language):
            raise HbparseError(
                f"this model has no splitter, and its language is {language!r}, not English; "
                f"train it on a treebank that has `# text` and SpaceAfter, or {_USE_TOKENS}"
            )
        return TextSplitter(english_splitter())


def _columns_ahead(given: Input) -> frozenset[int]:
    """What a file fills anywhere. A stream cannot be read twice, and is judged as it comes."""
    if not is_regular_file(given.path):
        return frozenset()
    return filled_columns(read_conll(given.path, given.encoding, skip_invalid=True))
