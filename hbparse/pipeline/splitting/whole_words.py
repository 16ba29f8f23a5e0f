"""Spans that stay one token and one word, whatever they hold: inline code, and the user's words."""

import numpy as np

from hbparse.arrays import Float32s, Int64s
from hbparse.network.model.splitter_model import ENDS_SENTENCE, ENDS_TOKEN, ENDS_WORD, IS_FUSED
from hbparse.pipeline.splitting.alphabet import CLASS
from hbparse.pipeline.splitting.characters import PARAGRAPH, SPACE, Characters
from hbparse.pipeline.splitting.draft import CERTAIN


def mark_whole(characters: Characters, spans: Int64s) -> None:
    """`spans` is (count, 2): starts and ends in the characters' text. Any that overlap merge."""
    count = len(characters)
    firsts = np.searchsorted(characters.ends, spans[:, 0], "right")
    lasts = np.searchsorted(characters.starts, spans[:, 1]) - 1
    is_seen = firsts <= lasts
    firsts, lasts = firsts[is_seen], lasts[is_seen]
    steps = np.bincount(firsts, minlength=count + 1) - np.bincount(lasts, minlength=count + 1)
    characters.joined |= np.cumsum(steps[:count]) > 0
    characters.whole |= characters.joined
    characters.whole[lasts] = True
    characters.gaps[characters.joined & (characters.gaps == PARAGRAPH)] = SPACE


def keep_whole(characters: Characters, logits: Float32s) -> None:
    """Overrule the network and the rules, in place."""
    whole, joined = characters.whole, characters.joined
    edges = (whole | np.append(whole[1:], False)) & ~joined
    logits[edges, ENDS_WORD] = logits[edges, ENDS_TOKEN] = CERTAIN
    logits[joined, ENDS_WORD] = logits[joined, ENDS_SENTENCE] = logits[whole, IS_FUSED] = -CERTAIN
    # A stop that belongs to the word, as in `Yahoo!`, ends no sentence that goes on in lower case.
    lasts = np.flatnonzero((whole & ~joined)[:-1])
    has_stop = characters.entries["kind"][lasts] == CLASS["stop"]
    goes_on = characters.entries["kind"][lasts + 1] != CLASS["upper"]
    logits[lasts[has_stop & goes_on], ENDS_SENTENCE] = -CERTAIN
