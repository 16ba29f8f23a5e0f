"""Backtracking with a bound, which can prove its result optimal.

V only falls along a path, so a prefix that is no better than the best finished leaf cannot lead to
a better one. Such branches are never opened, and a descent that falls that low is abandoned, which
uses up one of the b tries. If no branch is left open, no derivation scores better. For n-best lists
the bound is the K-th best tree's score. At most b(T - 1) + 1 predictions, as for plain
backtracking.
"""

from hbparse.decoders.search.leaves import BestLeaves
from hbparse.decoders.search.scorer import Branch, Descend, RoundResult, Scorer, Search, Settings

_LOOKAHEAD = 5  # transitions; chosen on dev


def bounded(scorer: Scorer, settings: Settings) -> Search:
    best = BestLeaves(scorer, settings.n_best)
    frontier, branch = list[Branch](), scorer.origin
    best_leaf, reference = None, list[float]()
    for _ in range(settings.b):
        tip = yield Descend(branch, best.bound)
        if tip.is_leaf:
            best.add(tip)
            frontier = [branch for branch in frontier if branch.score > best.bound]
        frontier += scorer.side_branches(branch, tip, best.bound)
        if not frontier:
            return RoundResult(best.ranked(), proven=True)
        if tip.is_leaf and (best_leaf is None or tip.score > best_leaf.score):
            best_leaf, reference = tip, _reference(scorer.path_scores(tip.node))
        last = len(reference) - 1  # with SWAP, a branch can lie deeper than the best leaf
        frontier.sort(key=lambda b: b.score - reference[b.depth if b.depth < last else last])
        branch = frontier.pop()
    return RoundResult(best.ranked())


def _reference(path: list[float]) -> list[float]:
    """What a branch from each depth is measured against: the best derivation's V one step on,
    averaged with its V a little later. So a branch just before that V drops is tried early."""
    later = path[1 + _LOOKAHEAD :] + path[-1:] * _LOOKAHEAD
    return [(now + soon) / 2 for now, soon in zip(path[1:], later, strict=False)]
