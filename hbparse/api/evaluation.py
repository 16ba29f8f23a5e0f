"""Scoring one CoNLL file, or list of sentences, against another."""

import os
from collections.abc import Iterable

import conllu

from hbparse.conll.reader import read_conll
from hbparse.conll.sentence import Sentence
from hbparse.conll.tokenlist import to_sentence
from hbparse.errors import HbparseError
from hbparse.evaluation.scores import Scores, score_sentences
from hbparse.files import STANDARD_STREAM, StrPath, source_name


def evaluate(
    gold: StrPath | Iterable[conllu.TokenList],
    system: StrPath | Iterable[conllu.TokenList],
    *,
    no_punct: bool = False,
    full_labels: bool = False,
    encoding: str = "utf-8",
) -> Scores:
    """By default as the official scorer: punctuation counts, and label subtypes do not.

    Files with the same text but other word or sentence boundaries are aligned first.
    """
    if gold == system == STANDARD_STREAM:
        raise HbparseError("only one of the two files can be standard input")
    truth, guess = _sentences(gold, encoding), _sentences(system, encoding)
    return score_sentences(truth, guess, no_punct, full_labels)


def _sentences(source: StrPath | Iterable[conllu.TokenList], encoding: str) -> list[Sentence]:
    if isinstance(source, str | os.PathLike):
        name, found = source_name(source), read_conll(source, encoding)
    else:
        name, found = "the input", (to_sentence(s, number) for number, s in enumerate(source, 1))
    sentences = [sentence for sentence in found if sentence.words]
    if not sentences:
        raise HbparseError(f"{name} holds no sentences")
    return sentences
