"""Beam search, with a fixed or a dynamic width. Up to b predictions a step; not exact."""

import math

from hbparse.decoders.search.leaves import BestLeaves
from hbparse.decoders.search.scorer import (
    Branch,
    Expand,
    RoundResult,
    Scorer,
    Search,
    Settings,
    Tip,
)


def beam(scorer: Scorer, settings: Settings) -> Search:
    """Keep the b best hypotheses at each step."""
    return _beam(scorer, settings, math.inf)


def dynamic_beam(scorer: Scorer, settings: Settings) -> Search:
    """Of those, keep the ones at least `prune` times as probable as the best."""
    return _beam(scorer, settings, -math.log(settings.prune) if settings.prune else math.inf)


def _beam(scorer: Scorer, settings: Settings, spread: float) -> Search:
    best = BestLeaves(scorer, settings.n_best)
    # With SWAP, hypotheses end at different steps; those that have ended stay in the beam.
    ended: list[Tip] = []
    branches = [scorer.origin]
    while branches:
        open_nodes = []
        for tip in (yield Expand(branches)):
            if tip.is_leaf:
                ended.append(tip)
                best.add(tip)
            else:
                open_nodes.append(tip.node)
        hypotheses: list[Tip | Branch] = [*ended, *scorer.best_branches(open_nodes, settings.b)]
        hypotheses.sort(key=lambda item: -item.score)
        kept = [
            item for item in hypotheses[: settings.b] if item.score >= hypotheses[0].score - spread
        ]
        ended = [item for item in kept if isinstance(item, Tip)]
        branches = [item for item in kept if isinstance(item, Branch)]
    return RoundResult(best.ranked())
