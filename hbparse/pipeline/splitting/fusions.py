"""Multiword tokens whose words are not pieces of them, as French `du` is `de le`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from hbparse.network.model.edit_scripts import ScriptIndex, folded, read_script, script_between
from hbparse.network.model.spelling import normalised
from hbparse.network.model.splitter_model import Fusions

_MIN_SCRIPT_TOKENS = 2  # an edit that fits one token says nothing of others
_MIN_HOSTS, _CLITIC_SHARE = 20, 2 / 3  # of the rare tokens with that ending


def is_fused(token: str, words: Sequence[str]) -> bool:
    return len(words) > 1 and "".join(words) != token


def learn_fusions(
    tokens: Iterable[tuple[str, Sequence[str]]], listed: Mapping[str, list[str]] | None = None
) -> Fusions:
    """From every token of a treebank, with its words, and from the language's contractions."""
    readings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    plain, tokens = set(), list(tokens)
    for token, words in tokens:
        if is_fused(token, words):
            readings[_key(token)][tuple(map(folded, words))] += 1
        else:
            plain.add(_key(token))
    table = {key: list(counts.most_common(1)[0][0]) for key, counts in readings.items()}
    counts = Counter(script_between(key, "\n".join(words)) for key, words in table.items())
    scripts = [script for script, count in counts.most_common() if count >= _MIN_SCRIPT_TOKENS]
    scripts.sort(key=lambda text: -len((s := read_script(text)).cut_start + s.cut_end))
    if listed and any(table.get(key) == words for key, words in listed.items()):
        table = {key: words for key, words in listed.items() if key not in plain} | table
    return Fusions(table, sorted(table.keys() - plain), scripts, _clitics(tokens))


def _clitics(tokens: Sequence[tuple[str, Sequence[str]]]) -> dict[str, list[str]]:
    """A network that has seen a hundred examples still misses many."""
    counts = Counter(_key(token) for token, _ in tokens)
    hosts: dict[str, Counter[str]] = defaultdict(Counter)
    for token, words in tokens:
        if len(words) == 2 and "".join(words) == token and words[1].isalpha():
            hosts[_key(words[1])][_key(token)] += 1
    clitics = {}
    for ending, split in hosts.items():
        alike = [key for key in counts if key.endswith(ending)] if len(split) >= _MIN_HOSTS else []
        rare = [key in split for key in alike if counts[key] == 1]
        if rare and sum(rare) >= _CLITIC_SHARE * len(rare):
            clitics[ending] = sorted(key for key in alike if 2 * split[key] < counts[key])
    return clitics


class Expander:
    def __init__(self, fusions: Fusions) -> None:
        self._words, self._certain = fusions.words, frozenset(fusions.certain)
        self._index = ScriptIndex(fusions.scripts)
        self._clitics = {ending: frozenset(whole) for ending, whole in fusions.clitics.items()}

    def with_clitics(self, tokens: Sequence[str]) -> dict[int, list[str]]:
        """By its number, the two words of each token that ends in one."""
        return {
            index: [token[: -len(ending)], token[-len(ending) :]]
            for ending, whole in self._clitics.items()
            for index, token in enumerate(tokens)
            if token[1:].lower().endswith(ending) and _key(token) not in whole
        }

    def certain(self, tokens: Sequence[str]) -> set[str]:
        """Those that are fused whatever the network says."""
        return {t for t in set(tokens) if _key(t) in self._certain} if self._certain else set()

    def lists(self, token: str) -> bool:
        return _key(token) in self._words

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
