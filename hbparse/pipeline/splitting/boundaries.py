"""Deciding where words, tokens and sentences end, from the network's answers and the rules."""

from dataclasses import dataclass

import numpy as np

from hbparse.arrays import Bools, Float32s, Int64s
from hbparse.network.model.splitter_model import (
    ENDS_SENTENCE,
    ENDS_TOKEN,
    ENDS_WORD,
    IS_FUSED,
    SplitterSettings,
)
from hbparse.pipeline.splitting.alphabet import CLASS
from hbparse.pipeline.splitting.characters import (
    PARAGRAPH,
    SPACE,
    WRAP,
    Characters,
    ends_word_at_wrap,
)

_LONGEST_TOKEN = 2_100  # characters; URLs reach about 2,000
RUN_ON = 300  # words with no end of a sentence among them
RUN_ON_LINE = 2_000  # where each line is a sentence; under the limit even with fused tokens
_SHORTEST_PART, _LONGEST_PART = 5, 80  # words, of the parts that a run-on is cut into


@dataclass
class Boundaries:
    """For each character, whether it is the last of each of these."""

    words: Bools
    tokens: Bools
    fused_tokens: Bools
    sentences: Bools


def text_boundaries(
    characters: Characters, logits: Float32s, settings: SplitterSettings, run_on: int
) -> Boundaries:
    gaps = characters.gaps
    is_apart = (gaps >= SPACE) | ((gaps == WRAP) & ends_word_at_wrap(characters))
    words = (logits[:, ENDS_WORD] > 0) | (is_apart & ~_may_join(characters, settings))
    words &= ~characters.joined
    tokens = words & ((logits[:, ENDS_TOKEN] > 0) | is_apart)
    _cut_long_tokens(tokens)
    words |= tokens
    sentences = tokens & ((logits[:, ENDS_SENTENCE] > 0) | (gaps == PARAGRAPH))
    odds = np.where(tokens, logits[:, ENDS_SENTENCE], -np.inf)
    _cut_run_ons(sentences, np.flatnonzero(words), odds, run_on)
    tokens |= sentences
    return Boundaries(words, tokens, tokens & (logits[:, IS_FUSED] > 0), sentences)


def given_boundaries(characters: Characters, logits: Float32s, token_ends: Int64s) -> Boundaries:
    """For text that is already split into tokens, a sentence a paragraph."""
    tokens = np.zeros(len(characters), np.bool_)
    tokens[token_ends] = True
    words = tokens | ((logits[:, ENDS_WORD] > 0) & (logits[:, ENDS_TOKEN] < 0))
    return Boundaries(
        words, tokens, tokens & (logits[:, IS_FUSED] > 0), characters.gaps == PARAGRAPH
    )


def _may_join(characters: Characters, settings: SplitterSettings) -> Bools:
    """The gaps that can lie inside a word."""
    is_space: Bools = (characters.gaps >= SPACE) & (characters.gaps < PARAGRAPH)
    if settings.spaces_in_words:
        return is_space
    digits = (characters.entries["kind"] == CLASS["digit"]) & settings.spaces_in_numbers
    between_digits: Bools = is_space & digits & np.append(digits[1:], False)
    return between_digits


def _cut_long_tokens(tokens: Bools) -> None:
    edges = np.concatenate([[-1], np.flatnonzero(tokens), [len(tokens)]])
    for index in np.flatnonzero(np.diff(edges) > _LONGEST_TOKEN):
        tokens[edges[index] + _LONGEST_TOKEN : edges[index + 1] : _LONGEST_TOKEN] = True


def _cut_run_ons(sentences: Bools, word_ends: Int64s, odds: Float32s, run_on: int) -> None:
    """Part by part, each at its likeliest end."""
    edges = np.concatenate([[0], np.flatnonzero(sentences[word_ends]) + 1, [len(word_ends)]])
    for index in np.flatnonzero(np.diff(edges) > run_on):
        start, end = edges[index : index + 2]
        while end - start > _LONGEST_PART:
            places = word_ends[start + _SHORTEST_PART - 1 : start + _LONGEST_PART]
            best = len(places) - 1 - odds[places[::-1]].argmax()  # a tie goes to the longest
            sentences[places[best]] = True
            start += _SHORTEST_PART + best
