"""Selectional branching (Choi and McCallum 2013). Up to b greedy descents; not exact."""

from hbparse.decoders.search.leaves import BestLeaves
from hbparse.decoders.search.scorer import Descend, RoundResult, Scorer, Search, Settings


def selectional(scorer: Scorer, settings: Settings) -> Search:
    """Parse greedily, then retry the closest decisions of that parse with their second action."""
    best = BestLeaves(scorer, settings.n_best)
    first = yield Descend(scorer.origin)
    best.add(first)
    close = [b for b in scorer.side_branches(scorer.origin, first) if b.gap < settings.margin]
    for branch in sorted(close, key=lambda branch: branch.gap)[: settings.b - 1]:
        best.add((yield Descend(branch)))
    return RoundResult(best.ranked())
