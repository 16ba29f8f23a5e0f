"""English sentence and word boundaries, from nupunkt and SoMaJo. The text itself never changes."""

import re
from bisect import bisect_right
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

_LONGEST_SPLIT_CHUNK = 500  # some of SoMaJo's patterns take quadratic time
# A word, perhaps a clitic, perhaps one mark. Inside a sentence, a full stop may abbreviate.
_ORDINARY = re.compile(r"([A-Za-z]+?)(n['’]t|['’](?:s|d|m|ll|re|ve))?([,;:!?.])?")
_FUSED = re.compile(r"(?i)cannot|(?:gon|wan)na|gotta|(?:[dw]o|ca|ai|\w*[ds])nt|i(?:m|ve)|youre")


class Chunk(NamedTuple):
    """What stands between two spaces."""

    text: str
    line: int


def sentence_lengths(chunks: list[Chunk]) -> list[int]:
    """How many chunks each sentence of a paragraph has."""
    import nupunkt

    if not chunks:
        return []
    ends = list(accumulate(len(chunk.text) + 1 for chunk in chunks))
    spans = nupunkt.sent_spans(" ".join(chunk.text for chunk in chunks))
    cuts = sorted({0, len(chunks), *(bisect_right(ends, start + 1) for start, _ in spans)})
    return [after - before for before, after in pairwise(cuts)]


def split_words(sentence: list[Chunk]) -> list[list[str]]:
    """The words of each chunk."""
    return [_split(chunk.text, chunk is sentence[-1]) for chunk in sentence]


@lru_cache(maxsize=100_000)
def _split(text: str, is_last: bool) -> list[str]:
    """SoMaJo is thorough but slow, also to load, so it sees only what is out of the ordinary."""
    if len(text) > _LONGEST_SPLIT_CHUNK:
        return [text]
    ordinary = _ORDINARY.fullmatch(text)
    if ordinary and (is_last or ordinary[3] != ".") and not _FUSED.fullmatch(ordinary[1]):
        return [part for part in ordinary.groups() if part]
    # It drops invisible characters, so take only the positions of its words.
    starts, position = {0}, 0
    for tokens in _tokenizer().tokenize_text([text]):
        for token in tokens:
            form = token.original_spelling or token.text
            if (start := text.find(form, position)) >= 0:
                starts.add(start if position else 0)
                position = start + len(form)
    return [text[start:end] for start, end in pairwise([*sorted(starts), len(text)])]


@cache
def _tokenizer() -> Any:
    from somajo import SoMaJo

    return SoMaJo("en_PTB", split_sentences=False)
