"""Pronouns that hang on a verb by hyphens, in one token with it, as in Portuguese `deu-lhe`.

In the future and the conditional they stand before the verb's ending: `far-se-á` is `fará se`.
"""

import re
from collections.abc import Sequence

from hbparse.languages.typography import Typography
from hbparse.network.model.splitter_model import Fusions
from hbparse.pipeline.splitting.draft import Draft

_LOST_R = re.compile(r"[áêíiô]-l[oa]s?\b", re.IGNORECASE)  # `levar` and `o` make `levá-lo`
_UNSTRESSED = str.maketrans("áêíôÁÊÍÔ", "aeioAEIO")


class HyphenatedEnclitics:
    def __init__(self, typography: Typography, fusions: Fusions) -> None:
        clitics, endings = typography.hyphenated_enclitics.pattern, typography.late_endings.pattern
        self._pattern = re.compile(
            rf"\b([^\W\d_]{{2,30}})((?:-(?:{clitics})){{1,2}})(?:-({endings}))?(?!-?\w)",
            re.IGNORECASE,
        )
        # Treebanks differ in whether they give the verb its `r` back.
        hosts = [words[0] for token, words in fusions.words.items() if _LOST_R.search(token)]
        self._restores_r = 2 * sum(host.endswith("r") for host in hosts) > len(hosts)

    def join(self, draft: Draft) -> None:
        for found in filter(_is_cased_as_a_verb, self._pattern.finditer(draft.text)):
            draft.join(*found.span())

    def words(self, tokens: Sequence[str]) -> dict[int, list[str]]:
        """By its number, the words of each token that has any."""
        matches = ((i, self._pattern.search(t)) for i, t in enumerate(tokens) if "-" in t)
        return {
            index: self._words(found)
            for index, found in matches
            if found and found.end() == len(found.string) and _is_cased_as_a_verb(found)
        }

    def _words(self, found: re.Match[str]) -> list[str]:
        host, ending = found.string[: found.end(1)], found[3] or ""
        if (ending or self._restores_r) and _LOST_R.match(found.string, len(host) - 1):
            host = host[:-1] + host[-1].translate(_UNSTRESSED) + ("R" if host.isupper() else "r")
        return [host + ending, *found[2].split("-")[1:]]


def _is_cased_as_a_verb(found: re.Match[str]) -> bool:
    """Unlike `Aracaju-SE` and `SÉRIE-A`."""
    return found[2].islower() or (found[0].isupper() and len(found[2]) > len("-A"))
