"""Multiword tokens whose words are not pieces of them, as French `du` is `de le`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from hbparse.model.edit_scripts import ScriptIndex, folded, read_script, script_between
from hbparse.model.spelling import normalised
from hbparse.model.splitter import Fusions

_MIN_SCRIPT_TOKENS = 2  # an edit that fits one token says nothing of others


def is_fused(token: str, words: Sequence[str]) -> bool:
    return len(words) > 1 and "".join(words) != token


def learn_fusions(tokens: Iterable[tuple[str, Sequence[str]]]) -> Fusions:
    """From every token of a treebank, with its words."""
    readings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    plain = set()
    for token, words in tokens:
        if is_fused(token, words):
            readings[_key(token)][tuple(map(folded, words))] += 1
        else:
            plain.add(_key(token))
    table = {key: list(counts.most_common(1)[0][0]) for key, counts in readings.items()}
    counts = Counter(script_between(key, "\n".join(words)) for key, words in table.items())
    scripts = [script for script, count in counts.most_common() if count >= _MIN_SCRIPT_TOKENS]
    scripts.sort(key=lambda text: -len((s := read_script(text)).cut_start + s.cut_end))
    return Fusions(table, sorted(table.keys() - plain), scripts)


class Expander:
    def __init__(self, fusions: Fusions) -> None:
        self._words, self._certain = fusions.words, frozenset(fusions.certain)
        self._index = ScriptIndex(fusions.scripts)

    def certain(self, tokens: Sequence[str]) -> set[str]:
        """Those that are fused whatever the network says."""
        return {t for t in set(tokens) if _key(t) in self._certain} if self._certain else set()

    def words(self, token: str) -> list[str] | None:
        key = _key(token)
        words = self._words.get(key)
        if words is None and (fitting := self._index.fitting(key)):
            words = self._index.scripts[min(fitting)].apply(key).split("\n")
        if not words or len(words) < 2 or not all(words):
            return None
        if len(token) > 1 and token.isupper():
            return [word.upper() for word in words]
        first = words[0][0].upper() + words[0][1:] if token[0].isupper() else words[0]
        return [first, *words[1:]]


def _key(token: str) -> str:
    return folded(normalised(token))
