"""Sentences with names, read for training. They keep only their words and their notes of names."""

import logging
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, groupby

import numpy as np

from hbparse.arrays import Int64s
from hbparse.errors import HbparseError
from hbparse.io.conll.batch import Batch
from hbparse.io.conll.document import Opening
from hbparse.io.conll.layout import BLANK, FORM, MISC
from hbparse.io.conll.name_columns import Names, names_in, with_names
from hbparse.io.conll.reader import read_conll
from hbparse.io.conll.sentence import Sentence
from hbparse.io.conll.string_column import StringColumn
from hbparse.io.conll.treebank import Treebank, treebank_name
from hbparse.languages.table import language_named
from hbparse.pipeline.batching import chunks
from hbparse.pipeline.language_models import LanguageModels
from hbparse.pipeline.model_stages import ModelStages
from hbparse.training.names.splitting import split_again
from hbparse.training.training_options import RunOptions
from hbparse.training.treebank_folders import file_name, language_of

log = logging.getLogger(__name__)
_HELD_OUT_EVERY, _MOST_HELD_OUT = 10, 500  # sentences of each file


@dataclass
class NamedText:
    """One file's sentences, with the stages of their language."""

    file: str
    stages: ModelStages
    batch: Batch


@dataclass
class Corpus:
    gold: list[NamedText] = field(default_factory=list)
    silver: list[NamedText] = field(default_factory=list)
    dev: list[NamedText] = field(default_factory=list)

    def hold_out_dev(self) -> None:
        """From the gold files, or else from the silver ones."""
        for text in self.gold or self.silver:
            everything = np.arange(len(text.batch))
            step = max(_HELD_OUT_EVERY, len(everything) // _MOST_HELD_OUT)
            held_out = replace(text, batch=text.batch.take(everything[step - 1 :: step]))
            rest = replace(text, batch=text.batch.take(everything[everything % step < step - 1]))
            kinds = [set(names_in(each.batch).types.tolist()) for each in (held_out, rest)]
            if kinds[0] and kinds[0] <= kinds[1]:
                self.dev.append(held_out)
                text.batch = rest.batch

    @property
    def types(self) -> list[str]:
        """Of the names that are to be learned."""
        found = (names_in(text.batch).types.tolist() for text in self.gold + self.silver)
        return sorted(set(chain.from_iterable(found)))

    @property
    def checksum(self) -> int:
        checksum = 0
        for text in self.gold + self.silver + self.dev:
            for column in text.batch.columns.values():
                checksum = zlib.crc32("\t".join(column.tolist()).encode(), checksum)
            checksum = zlib.crc32(text.batch.bounds.tobytes(), checksum)
        return checksum


def words_in(texts: Iterable[NamedText]) -> int:
    return sum(text.batch.word_count for text in texts)


def sentences_of(source: Treebank, options: RunOptions) -> Iterator[Sentence]:
    given = (
        source
        if isinstance(source, list)
        else read_conll(source, options.encoding, options.skip_invalid)
    )
    skipped = 0
    for sentence in given:
        if sentence.problem and not options.skip_invalid:
            raise HbparseError(sentence.problem)
        skipped += bool(sentence.problem)
        if sentence.words and not sentence.problem:
            yield sentence
    if skipped:
        log.warning("skipped %d invalid sentence(s) in %s", skipped, treebank_name(source))


def texts_of(
    models: LanguageModels,
    sentences: Iterable[Sentence],
    language: str | None,
    splits_again: bool = False,
) -> list[NamedText]:
    """A text for each file. With `splits_again`, its words become those of the model's splitter."""
    texts = []
    for (source, known), own in groupby(sentences, lambda each: (each.source, each.language)):
        batches = map(Batch.of, chunks(own))
        first, code = next(batches), language and models.code(language)
        if models.are_several and not (code := code or known or language_of([source])):
            code = models.chooser.of_opening(Opening.of(sentence.text for sentence in first))
            log.info("reading %s as %s", source, language_named(code).name)
        stages, every = models.stages(code), chain([first], batches)
        # A model that reads tags is given its words, and never splits text.
        splits = splits_again and stages.split.takes_text and not stages.tag_column
        bare = [_bare(split_again(stages.split, batch) if splits else batch) for batch in every]
        texts.append(NamedText(file_name(source), stages, Batch.joined(bare)))
    return texts


def _bare(batch: Batch) -> Batch:
    return named_batch(batch.column(FORM), batch.bounds, names_in(batch))


def named_batch(forms: StringColumn, bounds: Int64s, names: Names) -> Batch:
    notes = with_names(StringColumn.repeated(BLANK, len(forms)), names)
    headers = [Sentence([]) for _ in range(len(bounds) - 1)]
    return Batch(headers, bounds, {FORM: forms, MISC: notes}, [()] * len(headers))
