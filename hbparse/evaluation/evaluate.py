"""Scoring one CoNLL file against another."""

from hbparse.corpus.conll import read_conll
from hbparse.corpus.sentence import Sentence
from hbparse.errors import HbparseError
from hbparse.evaluation.aligned import aligned_scores, require_same_text
from hbparse.evaluation.scores import Scores, same_words, score_sentences
from hbparse.files import STANDARD_STREAM, StrPath, source_name


def evaluate(
    gold: StrPath,
    system: StrPath,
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
    if same_words(truth, guess):
        return score_sentences(truth, guess, not no_punct, full_labels)
    require_same_text(truth, guess)
    if no_punct:
        raise HbparseError("--no-punct needs files with the same words and sentences")
    return aligned_scores(truth, guess, full_labels)


def _sentences(path: StrPath, encoding: str) -> list[Sentence]:
    sentences = [sentence for sentence in read_conll(path, encoding) if sentence.words]
    if not sentences:
        raise HbparseError(f"{source_name(path)} holds no sentences")
    return sentences
