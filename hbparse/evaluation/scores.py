"""Attachment scores of one file against another."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from hbparse.conll.sentence import DEPREL, FORM, UPOS, XPOS, Sentence, Word, is_blank
from hbparse.conll.treebank import gold_heads

# Universal Dependencies', the Chinese Treebank's, and the five Penn tags that papers leave out.
_PUNCTUATION_TAGS = {"PUNCT", "PU", "``", "''", ":", ",", "."}


@dataclass(frozen=True)
class LabelScore:
    """An arc counts as correct if its head and its label are."""

    gold: int
    system: int
    correct: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Scores:
    """Percentages, and the gold file's counts. For differently tokenised files, `uas`, `las` and
    `upos` are F1 scores over aligned words, and there is no `exact_match` or `labels`."""

    uas: float
    las: float
    upos: float
    words: int
    sentences: int
    exact_match: float | None = None
    words_f1: float = 100.0
    sentences_f1: float = 100.0
    labels: dict[str, LabelScore] = field(default_factory=dict)


def base_label(label: str) -> str:
    return label.partition(":")[0]


def is_punctuation(word: Word) -> bool:
    tag = word[XPOS] if is_blank(word[UPOS]) else word[UPOS]
    if is_blank(tag):
        return all(unicodedata.category(character)[0] == "P" for character in word[FORM])
    return tag in _PUNCTUATION_TAGS


def same_words(gold: Iterable[Sentence], system: Iterable[Sentence]) -> bool:
    return all(
        a is not None and b is not None and a.column(FORM) == b.column(FORM)
        for a, b in zip_longest(gold, system)
    )


def score_sentences(
    gold: list[Sentence], system: list[Sentence], punctuation: bool, full_labels: bool
) -> Scores:
    """For sentences with the same words."""
    heads = tags = exact = 0
    in_gold, in_system, correct = Counter[str](), Counter[str](), Counter[str]()
    for truth, guess in zip(gold, system, strict=True):
        flawless = True
        for true_word, word, right_head in _word_pairs(truth, guess):
            if punctuation or not is_punctuation(true_word):
                true_label, label = true_word[DEPREL], word[DEPREL]
                if not full_labels:
                    true_label, label = base_label(true_label), base_label(label)
                right_arc = right_head and true_label == label
                heads += right_head
                tags += true_word[UPOS] == word[UPOS]
                in_gold[true_label] += 1
                in_system[label] += 1
                correct[label] += right_arc
                flawless &= right_arc
        exact += flawless
    words = in_gold.total()
    return Scores(
        uas=_percent(heads, words),
        las=_percent(correct.total(), words),
        upos=_percent(tags, words),
        words=words,
        sentences=len(gold),
        exact_match=_percent(exact, len(gold)),
        labels={
            label: _label_score(in_gold[label], in_system[label], correct[label])
            for label in sorted(in_gold | in_system)
        },
    )


def _word_pairs(gold: Sentence, system: Sentence) -> Iterator[tuple[Word, Word, bool]]:
    right = [a == b for a, b in zip(gold_heads(gold), gold_heads(system), strict=True)]
    return zip(gold.words, system.words, right, strict=True)


def _label_score(gold: int, system: int, correct: int) -> LabelScore:
    precision, recall = _percent(correct, system), _percent(correct, gold)
    return LabelScore(
        gold, system, correct, precision, recall, _percent(2 * correct, gold + system)
    )


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0
