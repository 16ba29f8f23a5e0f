"""Scoring one file, or list of sentences, against another."""

import os
from itertools import groupby

from hbparse.api.arguments import Sentences, all_rows
from hbparse.api.reading import read_parsed
from hbparse.errors import HbparseError
from hbparse.evaluation.scores import Scores, score_sentences
from hbparse.io.conll.batch import Batch
from hbparse.io.conll.column_reader import ScannedText
from hbparse.io.conll.sentence import Sentence
from hbparse.io.files import STANDARD_STREAM, StrPath, checked_path
from hbparse.io.formats.input_file import InputFile


def evaluate(
    gold: StrPath | Sentences,
    system: StrPath | Sentences,
    *,
    no_punct: bool = False,
    full_labels: bool = False,
    encoding: str = "utf-8",
) -> Scores:
    """By default as the official scorer: punctuation counts, and label subtypes do not.

    Files with the same text but other word or sentence boundaries are aligned first.
    """
    if all(isinstance(given, str) and given == STANDARD_STREAM for given in (gold, system)):
        raise HbparseError("only one of the two files can be standard input")
    truth, guess = _sentences(gold, encoding), _sentences(system, encoding)
    return score_sentences(truth, guess, no_punct, full_labels)


def _sentences(source: StrPath | Sentences, encoding: str) -> Batch:
    if isinstance(source, str | os.PathLike):
        file = InputFile(checked_path(source, "evaluate"), encoding)
        name, found = file.source, _whole(file)
    else:
        name, found = "the input", Batch.of(all_rows(source, "evaluate"))
    if not found.word_count:
        raise HbparseError(f"{name} holds no sentences")
    return found.take(found.lengths.nonzero()[0])


def _whole(file: InputFile) -> Batch:
    batches: list[Batch] = []
    for _, group in groupby(read_parsed(file), type):
        found = [*group]
        batches += [each.batch() for each in found if isinstance(each, ScannedText)]
        batches.append(Batch.of([each for each in found if isinstance(each, Sentence)]))
    return Batch.joined(batches)
