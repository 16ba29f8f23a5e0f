"""Greedy decoding (Dyer et al. 2015). One prediction a transition; not exact."""

from hbparse.decoders.search.scorer import Descend, RoundResult, Scorer, Search, Settings


def greedy(scorer: Scorer, settings: Settings) -> Search:
    leaf = yield Descend(scorer.origin)
    return RoundResult([leaf])
