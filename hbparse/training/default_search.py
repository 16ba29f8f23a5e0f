"""Choosing on dev the search that a model uses when no decoder is named.

A small dev set cannot tell searches apart by their LAS. So a search is judged by how much it finds
of the score that a beam of 8 gains over greedy, and is taken to get that share of the beam's LAS.
The beam's gain in LAS is taken at the top of its interval, so that doubt widens the search.
"""

import logging
from collections.abc import Sequence

from hbparse.evaluation.trials import Trial, run_trial
from hbparse.io.conll.treebank import GoldTree
from hbparse.network.model.model import Model
from hbparse.network.model.stored_search import StoredSearch
from hbparse.pipeline.model_stages import ModelStages
from hbparse.pipeline.parse_options import ParseOptions

log = logging.getLogger(__name__)
_CANDIDATES = (  # from the least time to the most
    StoredSearch("backtrack", 8, 0.3),
    StoredSearch("backtrack", 16, 0.2),
    StoredSearch("backtrack", 16, 0.1),
    None,
    StoredSearch("beam", 6, 0.1),
    StoredSearch("beam", 8, 0.1),
    StoredSearch("beam", 8, 0.05),
    StoredSearch("beam", 12, 0.02),
    StoredSearch("beam", 16, 0.01),
)
_TOLERANCE = 0.12  # LAS
_MOST_WORK = 0.42  # of the beam's predictions


def chosen_search(model: Model, dev: Sequence[GoldTree]) -> StoredSearch | None:
    """The first that is near enough to the beam, or else the nearest. None is `bounded`."""
    pipeline = ModelStages(model)
    greedy, beam = (run_trial(pipeline, dev, ParseOptions(name)) for name in ("greedy", "beam"))
    gain = max(0.0, beam.las_gain_interval(greedy)[1])
    low, high, losses = _score(greedy), _score(beam), dict[StoredSearch | None, float]()
    for search in _CANDIDATES:
        trial = run_trial(pipeline, dev, ParseOptions().with_search(search))
        if losses and trial.predictions > _MOST_WORK * beam.predictions:
            continue
        losses[search] = gain * (high - _score(trial)) / (high - low) if high > low else 0.0
        if losses[search] <= _TOLERANCE:
            break
    best = min(losses, key=losses.__getitem__)
    log.info(
        "default search: %s (about %.2f points under a beam of 8)", best or "bounded", losses[best]
    )
    return best


def _score(trial: Trial) -> float:
    return sum(parse.trees[0].score or 0.0 for parse in trial.parses)
